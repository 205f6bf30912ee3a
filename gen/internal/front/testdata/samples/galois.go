package samples

import "github.com/lanes/lanes/simd"

func galois(x, y simd.U64x4, a, b simd.U8x32, c uint8) ([4]simd.U64x4, [3]simd.U8x32) {
	products := [4]simd.U64x4{
		simd.CarrylessMultiplyEven(x, y), simd.CarrylessMultiplyOdd(x, y), simd.CarrylessMultiplyEvenOdd(x, y), simd.CarrylessMultiplyOddEven(x, y),
	}
	return products, [3]simd.U8x32{
		simd.GaloisFieldMul(a, b), simd.GaloisFieldAffineTransformInverse(a, x, 0x63),
		simd.GaloisFieldAffineTransform(b, simd.Splat[simd.U64x4](simd.GaloisFieldMulMatrix(c, 0x1d)), c),
	}
}
