package simd

import (
	"github.com/lanes/lanes/internal/bulk"
	"github.com/lanes/lanes/simd/internal/loop"
	"github.com/lanes/lanes/simd/vmath"
)

// Floor rounds each lane down to a whole number.
func Floor[T Float, N Lanes[T]](v Vec[T, N]) Vec[T, N] {
	loop.Map(view[T](&v), vmath.Floor[T])
	return v
}

// Ceil rounds each lane up to a whole number.
func Ceil[T Float, N Lanes[T]](v Vec[T, N]) Vec[T, N] {
	loop.Map(view[T](&v), vmath.Ceil[T])
	return v
}

// Trunc rounds each lane toward zero to a whole number.
func Trunc[T Float, N Lanes[T]](v Vec[T, N]) Vec[T, N] {
	loop.Map(view[T](&v), vmath.Trunc[T])
	return v
}

// RoundToEven rounds each lane to the nearest whole number, ties to even.
func RoundToEven[T Float, N Lanes[T]](v Vec[T, N]) Vec[T, N] {
	loop.Map(view[T](&v), vmath.RoundToEven[T])
	return v
}

// Sqrt returns the correctly rounded square root of each lane.
func Sqrt[T Float, N Lanes[T]](v Vec[T, N]) Vec[T, N] {
	bulk.Sqrt(view[T](&v), view[T](&v))
	return v
}

// Exp returns e to the power of each lane, as [vmath.Exp] computes it.
func Exp[T Float, N Lanes[T]](v Vec[T, N]) Vec[T, N] {
	bulk.Exp(view[T](&v), view[T](&v))
	return v
}

// Exp2 returns 2 to the power of each lane, as [vmath.Exp2] computes it.
func Exp2[T Float, N Lanes[T]](v Vec[T, N]) Vec[T, N] {
	loop.Map(view[T](&v), vmath.Exp2[T])
	return v
}

// Log returns the natural logarithm of each lane, as [vmath.Log] computes it.
func Log[T Float, N Lanes[T]](v Vec[T, N]) Vec[T, N] {
	bulk.Log(view[T](&v), view[T](&v))
	return v
}

// Log2 returns the binary logarithm of each lane, as [vmath.Log2] computes it.
func Log2[T Float, N Lanes[T]](v Vec[T, N]) Vec[T, N] {
	loop.Map(view[T](&v), vmath.Log2[T])
	return v
}

// Sin returns the sine of each lane, as [vmath.Sin] computes it.
func Sin[T Float, N Lanes[T]](v Vec[T, N]) Vec[T, N] {
	loop.Map(view[T](&v), vmath.Sin[T])
	return v
}

// Cos returns the cosine of each lane, as [vmath.Cos] computes it.
func Cos[T Float, N Lanes[T]](v Vec[T, N]) Vec[T, N] {
	loop.Map(view[T](&v), vmath.Cos[T])
	return v
}

// Tan returns the tangent of each lane, as [vmath.Tan] computes it.
func Tan[T Float, N Lanes[T]](v Vec[T, N]) Vec[T, N] {
	loop.Map(view[T](&v), vmath.Tan[T])
	return v
}

// Asin returns the arcsine of each lane, as [vmath.Asin] computes it.
func Asin[T Float, N Lanes[T]](v Vec[T, N]) Vec[T, N] {
	loop.Map(view[T](&v), vmath.Asin[T])
	return v
}

// Acos returns the arccosine of each lane, as [vmath.Acos] computes it.
func Acos[T Float, N Lanes[T]](v Vec[T, N]) Vec[T, N] {
	loop.Map(view[T](&v), vmath.Acos[T])
	return v
}

// Atan returns the arctangent of each lane, as [vmath.Atan] computes it.
func Atan[T Float, N Lanes[T]](v Vec[T, N]) Vec[T, N] {
	loop.Map(view[T](&v), vmath.Atan[T])
	return v
}

// Tanh returns the hyperbolic tangent of each lane, as [vmath.Tanh] computes it.
func Tanh[T Float, N Lanes[T]](v Vec[T, N]) Vec[T, N] {
	bulk.Tanh(view[T](&v), view[T](&v))
	return v
}

// Erf returns the error function of each lane, as [vmath.Erf] computes it.
func Erf[T Float, N Lanes[T]](v Vec[T, N]) Vec[T, N] {
	loop.Map(view[T](&v), vmath.Erf[T])
	return v
}

// Pow returns v[i] to the power of w[i] in each lane, as [vmath.Pow] computes it.
func Pow[T Float, N Lanes[T]](v, w Vec[T, N]) Vec[T, N] {
	loop.Map2(view[T](&v), view[T](&w), vmath.Pow[T])
	return v
}

// Atan2 returns the angle of the point with y = v[i] and x = w[i] in each lane, as [vmath.Atan2]
// computes it.
func Atan2[T Float, N Lanes[T]](v, w Vec[T, N]) Vec[T, N] {
	loop.Map2(view[T](&v), view[T](&w), vmath.Atan2[T])
	return v
}

// Mod returns the exact remainder of v[i] / w[i] in each lane, which has the sign of v[i], as [vmath.Mod]
// computes it. For integers, use [Rem].
func Mod[T Float, N Lanes[T]](v, w Vec[T, N]) Vec[T, N] {
	loop.Map2(view[T](&v), view[T](&w), vmath.Mod[T])
	return v
}
