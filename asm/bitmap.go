package asm

import (
	"encoding/binary"
	"math"

	"github.com/lanes/lanes/internal/fault"
	"github.com/lanes/lanes/internal/flags"
)

// Compare sets bit i%8 of bitmap[i/8] if a[i] compares with b[i] as c says, and clears it otherwise.
// The bitmap has (len(a)+7)/8 bytes, and its spare bits are cleared.
func Compare[T Number](bitmap []byte, a []T, c Comparison, b []T) {
	markPairs(bitmap, a, b, c, T(0)-1 < 0)
}

// CompareScalar is [Compare] with the same value v on the right of every element.
func CompareScalar[T Number](bitmap []byte, x []T, c Comparison, v T) {
	markEach(bitmap, x, v, c, T(0)-1 < 0)
}

// The kernels are told whether T is signed, as extreme is.

//lanes:compile markPairs T=int8,int16,int32,int64,uint8,uint16,uint32,uint64,float32,float64
func compare[T Number](bitmap []byte, a, b []T, c Comparison, signed bool) {
	sameLength("asm.Compare", len(a), len(b))
	checkComparison("asm.Compare", c)
	t := test[T]{paired: true, x: a, y: b, less: c >= Less, equal: c != Less && c != Greater}
	if !isFloat[T]() {
		t.flip = signFlip[T](signed)
	}
	if c >= Greater {
		t.x, t.y = b, a
	}
	t.mark("asm.Compare", bitmap, len(a), c == NotEqual)
}

//lanes:compile markEach T=int8,int16,int32,int64,uint8,uint16,uint32,uint64,float32,float64
func compareScalar[T Number](bitmap []byte, x []T, v T, c Comparison, signed bool) {
	lo, hi, outside := interval("asm.CompareScalar", c, v, signed)
	t := test[T]{x: x, lo: lo, hi: hi}
	t.mark("asm.CompareScalar", bitmap, len(x), outside)
}

// test is a condition on each element of x: that it is from lo to hi, or if paired, that it is less than
// or equal to the element of y, as far as those two are allowed.
type test[T Number] struct {
	x, y                []T
	lo, hi              T
	flip                uint64
	paired, less, equal bool
}

func (t *test[T]) holds(i int) bool {
	x := t.x[i]
	if !t.paired {
		return within(x, t.lo, t.hi)
	}
	y := t.y[i]
	return lessSigned(flipped(x, t.flip), flipped(y, t.flip)) && t.less || x == y && t.equal
}

// mark sets the bits of the n elements for which t holds, or with invert those of the others.
func (t *test[T]) mark(op string, bitmap []byte, n int, invert bool) {
	fault.Check(len(bitmap) == (n+7)>>3, op, "the bitmap has %d bytes, and needs %d", len(bitmap), (n+7)>>3)
	var flip uint32
	if invert {
		flip = math.MaxUint32
	}
	for i := 0; i+flags.Len <= n; i += flags.Len {
		binary.LittleEndian.PutUint32(bitmap[i>>3:], t.bits(i, flags.Len)^flip)
	}
	for i := n &^ (flags.Len - 1); i+8 <= n; i += 8 {
		bitmap[i>>3] = byte(t.bits(i, 8) ^ flip)
	}
	if n&7 == 0 {
		return
	}
	var last byte
	for i := n &^ 7; i < n; i++ {
		if t.holds(i) != invert {
			last |= 1 << (i & 7)
		}
	}
	bitmap[n>>3] = last
}

// bits tests n elements, a constant number.
func (t *test[T]) bits(first, n int) uint32 {
	var in [flags.Len]uint8
	//lanes:simd
	for j := range n {
		var flag uint8
		if t.holds(first + j) {
			flag = math.MaxUint8
		}
		in[j] = flag
	}
	return flags.Pack(&in)
}
