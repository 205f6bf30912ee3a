package vmath

// Asin returns the arcsine of x in radians, within 1.5 ULP. It is NaN if |x| > 1.
func Asin[T Float](x T) T {
	term, square := Abs(x), x*x
	var rightAngles T
	if term > 0.5 {
		square = halfAngleSquare(x)
		term, rightAngles = -2*Sqrt(square), 1
	}
	return flipSign(offsetAsin(rightAngles, term, square), x)
}

// Acos returns the arccosine of x in radians, in [0, π], within 1.5 ULP. It is NaN if |x| > 1.
func Acos[T Float](x T) T {
	term, square, rightAngles := -x, x*x, T(1)
	if Abs(x) > 0.5 {
		square = halfAngleSquare(x)
		term, rightAngles = flipSign(2*Sqrt(square), x), 1-flipSign(1, x)
	}
	return offsetAsin(rightAngles, term, square)
}

// halfAngleSquare returns the s² in acos|x| = 2 asin(s). It is exact for 1/2 <= |x| <= 1.
func halfAngleSquare[T Float](x T) T { return FMA(Abs(x), -0.5, 0.5) }

// offsetAsin returns rightAngles * π/2 + k asin(s), given term = k s and square = s², for |s| <= 1/2.
func offsetAsin[T Float](rightAngles, term, square T) T {
	hi, mid, _ := halfPi[T]()
	head, lost := twoSum(rightAngles*hi, term)
	return head + FMA(term*square, asinPoly(square), FMA(rightAngles, mid, lost))
}
