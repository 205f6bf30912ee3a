package asm

import (
	"encoding/binary"
	"math"

	"github.com/lanes/lanes/internal/fault"
	"github.com/lanes/lanes/internal/number"
	"github.com/lanes/lanes/internal/packbits"
)

// Compare sets bit i%8 of bitmap[i/8] if a[i] compares with b[i] as c says, and clears it otherwise.
// The bitmap has (len(a)+7)/8 bytes, and its spare bits are cleared.
func Compare[T Number](bitmap []byte, a []T, c Comparison, b []T) {
	inline(func() {
		checkComparison("asm.Compare", c)
		fault.SameLength("asm.Compare", len(a), len(b))
		if c >= Greater {
			a, b = b, a
		}
		switch {
		case c <= NotEqual:
			markEqual(bitmap, a, b, c == NotEqual)
		case c == Less || c == Greater:
			markLess(bitmap, a, b, false, number.IsSigned[T]())
		case number.IsFloat[T]():
			markAtMost(bitmap, a, b)
		default:
			markLess(bitmap, b, a, true, number.IsSigned[T]())
		}
	})
}

// CompareScalar is [Compare] with the same value v on the right of every element.
func CompareScalar[T Number](bitmap []byte, x []T, c Comparison, v T) {
	inline(func() {
		lo, hi, outside := interval("asm.CompareScalar", c, v)
		markWithin(bitmap, x, lo, hi, outside)
	})
}

//lanes:compile markEqual T=int8,int16,int32,int64,uint8,uint16,uint32,uint64,float32,float64
func compareEqual[T Number](bitmap []byte, a, b []T, invert bool) {
	t := test[T]{relation: equalTo, x: a, y: b}
	t.mark("asm.Compare", bitmap, invert)
}

// compareLess is told whether T is signed, as extreme is.
//
//lanes:compile markLess T=int8,int16,int32,int64,uint8,uint16,uint32,uint64,float32,float64
func compareLess[T Number](bitmap []byte, a, b []T, invert, signed bool) {
	t := test[T]{relation: lessThan, x: a, y: b}
	if !number.IsFloat[T]() {
		t.flip = signFlip[T](signed)
	}
	t.mark("asm.Compare", bitmap, invert)
}

//lanes:compile markAtMost T=float32,float64
func compareAtMost[T Number](bitmap []byte, a, b []T) {
	t := test[T]{relation: atMost, x: a, y: b}
	t.mark("asm.Compare", bitmap, false)
}

//lanes:compile markWithin T=int8,int16,int32,int64,uint8,uint16,uint32,uint64,float32,float64
func compareWithin[T Number](bitmap []byte, x []T, lo, hi T, invert bool) {
	t := test[T]{relation: inInterval, x: x, lo: lo, hi: hi}
	t.mark("asm.CompareScalar", bitmap, invert)
}

// relation is a constant, as a term is.
type relation uint8

const (
	equalTo relation = iota
	lessThan
	atMost
	inInterval
)

// test is a condition on each element of x: its relation to the element of y, or to lo and hi.
type test[T Number] struct {
	relation relation
	x, y     []T
	lo, hi   T
	flip     uint64
}

func (t *test[T]) holds(i int) bool {
	switch t.relation {
	case equalTo:
		return t.x[i] == t.y[i]
	case lessThan:
		return lessSigned(flipped(t.x[i], t.flip), flipped(t.y[i], t.flip))
	case atMost:
		return t.x[i] <= t.y[i]
	}
	return within(t.x[i], t.lo, t.hi)
}

// mark sets the bits of the elements for which t holds, or with invert those of the others.
func (t *test[T]) mark(op string, bitmap []byte, invert bool) {
	n := len(t.x)
	if t.relation != inInterval {
		fault.SameLength(op, n, len(t.y))
	}
	fault.Check(len(bitmap) == (n+7)>>3, op, "the bitmap has %d bytes, and needs %d", len(bitmap), (n+7)>>3)
	var flip uint32
	if invert {
		flip = math.MaxUint32
	}
	wide := min(32, 128/number.SizeOf[T]()) // at most four of AVX2's registers
	if n >= wide {
		for i := 0; i+wide <= n; i += wide {
			if wide == 16 {
				var in [16]uint8
				t.flag(in[:], i)
				binary.LittleEndian.PutUint16(bitmap[i>>3:], uint16(packbits.Pack16(&in)^flip))
			} else {
				var in [32]uint8
				t.flag(in[:], i)
				binary.LittleEndian.PutUint32(bitmap[i>>3:], packbits.Pack32(&in)^flip)
			}
		}
	}
	if n&(wide-1) != 0 {
		t.markRest(bitmap, n&^(wide-1), flip)
	}
}

func (t *test[T]) markRest(bitmap []byte, first int, flip uint32) {
	n, invert := len(t.x), flip != 0
	for i := first; i+8 <= n; i += 8 {
		var in [8]uint8
		t.flag(in[:], i)
		bitmap[i>>3] = byte(packbits.Pack8(&in) ^ flip)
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

// flag tests a constant number of elements.
func (t *test[T]) flag(in []uint8, first int) {
	//lanes:simd
	for j := range in {
		var flag uint8
		if t.holds(first + j) {
			flag = math.MaxUint8
		}
		in[j] = flag
	}
}
