package vmath

// Mod returns the remainder of x/y, which has the sign of x and is smaller than y in magnitude. It is exact.
// It is NaN if x is infinite or y is zero, and x if only y is infinite.
func Mod[T Float](x, y T) T {
	span := pick[T](0x1p24, 0x1p53) // T has every integer up to here
	rest, divisor := Abs(x), Abs(y)

	// Long division, with digits as large as span. Each step divides by the multiple of the divisor that has its mantissa
	// and lies between rest/span and 4*rest/span. That is NaN, which ends the loop, if rest is infinite or the divisor zero.
	for limit := divisor * span; rest >= limit; {
		mantissa := limit / binade(limit)
		rest = remainder(rest, binade(rest)*(mantissa*(2/span)))
	}
	reduced := remainder(rest, divisor)
	if rest < divisor { // which may be infinite
		reduced = rest
	}
	return flipSign(reduced, x)
}

// remainder returns x mod y for 0 < y <= x, if T has every integer up to x/y. Rounding can then make the quotient's
// integer part too large by 1 at most. So the difference is a multiple of y's ULP between -y and y, and exact.
func remainder[T Float](x, y T) T {
	rest := FMA(-Trunc(x/y), y, x)
	if rest < 0 {
		rest += y
	}
	return rest
}
