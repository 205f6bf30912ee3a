package vmath

import "unsafe"

// Erf returns the error function of x, within 1.5 ULP.
func Erf[T Float](x T) T {
	a := Abs(x)
	if a > 1 {
		return flipSign(1-addExponent(exp2Parts(log2Erfc(a))), x)
	}
	return FMA(x, erfPoly(x*x), x)
}

// log2Erfc returns log2(1 - erf(a)) for a >= 1, only as closely as erf(a) shows it.
func log2Erfc[T Float](a T) T {
	saturated := pick[T](4, 6) // erf rounds to 1 from here on
	if a > saturated {
		a = saturated
	}
	if unsafe.Sizeof(a) == 4 {
		return T(erfcPoly32(float32(a - 1)))
	}
	return T(erfcPoly64(float64(a - 1)))
}
