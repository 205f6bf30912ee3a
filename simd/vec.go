package simd

import (
	"fmt"

	"github.com/lanes/lanes/internal/fault"
)

// Integer is the integer element types.
type Integer interface {
	~int8 | ~int16 | ~int32 | ~int64 | ~int | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uint
}

// Float is Go's own floating-point element types.
type Float interface{ ~float32 | ~float64 }

// Elem is the types that a lane can have.
type Elem interface {
	Integer | Float | Float16 | BFloat16 | TFloat32
}

// Lanes is the lane counts that a vector can have, as array types.
type Lanes[T any] interface {
	[1]T | [2]T | [3]T | [4]T | [5]T | [6]T | [7]T | [8]T |
		[9]T | [10]T | [11]T | [12]T | [13]T | [14]T | [15]T | [16]T |
		[17]T | [18]T | [19]T | [20]T | [21]T | [22]T | [23]T | [24]T |
		[25]T | [26]T | [27]T | [28]T | [29]T | [30]T | [31]T | [32]T |
		[48]T | [64]T | [96]T | [128]T | [144]T | [192]T | [256]T
}

// Vec is a vector whose lanes are the elements of the array type N, and it has N's size.
// It is a value: assignment copies it, == compares it as an array, and in the zero Vec
// every lane is zero.
type Vec[T Elem, N Lanes[T]] struct{ lanes N }

// Vector is the constraint that admits exactly the Vec types with lanes of type T.
// Given V, Go infers T from the methods.
type Vector[V any, T Elem] interface {
	comparable

	Len() int
	Lane(i int) T
	WithLane(i int, x T) V
	String() string

	Add(w V) V
	Sub(w V) V
	Mul(w V) V
	Div(w V) V
	Min(w V) V
	Max(w V) V
	Neg() V
	Abs() V
	MulAdd(b, c V) V

	And(w V) V
	Or(w V) V
	Xor(w V) V
	AndNot(w V) V
	Not() V

	Equal(w V) Mask
	NotEqual(w V) Mask
	Less(w V) Mask
	LessEqual(w V) Mask
	Greater(w V) Mask
	GreaterEqual(w V) Mask
	ToMask() Mask
	IfElse(m Mask, w V) V
	Masked(m Mask) V

	Sum() T
	Product() T
	MinLane() T
	MaxLane() T

	CopyTo(dst []T)
	CopyPart(dst []T) int
	CompressTo(dst []T, m Mask) int

	// A pointer to a Vec, or a struct that embeds one, has this method with the wrong parameter.
	sealed(V)
}

func (Vec[T, N]) sealed(Vec[T, N]) {} //nolint:unused // Vector requires it.

// Len returns the number of lanes.
func (v Vec[T, N]) Len() int { return len(v.lanes) }

// Lane returns lane i.
func (v Vec[T, N]) Lane(i int) T {
	if uint(i) >= uint(len(v.lanes)) {
		panic(fault.Range("simd.Lane", i, len(v.lanes)))
	}
	return v.lanes[i]
}

// WithLane returns v with lane i set to x.
func (v Vec[T, N]) WithLane(i int, x T) Vec[T, N] {
	if uint(i) >= uint(len(v.lanes)) {
		panic(fault.Range("simd.WithLane", i, len(v.lanes)))
	}
	v.lanes[i] = x
	return v
}

// Array returns the lanes.
func (v Vec[T, N]) Array() N { return v.lanes }

// String formats v as fmt formats an array, such as "[1 2 3 4]".
func (v Vec[T, N]) String() string { return fmt.Sprint(v.lanes) }
