// Package product multiplies bytes by a constant in GF(2^8), with a table and a plain loop.
package product

//go:generate go tool lanes gen

// polynomial is that of most erasure codes: x^8 + x^4 + x^3 + x^2 + 1.
const polynomial = 0x11d

var products = func() (table [256][256]byte) {
	for c := range table {
		for x := 1; x < 256; x++ {
			doubled := int(table[c][x/2]) << 1
			table[c][x] = byte(doubled ^ doubled>>8*polynomial ^ x&1*c)
		}
	}
	return table
}()

// times sets each byte of dst to c times that of src.
//
//lanes:compile Times
func times(dst, src []byte, c byte) {
	table := &products[c]
	for i, x := range src {
		dst[i] = table[x]
	}
}
