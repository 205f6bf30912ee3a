// Package number tells generic code what kind of number it has. The answers are constants in each instance, under the Go compiler and under ours.
package number

import "unsafe"

// Float is Go's floating-point types, and the named types over them.
type Float interface{ ~float32 | ~float64 }

// Any is Float and the integers.
type Any interface {
	~int8 | ~int16 | ~int32 | ~int64 | ~int | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uint | Float
}

// SizeOf returns the bytes of a T.
func SizeOf[T any]() int {
	var x T
	return int(unsafe.Sizeof(x))
}

// IsFloat reports whether T is a float.
func IsFloat[T Any]() bool {
	var one T = 1
	return one/2 != 0
}

// IsSigned reports whether T has negative values.
func IsSigned[T Any]() bool {
	var zero T
	return zero-1 < 0
}

// Limits returns the least and the greatest value of an integer type.
func Limits[T Any]() (lo, hi T) {
	if IsSigned[T]() {
		lo = T(int64(-1) << (8*SizeOf[T]() - 1))
	}
	return lo, lo - 1
}
