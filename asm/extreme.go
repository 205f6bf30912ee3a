package asm

import (
	"math"
	"slices"

	"github.com/lanes/lanes/internal/fault"
)

// Min returns the least element, by the rules of Go's min: a NaN wins, and -0 is below +0.
// It panics if x is empty.
func Min[T Number](x []T) T {
	notEmpty("asm.Min", len(x))
	if isFloat[T]() {
		return minOfFloats(x, 0)
	}
	return extremeOfIntegers(x, signFlip[T]())
}

// Max returns the greatest element, by the rules of Go's max: a NaN wins, and +0 is above -0.
// It panics if x is empty.
func Max[T Number](x []T) T {
	notEmpty("asm.Max", len(x))
	if isFloat[T]() {
		return minOfFloats(x, 1)
	}
	return extremeOfIntegers(x, ^signFlip[T]())
}

// ArgMin returns the index of the first NaN, or else of the first element that no other is below.
// It returns -1 if x is empty.
func ArgMin[T Number](x []T) int {
	if len(x) == 0 {
		return -1
	}
	return locate(x, Min(x))
}

// ArgMax returns the index of the first NaN, or else of the first element that no other is above.
// It returns -1 if x is empty.
func ArgMax[T Number](x []T) int {
	if len(x) == 0 {
		return -1
	}
	return locate(x, Max(x))
}

// locate returns the index of the first v, which may be a NaN.
func locate[T Number](x []T, v T) int {
	if v != v {
		return slices.IndexFunc(x, func(e T) bool { return e != e })
	}
	return Index(x, v)
}

// index returns the index of the first element that equals v, or -1.
//
//lanes:compile Index T=int8,int16,int32,int64,uint8,uint16,uint32,uint64,float32,float64
func index[T Number](x []T, v T) int {
	//lanes:simd
	for i := range x {
		if x[i] == v {
			return i
		}
	}
	return -1
}

func notEmpty(op string, n int) { fault.Check(n > 0, op, "the slice is empty", 0, 0) }

// least is Min if negate is 0, and Max if it is 1. On x86 an exact min takes fewer instructions than an exact max.
//
//lanes:compile minOfFloats T=float32,float64
func least[T Number](x []T, negate uint32) T {
	m := T(math.Inf(1))
	//lanes:simd
	for _, v := range x {
		m = min(m, negated(v, negate))
	}
	return negated(m, negate)
}

func negated[T Number](x T, negate uint32) T {
	if sizeOf[T]() == 4 {
		return T(math.Float32frombits(math.Float32bits(float32(x)) ^ negate<<31))
	}
	return T(math.Float64frombits(math.Float64bits(float64(x)) ^ uint64(negate)<<63))
}

// signFlip returns the bits to flip in an integer so that it sorts as a signed one.
// Their complement reverses the order, so one kernel serves Min and Max, with and without a sign.
func signFlip[T Number]() int64 {
	if isSigned[T]() {
		return 0
	}
	return -1 << (8*sizeOf[T]() - 1)
}

func extremeOfIntegers[T Number](x []T, flip int64) T {
	switch sizeOf[T]() {
	case 1:
		return T(minFlipped(view[int8](x), int8(flip)))
	case 2:
		return T(minFlipped(view[int16](x), int16(flip)))
	case 4:
		return T(minFlipped(view[int32](x), int32(flip)))
	}
	return T(minFlipped(view[int64](x), flip))
}

//lanes:compile minFlipped T=int8,int16,int32,int64
func leastFlipped[T Integer](x []T, flip T) T {
	_, m := integerLimits[T]()
	//lanes:simd
	for _, v := range x {
		m = min(m, v^flip)
	}
	return m ^ flip
}
