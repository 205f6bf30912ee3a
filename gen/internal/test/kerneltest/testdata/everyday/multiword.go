package everyday

import "math/bits"

//lanes:compile ScaleAdd
func scaleAdd(z, x []uint64, m uint64) (carry uint64) {
	for i := range z {
		high, low := bits.Mul64(x[i], m)
		low, first := bits.Add64(low, z[i], 0)
		low, second := bits.Add64(low, carry, 0)
		z[i], carry = low, high+first+second
	}
	return carry
}

//lanes:compile AddThenSubtract
func addThenSubtract(z, x, y []uint64) (carry, borrow uint64) {
	for i := range z {
		z[i], carry = bits.Add64(z[i], x[i], carry)
		z[i], borrow = bits.Sub64(z[i], y[i], borrow)
	}
	return carry, borrow
}

//lanes:compile Carries
func carries(z, x []uint32, in []uint8) (out uint32) {
	//lanes:simd
	for i := range z {
		sum, carry := bits.Add32(z[i], x[i], uint32(in[i]&1))
		difference, borrow := bits.Sub32(x[i], z[i], uint32(in[i]>>7))
		z[i] = sum ^ difference
		out += carry + 2*borrow
	}
	return out
}
