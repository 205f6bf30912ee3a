package simd_test

import (
	"fmt"

	"github.com/lanes/lanes/simd"
)

// A product with all ones is a running exclusive or, which marks the bits from each quote up to the next.
func ExampleCarrylessMultiplyEven() {
	quotes := simd.Of[simd.U64x2](0b0100010_010010, 0)
	inside := simd.CarrylessMultiplyEven(quotes, simd.Splat[simd.U64x2](^uint64(0)))
	fmt.Printf("%013b\n", inside.Lane(0))
	// Output: 0011110001110
}

func ExampleGaloisFieldMul() {
	fmt.Printf("%x\n", simd.GaloisFieldMul(simd.Splat[simd.U8x4](0x57), simd.Of[simd.U8x4](1, 2, 4, 0x83)).Array())
	// Output: 57ae47c1
}

// A multiplication by a constant is linear in any field of 256 elements.
func ExampleGaloisFieldAffineTransform() {
	twice := simd.Splat[simd.X1[uint64]](simd.GaloisFieldMulMatrix(2, 0x1d))
	fmt.Printf("%x\n", simd.GaloisFieldAffineTransform(simd.Iota[simd.U8x8](0, 0x20), twice, 0).Array())
	// Output: 004080c01d5d9ddd
}

// This is the S-box of AES.
func ExampleGaloisFieldAffineTransformInverse() {
	matrix := simd.Splat[simd.X1[uint64]](0xf1e3c78f1f3e7cf8)
	fmt.Printf("%x\n", simd.GaloisFieldAffineTransformInverse(simd.Iota[simd.U8x8](0, 1), matrix, 0x63).Array())
	// Output: 637c777bf26b6fc5
}
