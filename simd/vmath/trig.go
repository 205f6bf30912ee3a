package vmath

import "math"

// π/2 in three parts. The first is rounded down so that the second is positive, which keeps -0.
const (
	halfPiHi32, halfPiMid32 = 0x1.921fb4p0, 0x1.4442d2p-24
	halfPiHi64, halfPiMid64 = 0x1.921fb54442d18p0, 0x1.1a62633145c07p-54
)

func halfPi[T Float]() (hi, mid, lo T) {
	return pick[T](halfPiHi32, halfPiHi64), pick[T](halfPiMid32, halfPiMid64),
		pick[T](math.Pi/2-halfPiHi32-halfPiMid32, math.Pi/2-halfPiHi64-halfPiMid64)
}

// Sin returns the sine of x radians, within 1 ULP for every x.
func Sin[T Float](x T) T { return sinOfReduced(reduceByHalfPi(x)) }

// Cos returns the cosine of x radians, within 1 ULP for every x.
func Cos[T Float](x T) T {
	quadrant, r, excess := reduceByHalfPi(x)
	return sinOfReduced(quadrant+1, r, excess)
}

// Sincos returns Sin(x) and Cos(x), in little more time than one of them.
func Sincos[T Float](x T) (sin, cos T) {
	quadrant, r, excess := reduceByHalfPi(x)
	return sinOfReduced(quadrant, r, excess), sinOfReduced(quadrant+1, r, excess)
}

// Tan returns the tangent of x radians, within 1.5 ULP for every x.
func Tan[T Float](x T) T {
	quadrant, r, excess := reduceByHalfPi(x)
	z := reducedSquare(r, excess)
	y, lost := twoSum(r, -FMA(r*z, tanPoly(z), FMA(excess*z, 0.5, excess)))
	if signBit(bitAsSign(quadrant, 0)) {
		// One Newton step turns -1/y into -1/(y+lost).
		inverse := -1 / y
		y = FMA(inverse, FMA(inverse, lost, FMA(inverse, y, 1)), inverse)
	}
	return y
}

func sinOfReduced[T Float](quadrant, r, excess T) T {
	z := reducedSquare(r, excess)
	y, cos := r-FMA(r*z, sinPoly(z), excess), FMA(z, cosPoly(z), 1)
	if signBit(bitAsSign(quadrant, 0)) {
		y = cos
	}
	return flipSign(y, bitAsSign(quadrant, 1))
}

// reducedSquare returns (r - excess)².
func reducedSquare[T Float](r, excess T) T { return FMA(r, r, -2*r*excess) }

// reduceByHalfPi returns a biased n, right modulo 4, and a pair with x = n π/2 + r - excess,
// where |r| is at most about π/4. Subtracting a zero excess, unlike adding one, keeps -0.
func reduceByHalfPi[T Float](x T) (quadrant, r, excess T) {
	hi, mid, lo := halfPi[T]()
	quadrant = FMA(x, pick[T](2/math.Pi, 2/math.Pi), rounder[T]())
	n := quadrant - rounder[T]()
	exact := FMA(n, -hi, x)
	r = exact - FMA(n, mid, 0) // a plain product would be fused under fast, and r-exact would then be inexact
	excess = FMA(n, lo, FMA(n, mid, r-exact))
	if exceeds(x, pick[T](0x1p16, 0x1p36)) {
		turns, angle, angleLo := reduceHuge(float64(Abs(x)))
		quadrant = flipSign(T(turns), x) + rounder[T]()
		r = T(angle)
		excess = flipSign(T(float64(r)-angle-angleLo), x)
		r = flipSign(r, x) + T(x*0) // NaN unless x is finite
	}
	return quadrant, r, excess
}

// reduceHuge returns n modulo 4 and a pair with x = n π/2 + hi + lo, for x >= 2^16. It multiplies
// the mantissa by the digits of 2/π that give neither whole turns nor nothing (Payne and Hanek).
func reduceHuge(x float64) (n int32, hi, lo float64) {
	const digits = 24
	mantissa := bits64(x)&(1<<52-1) | 1<<52
	firstBit := uint32(bits64(x)>>52) - (1023 + 52 + 2 - twoOverPiPoint)

	// The long multiplication runs from the last digit up, and keeps the top 128 bits of the fraction.
	var carry, top, bottom uint64
	for i := range uint32(digits) {
		at := min(firstBit/8+(digits-1)-i, uint32(len(twoOverPi)-1)) // never more, but this leaves compiled code without a check
		carry = carry>>8 + mantissa*uint64(twoOverPi[at])
		top, bottom = top>>8|carry<<56, bottom>>8|top<<56
	}
	shift := firstBit % 8
	top, bottom = top<<shift|bottom>>(64-shift), bottom<<shift
	top += 1 << 61 // half a quadrant, so that n is the nearest

	f, fLo := twoSum(fraction(top<<2, 0)-0.5, fraction(top<<54|bottom>>10, 52))
	fLo += fraction(bottom<<42, 104)
	hi, lo = twoProduct(f, halfPiHi64)
	hi, lo = twoSum(hi, FMA(fLo, halfPiHi64, FMA(f, halfPiMid64, lo)))
	return int32(top >> 62), hi, lo
}

// fraction reads the top 52 bits as a binary fraction that starts after so many zeros.
func fraction(bits, zeros uint64) float64 {
	unit := (1023 - zeros) << 52
	return math.Float64frombits(unit|bits>>12) - math.Float64frombits(unit)
}
