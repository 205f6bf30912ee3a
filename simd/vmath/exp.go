package vmath

import "math"

// ln 2 is its nearest float plus a remainder.
const (
	ln2Hi32 = 0x1.62e43p-1
	ln2Hi64 = 0x1.62e42fefa39efp-1
)

func ln2[T Float]() (hi, lo T) {
	return pick[T](ln2Hi32, ln2Hi64), pick[T](math.Ln2-ln2Hi32, math.Ln2-ln2Hi64)
}

// Exp returns e^x, within 1 ULP.
func Exp[T Float](x T) T {
	biased, r := reduceByLn2(x)
	return scale(FMA(FMA(expPoly(r), r, 1), r, 1), biased)
}

// Exp2 returns 2^x, within 1 ULP. It is exact at integers.
func Exp2[T Float](x T) T {
	return scale(exp2Parts(x))
}

// reduceByLn2 returns a biased n and r with x = n ln 2 + r and |r| <= ln(2)/2.
func reduceByLn2[T Float](x T) (biased, r T) {
	hi, lo := ln2[T]()
	biased = FMA(x, pick[T](math.Log2E, math.Log2E), rounder[T]())
	n := biased - rounder[T]()
	return biased, FMA(n, -lo, FMA(n, -hi, x))
}

// reduceByOne returns a biased n and r with x = n + r and |r| <= 1/2.
func reduceByOne[T Float](x T) (biased, r T) {
	x = T(x) // keeps Go from fusing the caller's product into the sums
	biased = x + rounder[T]()
	return biased, x - (biased - rounder[T]())
}

// exp2Parts returns p and a biased n with 2^x = p * 2^n.
func exp2Parts[T Float](x T) (p, biased T) {
	biased, r := reduceByOne(x)
	return FMA(exp2Poly(r), r, 1), biased
}

// scale returns p * 2^n for p in [1/2, 2) and any biased n. If n is far out of range, p is ignored.
func scale[T Float](p, biased T) T {
	n := biased - rounder[T]()
	y := addExponent(p, biased)
	if exceeds(n, pick[T](125, 1021)) {
		// A real multiplication does the last part, and so rounds to a subnormal or overflows.
		var step, factor, limit T = 100, 0x1p100, n * T(math.Inf(1))
		if n < 0 {
			step, factor, limit = -100, 0x1p-100, 0
		}
		y = T(addExponent(p, biased-step) * factor)
		if exceeds(n, pick[T](200, 1100)) {
			y = limit
		}
	}
	return y
}

// Tanh returns the hyperbolic tangent of x, within 3 ULP.
func Tanh[T Float](x T) T {
	const saturated = 20 // the result rounds to 1 from here on
	a := Abs(x)
	if a > saturated {
		a = saturated
	}
	biased, r := reduceByLn2(a + a)
	power := addExponent(1, biased)
	expm1 := FMA(FMA(r*r, expm1Poly(r), r), power, power-1)
	return flipSign(expm1/(expm1+2), x)
}
