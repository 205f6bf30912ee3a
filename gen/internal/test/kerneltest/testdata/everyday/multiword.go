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

// addModulo adds each number to a sum modulo 2^255 - 19.
//
//lanes:compile AddModulo
func addModulo(x [][4]uint64) (sum [4]uint64, last uint64) {
	for _, v := range x {
		var t [4]uint64
		var carry, borrow uint64
		for k := range sum {
			sum[k], carry = bits.Add64(sum[k], v[k], carry)
		}
		t[0], borrow = bits.Sub64(sum[0], 1<<64-19, 0)
		t[1], borrow = bits.Sub64(sum[1], 1<<64-1, borrow)
		t[2], borrow = bits.Sub64(sum[2], v[0], borrow)
		t[3], borrow = bits.Sub64(sum[3], 1<<63-1, borrow)
		if borrow == 0 {
			sum = t
		}
		last, _ = bits.Add64(last, 0, carry)
	}
	return sum, last
}

// A carry that is written by hand may take in any number.
//
//lanes:compile AlmostCarries
func almostCarries(x, y []uint64) (sum uint64) {
	for i, a := range x {
		p := a + y[i]
		s := p + sum
		c := belowAsBit(p, a) + belowAsBit(s, p)
		t := a + c
		sum = y[i] + belowAsBit(t, a) ^ s
	}
	return sum
}

func belowAsBit(x, y uint64) uint64 {
	if x < y {
		return 1
	}
	return 0
}

//lanes:compile DivideByWord
func divideByWord(z, x []uint64, y, rest uint64) uint64 {
	for i := len(x) - 1; i >= 0; i-- {
		z[i], rest = bits.Div64(rest, x[i], y)
	}
	return rest
}

//lanes:compile MultiplyModulo
func multiplyModulo(z, x []uint64, m uint64) {
	//lanes:simd
	for i, v := range x {
		high, low := bits.Mul64(v, z[i])
		if v&1 == 0 {
			z[i] = bits.Rem64(high, low, m)
		}
	}
}

//lanes:compile Digits T=int8,uint16,int32,uint32,int64
func digits[T int8 | uint16 | int32 | uint32 | int64](x, base []T) (sum T) {
	//lanes:simd 1
	for i, v := range x {
		sum = sum*10 + v%(base[i]|1)
		x[i] = v / (base[i] | 1)
	}
	return sum
}
