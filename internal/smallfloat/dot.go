package smallfloat

import "math"

const leastNormal = 0x1p-126

// DotBFloat16 returns sum + x[1]*y[1] + x[0]*y[0] for two pairs of bfloat16, each with element 0 in its lower half.
// It rounds as x86's VDPBF16PS does.
func DotBFloat16(sum float32, x, y uint32) float32 {
	return flushingFMA(uint16(x), uint16(y), flushingFMA(uint16(x>>16), uint16(y>>16), sum))
}

// flushingFMA returns x*y + z, rounded once. Subnormal operands count as zeros, and so does a result that is below
// the normal numbers when it is rounded to 24 bits.
func flushingFMA(x, y uint16, z float32) float32 {
	operand := func(v float32) float64 { return zeroBelow(leastNormal, float64(v)) }
	// The product is exact and has 16 bits. To round a sum of such numbers to 53 bits first changes nothing.
	sum := operand(BFloat16ToFloat32(x))*operand(BFloat16ToFloat32(y)) + operand(z)
	return float32(zeroBelow(leastNormal*(1-0x1p-25), sum))
}

func zeroBelow(limit, x float64) float64 {
	if math.Abs(x) < limit {
		return math.Copysign(0, x)
	}
	return x
}
