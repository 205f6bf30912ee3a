package precise

// piPrecision is enough to reduce the largest float64 by multiples of Pi.
const piPrecision = 1024 + 2*precision

var (
	one = Of(1)

	// Ln2 is the natural logarithm of 2.
	Ln2 = oddSeries(one.Div(Of(3)), 1).Scale(1)

	// Pi is π to 1408 bits, by Machin's formula.
	Pi = atanOfInverse(5).Scale(4).Sub(atanOfInverse(239).Scale(2))

	rootPi = Real{Of(0).f.Sqrt(Pi.f)}
)

func atanOfInverse(n float64) Real { return oddSeries(one.Div(withPrecision(n, piPrecision)), -1) }

// series sums from first until the terms no longer count. Term k is term k-1 times
// factor * num / den, where ratio(k) gives num and den.
func series(first, factor Real, ratio func(k float64) (num, den float64)) Real {
	sum, term := first, first.Scale(0) // a copy, to update in place
	scratch := withPrecision(0, 53).f
	for k := 1.0; term.Sign() != 0 && sum.Exponent()-term.Exponent() < int(sum.f.Prec()); k++ {
		num, den := ratio(k)
		term.f.Mul(term.f, factor.f)
		term.f.Mul(term.f, scratch.SetFloat64(num))
		term.f.Quo(term.f, scratch.SetFloat64(den))
		sum = sum.Add(term)
	}
	return sum
}

// oddSeries returns atanh(x) if sign is 1 and atan(x) if it is -1, for small x.
func oddSeries(x Real, sign float64) Real {
	return series(x, x.Mul(x), func(k float64) (float64, float64) { return sign * (2*k - 1), 2*k + 1 })
}

// Exp returns e^x.
func Exp(x Real) Real {
	n, r := x.reduce(Ln2)
	return series(one, r, func(k float64) (float64, float64) { return 1, k }).Scale(int(n.Int64()))
}

// Exp2 returns 2^x.
func Exp2(x Real) Real { return Exp(x.Mul(Ln2)) }

// Log returns the natural logarithm of a positive x.
func Log(x Real) Real {
	n := x.Mul(Of(0.75)).Exponent()
	m := x.Scale(-n)
	return oddSeries(m.Sub(one).Div(m.Add(one)), 1).Scale(1).Add(Ln2.Mul(Of(float64(n))))
}

// Log2 returns the binary logarithm of a positive x.
func Log2(x Real) Real { return Log(x).Div(Ln2) }

// Pow returns x^y for a positive x.
func Pow(x, y Real) Real { return Exp(Log(x).Mul(y)) }

// Sin returns the sine of x.
func Sin(x Real) Real {
	n, r := x.reduce(Pi)
	if n.Bit(0) == 1 {
		r = r.Neg()
	}
	return series(r, r.Mul(r), func(k float64) (float64, float64) { return -1, 2 * k * (2*k + 1) })
}

// Cos returns the cosine of x.
func Cos(x Real) Real { return Sin(x.Add(Pi.Scale(-1))) }

// Tan returns the tangent of x.
func Tan(x Real) Real { return Sin(x).Div(Cos(x)) }

// Atan returns the arctangent of x.
func Atan(x Real) Real {
	const halvings = 3
	for range halvings {
		x = x.Div(one.Add(one.Add(x.Mul(x)).Sqrt()))
	}
	return oddSeries(x, -1).Scale(halvings)
}

// Atan2 returns the angle of the point (x, y), which is on neither axis.
func Atan2(y, x Real) Real {
	angle := Atan(y.Div(x))
	if x.Sign() < 0 {
		return angle.Add(Pi.Mul(Of(float64(y.Sign()))))
	}
	return angle
}

// Asin returns the arcsine of x, for |x| <= 1.
func Asin(x Real) Real { return Atan(x.Div(one.Add(one.Sub(x.Mul(x)).Sqrt()))).Scale(1) }

// Acos returns the arccosine of x, for |x| <= 1.
func Acos(x Real) Real { return Asin(one.Sub(x).Scale(-1).Sqrt()).Scale(1) }

// Tanh returns the hyperbolic tangent of x.
func Tanh(x Real) Real {
	if x.Exponent() < -precision/3 {
		return x.Sub(x.Mul(x).Mul(x).Div(Of(3)))
	}
	e := Exp(x.Scale(1))
	return e.Sub(one).Div(e.Add(one))
}

// Erf returns the error function of x, by a series whose terms all have one sign.
func Erf(x Real) Real {
	square := x.Mul(x)
	sum := series(x, square, func(k float64) (float64, float64) { return 2, 2*k + 1 })
	return sum.Scale(1).Div(Exp(square).Mul(rootPi))
}
