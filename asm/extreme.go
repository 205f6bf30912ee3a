package asm

import (
	"math"
	"slices"

	"github.com/lanes/lanes/internal/fault"
	"github.com/lanes/lanes/internal/number"
)

// Min returns the least element, by the rules of Go's min: a NaN wins, and -0 is below +0.
// It panics if x is empty.
func Min[T Number](x []T) T { return extremeOf(x, false, number.IsSigned[T]()) }

// Max returns the greatest element, by the rules of Go's max: a NaN wins, and +0 is above -0.
// It panics if x is empty.
func Max[T Number](x []T) T { return extremeOf(x, true, number.IsSigned[T]()) }

// ArgMin returns the index of the first NaN, or else of the first element that no other is below.
// It returns -1 if x is empty.
func ArgMin[T Number](x []T) int { return locate(x, false) }

// ArgMax returns the index of the first NaN, or else of the first element that no other is above.
// It returns -1 if x is empty.
func ArgMax[T Number](x []T) int { return locate(x, true) }

func locate[T Number](x []T, greatest bool) (at int) {
	inline(func() {
		if len(x) == 0 {
			at = -1
		} else if number.IsFloat[T]() {
			at = locateFloat(x, greatest)
		} else {
			at = Index(x, extremeOf(x, greatest, number.IsSigned[T]()))
		}
	})
	return at
}

// findExtreme is one kernel, since a float result passed between two assembly calls stalls on store forwarding.
//
//lanes:compile locateFloat T=float32,float64
func findExtreme[T Number](x []T, greatest bool) (at int) {
	m, isNumber := quickExtreme(x, greatest)
	if !isNumber {
		m = exactExtreme(x, greatest, true)
		isNumber = m == m
	}
	if isNumber {
		return index(x, m)
	}
	//lanes:simd 1
	for at < len(x) && x[at] == x[at] {
		at++
	}
	return at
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

// extreme is told whether T is signed, so that integers with and without a sign share their code.
//
//lanes:compile extremeOf T=int8,int16,int32,int64,uint8,uint16,uint32,uint64,float32,float64
func extreme[T Number](x []T, greatest, signed bool) T {
	m, sure := quickExtreme(x, greatest)
	if !sure {
		m = exactExtreme(x, greatest, signed)
	} else if m == 0 {
		m = winningZero(x, greatest)
	}
	return m
}

func exactExtreme[T Number](x []T, greatest, signed bool) T {
	if len(x) == 0 {
		fault.Check(greatest, "asm.Min", "the slice is empty", 0, 0)
		fault.Check(false, "asm.Max", "the slice is empty", 0, 0)
	}
	if Active() == PureGo { // where the helpers below would each be a call
		if greatest {
			return slices.Max(x)
		}
		return slices.Min(x)
	}
	// One loop serves all orders. On x86 an exact min of floats takes fewer instructions than an exact max.
	flip, m := signFlip[T](signed), T(signBit[T]()-1)
	if number.IsFloat[T]() {
		flip, m = 0, T(math.Inf(1))
	}
	flip ^= mirror[T](greatest)
	//lanes:simd
	for _, v := range x {
		m = minSigned(m, flipped(v, flip))
	}
	return flipped(m, flip)
}
