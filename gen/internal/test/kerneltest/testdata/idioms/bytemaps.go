package idioms

import "math/bits"

// With GFNI, the body of each of these loops is one instruction, but for that of shiftEach.

//lanes:compile SwapBits
func swapBits(x []byte) {
	for i, b := range x {
		b = b>>4 | b<<4
		b = b&0xcc>>2 | b&0x33<<2
		x[i] = b&0xaa>>1 | b&0x55<<1
	}
}

//lanes:compile ReverseBits
func reverseBits(x []byte) {
	for i, b := range x {
		x[i] = bits.Reverse8(b)
	}
}

//lanes:compile GrayCode
func grayCode(x []byte) {
	for i, b := range x {
		x[i] = b ^ b>>1
	}
}

//lanes:compile ShiftSigned
func shiftSigned(x []int8, n uint8) {
	for i := range x {
		x[i] >>= n
	}
}

//lanes:compile RotateBytes
func rotateBytes(x []byte, n int) {
	for i, b := range x {
		x[i] = bits.RotateLeft8(b, n)
	}
}

//lanes:compile ShiftEach
func shiftEach(x, counts []byte) {
	for i, n := range counts {
		x[i] <<= n
	}
}
