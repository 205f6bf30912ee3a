// Package cores is frozen: its generated files choose among the features of a CPU, and spread loops over its cores and a GPU.
package cores

import "github.com/lanes/lanes/simd"

//lanes:compile Polynomials
func polynomials(v simd.U64x4, b simd.U8x32) (simd.U64x4, simd.U8x32) {
	return simd.CarrylessMultiplyEven(v, v), simd.GaloisFieldMul(b, b)
}

//lanes:compile Dots
func dots(a simd.U8x16, b simd.I8x16) (mixed, squares simd.I32x4) {
	return simd.DotAdd(mixed, a, b), simd.DotAdd(squares, b, b)
}

//lanes:compile Halves
func halves(a simd.Vec[simd.BFloat16, [8]simd.BFloat16]) (sums simd.F32x4) {
	return simd.DotAddBFloat16(sums, a, a)
}

//lanes:compile Bits
func bits(v simd.U64x4, b simd.U8x16) (simd.U64x4, simd.U8x16) {
	return simd.OnesCount(v), simd.Compress(simd.OnesCount(b), b.Greater(simd.Splat[simd.U8x16](13)))
}

//lanes:compile Pick
func pick(x []int32, at simd.I32x4, table simd.U8x32) (simd.I32x4, simd.U8x32) {
	return simd.Gather[simd.I32x4](x, at), simd.Lookup(table, table)
}
