package asm

import (
	"math"
	"unsafe"

	"github.com/lanes/lanes/internal/number"
	"github.com/lanes/lanes/simd/vmath"
)

// Integer is Go's integer types, and the named types over them.
type Integer interface {
	~int8 | ~int16 | ~int32 | ~int64 | ~int | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uint
}

// Float is Go's floating-point types, and the named types over them.
type Float interface{ ~float32 | ~float64 }

// Number is the element types of most functions.
type Number interface{ Integer | Float }

func signBit[T Number]() uint64 { return 1 << (8*number.SizeOf[T]() - 1) }

func leastNormal[T Float]() T { return ofFormat[T](0x1p-126, 0x1p-1022) }

func largestFinite[T Float]() T { return ofFormat[T](math.MaxFloat32, math.MaxFloat64) }

// ofFormat returns the constant for T's format.
func ofFormat[T Float](single float32, double float64) T {
	if number.SizeOf[T]() == 4 {
		return T(single)
	}
	return T(double)
}

func isFinite[T Float](x T) bool { return vmath.Abs(x) <= largestFinite[T]() }

func isPositiveNormal[T Float](x T) bool { return x >= leastNormal[T]() && x <= largestFinite[T]() }

// bitsOf returns the encoding of a float.
func bitsOf[T Number](x T) uint64 {
	if number.SizeOf[T]() == 4 {
		return uint64(math.Float32bits(float32(x)))
	}
	return math.Float64bits(float64(x))
}

func fromBits[T Number](bits uint64) T {
	if number.SizeOf[T]() == 4 {
		return T(math.Float32frombits(uint32(bits)))
	}
	return T(math.Float64frombits(bits))
}

// view returns the memory of s as elements of another type, which is no larger.
func view[U, T any](s []T) []U {
	return unsafe.Slice((*U)(unsafe.Pointer(unsafe.SliceData(s))), len(s)*(number.SizeOf[T]()/number.SizeOf[U]()))
}
