package simd

import (
	"github.com/lanes/lanes/internal/fault"
	"github.com/lanes/lanes/internal/shape"
	"github.com/lanes/lanes/simd/internal/loop"
)

// CarrylessMultiplyEven multiplies v[2k] by w[2k] as polynomials over GF(2), where bit i is the
// coefficient of x^i and sums are exclusive ors. Lane 2k of the result is the lower half of the
// 128-bit product, and lane 2k+1 the upper half. The number of lanes must be even.
func CarrylessMultiplyEven[N Lanes[uint64]](v, w Vec[uint64, N]) Vec[uint64, N] {
	carrylessMultiply("simd.CarrylessMultiplyEven", view[uint64](&v), view[uint64](&w), 0, 0)
	return v
}

// CarrylessMultiplyOdd is CarrylessMultiplyEven of v[2k+1] and w[2k+1].
func CarrylessMultiplyOdd[N Lanes[uint64]](v, w Vec[uint64, N]) Vec[uint64, N] {
	carrylessMultiply("simd.CarrylessMultiplyOdd", view[uint64](&v), view[uint64](&w), 1, 1)
	return v
}

// CarrylessMultiplyEvenOdd is CarrylessMultiplyEven of v[2k] and w[2k+1].
func CarrylessMultiplyEvenOdd[N Lanes[uint64]](v, w Vec[uint64, N]) Vec[uint64, N] {
	carrylessMultiply("simd.CarrylessMultiplyEvenOdd", view[uint64](&v), view[uint64](&w), 0, 1)
	return v
}

// CarrylessMultiplyOddEven is CarrylessMultiplyEven of v[2k+1] and w[2k].
func CarrylessMultiplyOddEven[N Lanes[uint64]](v, w Vec[uint64, N]) Vec[uint64, N] {
	carrylessMultiply("simd.CarrylessMultiplyOddEven", view[uint64](&v), view[uint64](&w), 1, 0)
	return v
}

func carrylessMultiply(op string, v, w []uint64, ofV, ofW int) {
	if len(v)%2 != 0 {
		panic(fault.Newf(op, shape.PairsFormat, len(v)))
	}
	loop.CarrylessMultiply(v, w, ofV, ofW)
}

// GaloisFieldMul returns v[i] * w[i] in GF(2^8) with the polynomial of AES, x^8 + x^4 + x^3 + x + 1.
// To multiply by a constant in another field, see GaloisFieldMulMatrix.
func GaloisFieldMul[N Lanes[uint8]](v, w Vec[uint8, N]) Vec[uint8, N] {
	loop.GaloisFieldMul(view[uint8](&v), view[uint8](&w))
	return v
}

// GaloisFieldAffineTransform returns a[i/8] * v[i] + b over GF(2), where a byte is a vector of 8 bits
// and a lane of a is an 8 by 8 matrix of bits: bit k of the product is the parity of v[i] & byte 7-k of
// the matrix. So 0x0102040810204080 is the identity. There must be a matrix for every 8 lanes of v.
//
// On a CPU without GFNI it is fastest if a is a Splat that does not change in the loop.
func GaloisFieldAffineTransform[N Lanes[uint8], M Lanes[uint64]](v Vec[uint8, N], a Vec[uint64, M], b uint8) Vec[uint8, N] {
	affineTransform("simd.GaloisFieldAffineTransform", view[uint8](&v), view[uint64](&a), b)
	return v
}

// GaloisFieldAffineTransformInverse is GaloisFieldAffineTransform of the inverse of each v[i] in the
// field of GaloisFieldMul. The inverse of 0 is taken to be 0.
func GaloisFieldAffineTransformInverse[N Lanes[uint8], M Lanes[uint64]](v Vec[uint8, N], a Vec[uint64, M], b uint8) Vec[uint8, N] {
	loop.GaloisFieldInverse(view[uint8](&v))
	affineTransform("simd.GaloisFieldAffineTransformInverse", view[uint8](&v), view[uint64](&a), b)
	return v
}

func affineTransform(op string, v []uint8, a []uint64, b uint8) {
	if len(v) != 8*len(a) {
		panic(fault.Newf(op, shape.MatricesFormat, len(v), len(a)))
	}
	loop.GaloisFieldAffineTransform(v, a, b)
}
