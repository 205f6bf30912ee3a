package crc32

import "github.com/lanes/lanes/simd"

// Common polynomials, reflected and without their x^32, as in hash/crc32.
const (
	IEEE       = 0xedb88320 // Ethernet, gzip, PNG
	Castagnoli = 0x82f63b78 // iSCSI, ext4
)

// A Table holds the constants of one polynomial.
type Table struct {
	final   [2 * strideBytes / 8]uint64 // for each of the last words of a message, the factor that takes it 32 bits past the end
	onward  block                       // the factors that take the two words of a block one stride on
	divisor block                       // the quotient of x^95 by the polynomial, and the polynomial itself
}

// MakeTable derives the constants of a polynomial, which is written like IEEE.
func MakeTable(poly uint32) *Table {
	t := new(Table)
	// The 95 bits of a product are read as 96 here, and as 128 in the loop. That multiplies it by x, or by x^33.
	for i := range t.final {
		_, t.final[i] = dividePower(64*(len(t.final)-1-i)+32-1, poly)
	}
	_, first := dividePower(8*strideBytes+64-33, poly)
	_, second := dividePower(8*strideBytes-33, poly)
	reciprocal, _ := dividePower(95, poly)
	t.onward, t.divisor = simd.Of[block](first, second), simd.Of[block](reciprocal, uint64(poly)<<1|1)
	return t
}

// toEnd returns the final factors for the last n bytes of a message.
func (t *Table) toEnd(n int) []uint64 { return t.final[uint(len(t.final))-uint(n)/8:] }

// dividePower divides x^n by a polynomial. It returns the 64 lowest powers of the quotient, and the 32 of the remainder.
func dividePower(n int, poly uint32) (quotient, remainder uint64) {
	remainder = 1 << 31
	for range n {
		carry := remainder & 1
		quotient, remainder = quotient>>1|carry<<63, remainder>>1^carry*uint64(poly)
	}
	return quotient, remainder
}
