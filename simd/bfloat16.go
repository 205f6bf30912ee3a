package simd

import (
	"github.com/lanes/lanes/internal/fault"
	"github.com/lanes/lanes/internal/smallfloat"
	"github.com/lanes/lanes/simd/internal/loop"
)

// DotAddBFloat16 adds to lane k of acc the product a[2k+1] * b[2k+1], and then a[2k] * b[2k]: a and b have
// twice the lanes of acc.
//
// Each of the two steps is a fused multiply-add that rounds to nearest even and has no subnormals. A subnormal
// operand counts as a zero of its sign, and so does a result that, rounded to 24 bits, is below 2^-126. This is
// what x86's VDPBF16PS computes, and every target gives the same bits.
//
// Where the CPU lacks that instruction, dropping subnormals costs several times as much as the arithmetic.
// A function that is compiled with the option fast may keep them, and then pays two multiply-adds.
func DotAddBFloat16[K Lanes[float32], N Lanes[BFloat16]](acc Vec[float32, K], a, b Vec[BFloat16, N]) Vec[float32, K] {
	if len(a.lanes) != 2*len(acc.lanes) {
		panic(fault.Newf("simd.DotAddBFloat16", "lane counts disagree: %d products are not 2 for each of %d sums", len(a.lanes), len(acc.lanes)))
	}
	loop.DotAddBFloat16(view[float32](&acc), view[smallfloat.Brain](&a), view[smallfloat.Brain](&b))
	return acc
}
