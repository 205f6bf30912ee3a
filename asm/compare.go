package asm

import (
	"math"

	"github.com/lanes/lanes/internal/fault"
	"github.com/lanes/lanes/internal/number"
)

// Comparison is one of Go's comparison operators. Only NotEqual holds of a NaN.
type Comparison uint8

// The comparisons, of an element on the left with a value on the right.
const (
	Equal Comparison = iota
	NotEqual
	Less
	LessEqual
	Greater
	GreaterEqual
)

// Count returns how many elements compare with v as c says.
func Count[T Number](x []T, c Comparison, v T) (n int) {
	inline(func() {
		lo, hi, outside := interval("asm.Count", c, v)
		if n = countIn(x, lo, hi); outside {
			n = len(x) - n
		}
	})
	return n
}

// Filter copies the elements that compare with v as c says to the start of dst, in order, and returns
// their number. The slices are equally long, and the rest of dst is left as it is.
func Filter[T Number](dst, x []T, c Comparison, v T) (n int) {
	inline(func() {
		lo, hi, outside := interval("asm.Filter", c, v)
		n = filterIn(dst, x, lo, hi, outside)
	})
	return n
}

// interval returns the values, lo to hi, that pass a comparison, or with outside those that fail it.
// So one kernel serves all six comparisons.
func interval[T Number](op string, c Comparison, v T) (lo, hi T, outside bool) {
	inlineWithin(func() {
		checkComparison(op, c)
		if number.IsFloat[T]() {
			lo, hi = T(math.Inf(-1)), T(math.Inf(1))
		} else {
			lo = T(signFlip[T](!number.IsSigned[T]()))
			hi = lo - 1
		}
		switch {
		case c <= NotEqual:
			lo, hi, outside = v, v, c == NotEqual
		case c == LessEqual:
			hi = v
		case c == GreaterEqual:
			lo = v
		case !number.IsFloat[T]() && c == Less:
			lo, outside = v, true
		case !number.IsFloat[T]():
			hi, outside = v, true
		case c == Less:
			hi = below(v)
		default:
			lo = -below(-v)
		}
	})
	return lo, hi, outside
}

func checkComparison(op string, c Comparison) {
	fault.Check(c <= GreaterEqual, op, "unknown Comparison %d", int(c), 0)
}

// below returns the greatest float that is less than v, or NaN if there is none.
func below[T Number](v T) T {
	inlineInnermost(func() {
		if bits := bitsOf(v); v > 0 {
			v = fromBits[T](bits - 1)
		} else if v <= 0 {
			v = fromBits[T](bits | signBit[T]() + 1) // after -Inf come the NaNs
		}
	})
	return v
}

// within reports whether lo <= v <= hi. For integers it needs lo <= hi, and then takes the same
// instructions with and without a sign.
func within[T Number](v, lo, hi T) bool {
	switch {
	case number.IsFloat[T]():
		return lo <= v && v <= hi
	case number.SizeOf[T]() == 1:
		return uint8(v-lo) <= uint8(hi-lo)
	case number.SizeOf[T]() == 2:
		return uint16(v-lo) <= uint16(hi-lo)
	case number.SizeOf[T]() == 4:
		return uint32(v-lo) <= uint32(hi-lo)
	}
	return uint64(v-lo) <= uint64(hi-lo)
}

//lanes:compile countIn T=int8,int16,int32,int64,uint8,uint16,uint32,uint64,float32,float64
func count[T Number](x []T, lo, hi T) int {
	n := 0
	//lanes:simd
	for _, v := range x {
		if within(v, lo, hi) {
			n++
		}
	}
	return n
}

//lanes:compile filterIn T=int8,int32,int64,uint8,uint32,uint64,float32,float64
func filter[T Number](dst, x []T, lo, hi T, outside bool) int {
	fault.SameLength("asm.Filter", len(dst), len(x))
	n := 0
	//lanes:simd
	for _, v := range x {
		if within(v, lo, hi) != outside {
			dst[n] = v
			n++
		}
	}
	return n
}
