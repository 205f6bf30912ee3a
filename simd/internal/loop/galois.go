package loop

import (
	"encoding/binary"
	"math/bits"
)

// CarrylessMultiply sets each pair of v to the product of its lane ofV and lane ofW of w's pair.
func CarrylessMultiply(v, w []uint64, ofV, ofW int) {
	for i := 0; i < len(v); i += 2 {
		x, y := v[i+ofV], w[i+ofW]
		// Reversing both factors reverses the 127 bits of their product.
		v[i], v[i+1] = lowProduct(x, y), bits.Reverse64(lowProduct(bits.Reverse64(x), bits.Reverse64(y)))>>1
	}
}

// lowProduct returns the lower half of a carry-less product. It multiplies integers that keep every
// fourth bit: below bit 60 a column sums at most 15 terms, so no carry reaches the next column.
func lowProduct(x, y uint64) uint64 {
	const m = 0x1111111111111111
	x0, x1, x2, x3 := x&m, x&(m<<1), x&(m<<2), x&(m<<3)
	y0, y1, y2, y3 := y&m, y&(m<<1), y&(m<<2), y&(m<<3)
	return (x0*y0^x1*y3^x2*y2^x3*y1)&m |
		(x0*y1^x1*y0^x2*y3^x3*y2)&(m<<1) |
		(x0*y2^x1*y1^x2*y0^x3*y3)&(m<<2) |
		(x0*y3^x1*y2^x2*y1^x3*y0)&(m<<3)
}

// eachByte has the lowest bit of each byte set.
const eachByte = 0x0101010101010101

// GaloisFieldMul sets v[i] to v[i] * w[i] in the field of AES.
func GaloisFieldMul(v, w []uint8) {
	for ; len(v) >= 8; v, w = v[8:], w[8:] {
		binary.LittleEndian.PutUint64(v, fieldProducts(binary.LittleEndian.Uint64(v), binary.LittleEndian.Uint64(w)))
	}
	for i, y := range w {
		v[i] = uint8(fieldProducts(uint64(v[i]), uint64(y)))
	}
}

// fieldProducts multiplies each byte of x by that of y.
func fieldProducts(x, y uint64) (products uint64) {
	for range 8 {
		products ^= y & (x & eachByte * 0xff)
		x, y = x>>1, y<<1&^eachByte^y>>7&eachByte*0x1b
	}
	return products
}

// GaloisFieldInverse sets v[i] to its inverse in the field of AES, which is v[i]^254.
func GaloisFieldInverse(v []uint8) {
	for ; len(v) >= 8; v = v[8:] {
		x := binary.LittleEndian.Uint64(v)
		x2 := fieldProducts(x, x)
		x3 := fieldProducts(x2, x)
		x12 := squared(x3, 2)
		x14 := fieldProducts(x12, x2)
		binary.LittleEndian.PutUint64(v, fieldProducts(squared(fieldProducts(x12, x3), 4), x14))
	}
}

func squared(x uint64, times int) uint64 {
	for range times {
		x = fieldProducts(x, x)
	}
	return x
}

// GaloisFieldAffineTransform sets v[i] to a[i/8] * v[i] + b: b plus the columns that the bits of v[i] pick.
func GaloisFieldAffineTransform(v []uint8, a []uint64, b uint8) {
	var columns [8]uint64
	for i, matrix := range a {
		if i == 0 || matrix != a[i-1] {
			for j := range columns {
				// The product moves the bit in byte k to bit 63-k, and no two of its terms meet.
				columns[j] = matrix >> j & eachByte * 0x8040201008040201 >> 56
			}
		}
		x := binary.LittleEndian.Uint64(v[8*i:])
		sum := uint64(b) * eachByte
		for _, column := range &columns {
			sum ^= x & eachByte * column
			x >>= 1
		}
		binary.LittleEndian.PutUint64(v[8*i:], sum)
	}
}
