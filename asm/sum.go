package asm

import (
	"math/bits"

	"github.com/lanes/lanes/internal/fault"
	"github.com/lanes/lanes/internal/number"
)

// sum returns the sum of x. Integers wrap; floats are added in the order that the package comment gives.
//
//lanes:compile Sum T=int8,int16,int32,int64,uint8,uint16,uint32,uint64,float32,float64
func sum[T Number](x []T) T {
	if number.IsFloat[T]() {
		return accumulateFloats(elements, x, x)
	}
	var total T
	//lanes:simd
	for _, v := range x {
		total += v
	}
	return total
}

// dot returns the sum of a[i] * b[i]. Integers wrap: see [DotInt8] and [DotUint8].
// Float products are added in the order of [Sum], each by a fused multiply-add.
//
//lanes:compile Dot T=int32,uint32,float32,float64
func dot[T Number](a, b []T) T {
	fault.SameLength("asm.Dot", len(a), len(b))
	if number.IsFloat[T]() {
		return accumulateFloats(products, a, b)
	}
	return dotAs[T](a, b)
}

func dotAs[S, T Number](a, b []T) S {
	var total S
	//lanes:simd
	for i := range a {
		total += S(a[i]) * S(b[i])
	}
	return total
}

// dotInt8 returns the exact sum of a[i] * b[i].
//
//lanes:compile DotInt8 T=int8
func dotInt8[T ~int8](a, b []T) int64 {
	fault.SameLength("asm.DotInt8", len(a), len(b))
	return dotAs[int64](a, b)
}

// dotUint8 returns the exact sum of a[i] * b[i].
//
//lanes:compile DotUint8 T=uint8
func dotUint8[T ~uint8](a, b []T) int64 {
	fault.SameLength("asm.DotUint8", len(a), len(b))
	return dotAs[int64](a, b)
}

// squaredDistance returns the sum of (a[i] - b[i])², added as in [Dot].
//
//lanes:compile SquaredDistance T=float32,float64
func squaredDistance[T Float](a, b []T) T {
	fault.SameLength("asm.SquaredDistance", len(a), len(b))
	return accumulate[T](squaredGaps, a, b)
}

// Hamming returns the number of bits in which a and b differ.
func Hamming[T Integer](a, b []T) int {
	fault.SameLength("asm.Hamming", len(a), len(b))
	return hammingBytes(view[uint8](a), view[uint8](b))
}

//lanes:compile hammingBytes
func hamming(a, b []uint8) int {
	b = b[:len(a)]
	n := 0
	//lanes:simd
	for i := range a {
		n += bits.OnesCount8(a[i] ^ b[i])
	}
	return n
}
