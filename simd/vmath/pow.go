package vmath

import (
	"math"
	"unsafe"
)

// Pow returns x^y, within 1 ULP. A result that T can hold is exact.
func Pow[T Float](x, y T) T { return pow[T](x, y) }

// pow is Pow for any mix of types. The compiler uses it for float32(math.Pow(x, y)), where rounding an operand would cost many ULP.
func pow[Z, X, Y Float](x X, y Y) Z {
	n, f := splitLog(Abs(x))
	var z Z
	if unsafe.Sizeof(z) == 4 {
		z = Z(pow32(float64(n), float64(f), float64(y)))
	} else {
		z = Z(pow64(float64(n), float64(f), float64(y)))
	}
	if irregular(x) || exceeds(y, pick[Y](math.MaxFloat32, math.MaxFloat64)) {
		z = powSpecial(x, y, z)
	}
	return z
}

// powSpecial returns x^y given z, which is exp(y log|x|) and so NaN where that is exp(0 * Inf).
func powSpecial[Z, X, Y Float](x X, y Y, z Z) Z {
	if y == 0 || Abs(x) == 1 {
		z = 1
	}
	if Floor(y) == y {
		if half := y * 0.5; Floor(half) != half {
			z = flipSign(z, Z(x))
		}
	} else if x < 0 && x > X(math.Inf(-1)) {
		z = Z(math.NaN())
	}
	return z
}

// pow32 returns (2^n (1+f))^y to 28 bits, or a value that is as far out of float32's range.
func pow32(n, f, y float64) float64 {
	const outOfRange = 200
	s := f / (2 + f)
	w := y * FMA(s, coarseLog2Poly(s*s), n)
	if w > outOfRange {
		w = outOfRange
	}
	if w < -outOfRange {
		w = -outOfRange
	}
	biased, r := reduceByOne(w)
	return FMA(coarseExp2Poly(r), r, 1) * addExponent(1, biased) // a product keeps a NaN
}

// pow64 returns (2^n (1+f))^y. The exponential multiplies the relative error of
// the logarithm by up to 745, so both work on unevaluated sums of two floats.
func pow64(n, f, y float64) float64 {
	log, logLo := fineLog(n, f)
	w, wLo := twoProduct(y, log)
	wLo = FMA(y, logLo, wLo)

	hi, lo := ln2[float64]()
	biased := FMA(w, math.Log2E, rounder[float64]())
	k := biased - rounder[float64]()
	r, rLo := twoSum(FMA(k, -hi, w), FMA(k, -lo, wLo))
	p, pLo := twoSum(1, r)
	return scale(p+FMA(r*r, expPoly(r), FMA(rLo, p, pLo)), biased)
}

// fineLog returns log(2^n (1+f)) to about 66 bits, as n ln 2 + 2s + s³(2/3 + ...) with s = f/(2+f).
func fineLog(n, f float64) (hi, lo float64) {
	const (
		shortLn2  = 0x1.62e42fefa38p-1 // its product with any exponent is exact
		twoThirds = 0x1.5555555555555p-1
	)
	den, denLo := twoSum(2, f)
	inverse := 1 / den
	s := float64(f * inverse)
	sLo := FMA(-s, denLo, FMA(-s, den, f)) * inverse

	z, zLo := twoProduct(s, s)
	cube, cubeLo := twoProduct(z, s)
	cubeLo = FMA(zLo, s, cubeLo)
	p := fineAtanhPoly(z)
	series := FMA(z, p, twoThirds)
	seriesLo := FMA(z, p, twoThirds-series) + FMA(zLo, p, 2.0/3-twoThirds)
	tail, tailLo := twoProduct(cube, series)
	tailLo = FMA(cube, seriesLo, FMA(cubeLo, series, tailLo))
	tailLo = FMA(sLo, FMA(FMA(z, z, z), 2, 2), tailLo) // the slope of 2 atanh(s) is 2/(1-z)

	head, headLo := twoSum(float64(n*shortLn2), s+s)
	hi, lo = twoSum(head, tail)
	return hi, FMA(n, math.Ln2-shortLn2, lo+headLo+tailLo)
}
