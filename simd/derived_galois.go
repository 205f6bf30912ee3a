package simd

// GaloisFieldMulMatrix returns the matrix with which GaloisFieldAffineTransform multiplies by c modulo
// the polynomial x^8 + poly. Poly is 0x1d for most Reed-Solomon codes and for RAID 6, and 0x1b for AES.
func GaloisFieldMulMatrix(c, poly uint8) uint64 {
	var matrix uint64
	for column := range 8 { // it holds c * x^column
		for row := range 8 {
			matrix |= uint64(c>>row&1) << (8*(7-row) + column)
		}
		c = c<<1 ^ c>>7*poly
	}
	return matrix
}
