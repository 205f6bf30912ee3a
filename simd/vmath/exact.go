package vmath

import (
	"math"
	"unsafe"
)

// Float is the set of types that every function takes.
type Float interface{ ~float32 | ~float64 }

// Sqrt returns the square root of x, correctly rounded.
func Sqrt[T Float](x T) T { return T(math.Sqrt(float64(x))) }

// Abs returns x with its sign bit cleared.
func Abs[T Float](x T) T {
	if unsafe.Sizeof(x) == 4 {
		return T(math.Float32frombits(math.Float32bits(float32(x)) &^ (1 << 31)))
	}
	return T(math.Abs(float64(x)))
}

// Floor returns the greatest integer that is at most x.
func Floor[T Float](x T) T { return T(math.Floor(float64(x))) }

// Ceil returns the least integer that is at least x.
func Ceil[T Float](x T) T { return T(math.Ceil(float64(x))) }

// Trunc returns the integer part of x.
func Trunc[T Float](x T) T { return T(math.Trunc(float64(x))) }

// RoundToEven returns the integer nearest to x, and the even one on a tie.
func RoundToEven[T Float](x T) T { return T(math.RoundToEven(float64(x))) }

// FMA returns x*y + z, rounded once.
func FMA[T Float](x, y, z T) T {
	if unsafe.Sizeof(x) == 8 {
		return T(math.FMA(float64(x), float64(y), float64(z)))
	}
	// The product is exact. Rounding the sum twice matters only if the first rounding
	// lands halfway between two float32 values, where the low 28 bits are zero.
	product := float64(x) * float64(y)
	sum := product + float64(z)
	if math.Float64bits(sum)&(1<<28-1) == 0 {
		sum = roundToOdd(sum, product, float64(z))
	}
	return T(sum)
}

// roundToOdd moves sum, which is a+b rounded and has an even last bit, one step towards
// a+b unless it is exact. A later rounding to fewer bits then sees which side a+b lies on.
func roundToOdd(sum, a, b float64) float64 {
	bPart := sum - a
	lost := (a - (sum - bPart)) + (b - bPart)
	if sum < 0 {
		lost = -lost
	}
	bits := math.Float64bits(sum)
	if lost > 0 {
		bits++
	} else if lost < 0 {
		bits--
	}
	return math.Float64frombits(bits)
}
