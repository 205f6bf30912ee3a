//go:build !race && !purego && (amd64 || arm64)

package opcoverage_test

// inBlocks reports whether the cell is integers that fill blocks of 16 bytes.
func inBlocks(c cell) bool {
	return integers(c) && asBytes(c) && c.size*c.lanes%16 == 0 && exists(c.size*c.lanes/8)
}

const (
	wordsType = "simd.Vec[uint64, [$N*$SIZE/8]uint64]"
	twoWords  = "simd.BitCast[" + wordsType + "](a), simd.BitCast[" + wordsType + "](b)"
	matrices  = "simd.BitCast[Bytes](a), simd.BitCast[" + wordsType + "](b)"
	oneMatrix = "simd.BitCast[Bytes](a), simd.Splat[" + wordsType + "]"
)

var galois = []operation{
	each("Carryless", inBlocks, wordsType, "simd.CarrylessMultiplyEven("+twoWords+")", "simd.CarrylessMultiplyOdd("+twoWords+")",
		"simd.CarrylessMultiplyEvenOdd("+twoWords+")", "simd.CarrylessMultiplyOddEven("+twoWords+")"),
	each("GaloisFieldMul", bytesOnly, "V", "simd.GaloisFieldMul(a, b)", "simd.GaloisFieldMul(simd.Splat[V](x), a)", "simd.GaloisFieldMul(a, simd.Splat[V](3))"),
	each("GaloisFieldAffine", inBlocks, "Bytes", "simd.GaloisFieldAffineTransform("+matrices+", uint8(x))",
		"simd.GaloisFieldAffineTransform("+oneMatrix+"(simd.GaloisFieldMulMatrix(uint8(x), uint8(y))), 0)",
		"simd.GaloisFieldAffineTransformInverse("+oneMatrix+"(words[0]), 0x63)"),
}
