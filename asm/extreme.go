package asm

import "github.com/lanes/lanes/internal/fault"

// Min returns the least element, by the rules of Go's min: a NaN wins, and -0 is below +0.
// It panics if x is empty.
func Min[T Number](x []T) T {
	if isFloat[T]() {
		return minOfFloats(x)
	}
	notEmpty("asm.Min", len(x))
	return extremeOfIntegers(x, signFlip[T]())
}

// Max returns the greatest element, by the rules of Go's max: a NaN wins, and +0 is above -0.
// It panics if x is empty.
func Max[T Number](x []T) T {
	if isFloat[T]() {
		return maxOfFloats(x)
	}
	notEmpty("asm.Max", len(x))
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
		lo, hi := limits[T]()
		return indexIn(x, lo, hi, true)
	}
	return indexIn(x, v, v, false)
}

func notEmpty(op string, n int) { fault.Check(n > 0, op, "the slice is empty", 0, 0) }

//lanes:compile minOfFloats T=float32,float64
func least[T Number](x []T) T {
	notEmpty("asm.Min", len(x))
	m := x[0]
	//lanes:simd
	for _, v := range x {
		m = min(m, v)
	}
	return m
}

//lanes:compile maxOfFloats T=float32,float64
func greatest[T Number](x []T) T {
	notEmpty("asm.Max", len(x))
	m := x[0]
	//lanes:simd
	for _, v := range x {
		m = max(m, v)
	}
	return m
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
