// Package maths calls the functions of math that compile only from their own source or by a special rule.
package maths

import "math"

func Exact(x, y float64, n int) float64 {
	fraction, exponent := math.Frexp(x)
	return fraction + float64(exponent+math.Ilogb(x)) + math.Logb(x) + math.Nextafter(x, y) + math.Remainder(x, y) + math.Pow10(n)
}

func Angles(x, y float64) float64 {
	sin, cos := math.Sincos(x)
	return sin + cos + math.Hypot(x, y) + math.Acos(x) + math.Asin(x)
}

func Hyperbolic(x float64) float64 {
	return math.Sinh(x) + math.Cosh(x) + math.Asinh(x) + math.Acosh(x) + math.Atanh(x)
}

func Powers(x float64) float64 { return math.Cbrt(x) + math.Expm1(x) + math.Log10(x) + math.Log1p(x) }

func Errors(x float64) float64 { return math.Erfc(x) + math.Erfinv(x) + math.Erfcinv(x) }
