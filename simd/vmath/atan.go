package vmath

// Atan returns the arctangent of x in radians, within 2 ULP.
func Atan[T Float](x T) T {
	ratio := Abs(x)
	var rightAngles T
	if ratio > 1 {
		ratio, rightAngles = -1/ratio, 1
	}
	return flipSign(offsetAtan(rightAngles, ratio), x)
}

// Atan2 returns the angle of the point (x, y) in radians, in [-π, π], within 2 ULP.
func Atan2[T Float](y, x T) T {
	ay, ax := Abs(y), Abs(x)
	num, den := ay, ax
	var rightAngles T
	if signBit(x) {
		rightAngles = 2
	}
	if ay > ax {
		num, den, rightAngles = -ax, ay, 1
	}
	ratio := num / den
	if ay == ax { // also 0/0 and Inf/Inf
		ratio = 1
	}
	if ay == 0 && ax == 0 {
		ratio = 0
	}
	return flipSign(offsetAtan(rightAngles, flipSign(ratio, x)), y)
}

// offsetAtan returns rightAngles * π/2 + atan(ratio), for |ratio| <= 1.
func offsetAtan[T Float](rightAngles, ratio T) T {
	hi, mid, _ := halfPi[T]()
	z := ratio * ratio
	return FMA(rightAngles, hi, FMA(rightAngles, mid, FMA(ratio*z, atanPoly(z), ratio)))
}
