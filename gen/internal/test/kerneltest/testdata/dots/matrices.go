package dots

import "github.com/lanes/lanes/simd"

// Loops: dotadd -mul
//
//lanes:compile MatrixOfBytes
func matrixOfBytes(c *[64]int32, a, b []int8) {
	sums := simd.Load[simd.I32x64](c[:])
	for ; len(a) >= 64 && len(b) >= 64; a, b = a[64:], b[64:] {
		sums = simd.MatMulAdd(sums, simd.Convert[simd.I32x64](simd.Load[simd.I8x64](a)), simd.Convert[simd.I32x64](simd.Load[simd.I8x64](b)), 8)
	}
	sums.CopyTo(c[:])
}

// The depth of 6 leaves a pair, and the sum starts from zero.
//
//lanes:compile MatrixOfMixedSigns
func matrixOfMixedSigns(c *[16]int32, a *[24]uint8, b *[24]int8) {
	type wide = simd.Vec[int32, [24]int32]
	x, y := simd.Load[simd.Vec[uint8, [24]uint8]](a[:]), simd.Load[simd.Vec[int8, [24]int8]](b[:])
	simd.MatMulAdd(simd.I32x16{}, simd.Convert[wide](x), simd.Convert[wide](y), 4).CopyTo(c[:])
}

//lanes:compile MatrixOfShorts
func matrixOfShorts(c *[16]int32, a *[16]int16, b *[16]uint8, d *[16]uint16) {
	x, y := simd.Convert[simd.I32x16](simd.Load[simd.I16x16](a[:])), simd.Convert[simd.I32x16](simd.Load[simd.U8x16](b[:]))
	sums := simd.MatMulAdd(simd.MatMulAdd(simd.Load[simd.I32x16](c[:]), x, y, 4), y, y, 4)
	simd.MatMulAdd(sums, x, simd.Convert[simd.I32x16](simd.Load[simd.U16x16](d[:])), 4).CopyTo(c[:])
}

// Loops: dotadd -mul
//
//lanes:compile TwoProducts
func twoProducts(a, b []int8, c []uint8) (sum int) {
	for i := range a {
		sum += int(a[i])*int(b[i]) + int(c[i])*int(b[i])
	}
	return sum
}

//lanes:compile Brains
func brains(sums []float32, a, b []simd.BFloat16) {
	type pairs = simd.Vec[simd.BFloat16, [32]simd.BFloat16]
	for i := 0; i+16 <= len(sums); i += 16 {
		first := simd.SelectRegion[pairs](simd.BlockLoad[simd.Vec[simd.BFloat16, [2]simd.BFloat16]](a, i), simd.Region{Width: 2, Stride: 1})
		sum := simd.DotAddBFloat16(simd.BlockLoad[simd.F32x16](sums, i), first, simd.BlockLoad[pairs](b, 2*i))
		simd.BlockStore(sums, i, simd.DotAddBFloat16(sum, simd.BlockLoad[pairs](a, 2*i), simd.BlockLoad[pairs](b, 2*i)))
	}
}

// Lanes gen must admit the subnormals that this keeps.
//
//lanes:compile FastBrains fast
func fastBrains(sums *[8]float32, a, b *[16]uint8) {
	type pairs = simd.Vec[simd.BFloat16, [16]simd.BFloat16]
	x, y := simd.Convert[pairs](simd.Load[simd.U8x16](a[:])), simd.Convert[pairs](simd.Load[simd.U8x16](b[:]))
	tiny := simd.Splat[pairs](simd.BFloat16FromBits(1))
	simd.DotAddBFloat16(simd.DotAddBFloat16(simd.Load[simd.F32x8](sums[:]), x, y), tiny, y).CopyTo(sums[:])
}
