package simd_test

import (
	"math/big"
	"math/bits"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/simd"
)

const identityMatrix = 0x0102040810204080

func polynomialProduct(x, y uint64) *big.Int {
	product := new(big.Int)
	for i := range 64 {
		product.Xor(product, new(big.Int).Lsh(new(big.Int).SetUint64(x*(y>>i&1)), uint(i)))
	}
	return product
}

// fieldProduct multiplies modulo x^8 + poly.
func fieldProduct(x, y, poly uint8) (product uint8) {
	for ; y != 0; y >>= 1 {
		product ^= x * (y & 1)
		x = x<<1 ^ x>>7*poly
	}
	return product
}

func TestCarrylessMultiply(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	v, w := simd.Splat[simd.U64x4](^uint64(0)), simd.Splat[simd.U64x4](^uint64(0))
	for range 200 {
		for odd, got := range []simd.U64x4{
			simd.CarrylessMultiplyEven(v, w), simd.CarrylessMultiplyEvenOdd(v, w), simd.CarrylessMultiplyOddEven(v, w), simd.CarrylessMultiplyOdd(v, w),
		} {
			for i := 0; i < 4; i += 2 {
				want := polynomialProduct(v.Lane(i+odd/2), w.Lane(i+odd%2))
				require.Equal(t, want.Uint64(), got.Lane(i))
				require.Equal(t, want.Rsh(want, 64).Uint64(), got.Lane(i+1))
			}
		}
		v, w = v.WithLane(random.IntN(4), random.Uint64()), w.WithLane(random.IntN(4), random.Uint64())
	}
}

func TestGaloisFieldMul(t *testing.T) {
	all := simd.Iota[simd.X256[uint8]](0, 1)
	for _, c := range all.Array() {
		matrix := simd.Splat[simd.X32[uint64]](simd.GaloisFieldMulMatrix(c, 0x1d))
		var aes, reedSolomon [256]uint8
		for x := range aes {
			aes[x], reedSolomon[x] = fieldProduct(uint8(x), c, 0x1b), fieldProduct(uint8(x), c, 0x1d)
		}
		require.Equal(t, aes, simd.GaloisFieldMul(all, simd.Splat[simd.X256[uint8]](c)).Array())
		require.Equal(t, reedSolomon, simd.GaloisFieldAffineTransform(all, matrix, 0).Array())
	}
	type three = simd.Vec[uint8, [3]uint8]
	assert.Equal(t, simd.Of[three](0xc1, 0xfe, 0), simd.GaloisFieldMul(simd.Splat[three](0x57), simd.Of[three](0x83, 0x13, 0)))
}

func TestGaloisFieldInverse(t *testing.T) {
	all := simd.Iota[simd.X256[uint8]](0, 1)
	inverses := simd.GaloisFieldAffineTransformInverse(all, simd.Splat[simd.X32[uint64]](identityMatrix), 0)
	assert.Zero(t, inverses.Lane(0))
	assert.Equal(t, simd.Splat[simd.X256[uint8]](1).WithLane(0, 0), simd.GaloisFieldMul(all, inverses))
}

func TestGaloisFieldAffineTransform(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		twice, b := random.Uint64(), uint8(random.Uint32())
		a := simd.Of[simd.U64x4](random.Uint64(), twice, twice, random.Uint64())
		v := simd.Iota[simd.U8x32](uint8(random.Uint32()), 37)
		for i, got := range simd.GaloisFieldAffineTransform(v, a, b).Array() {
			want := b
			for k := range 8 {
				want ^= uint8(bits.OnesCount8(v.Lane(i)&uint8(a.Lane(i/8)>>(56-8*k)))) & 1 << k
			}
			require.Equal(t, want, got)
		}
	}
}

func TestGaloisShapes(t *testing.T) {
	var one simd.X1[uint64]
	assert.PanicsWithError(t,
		"runtime error: simd.CarrylessMultiplyOdd: lane counts disagree: 1 lanes do not make pairs", func() { simd.CarrylessMultiplyOdd(one, one) })
	assert.PanicsWithError(t,
		"runtime error: simd.GaloisFieldAffineTransformInverse: lane counts disagree: 4 bytes are not 8 for each of 1 matrices", func() {
			simd.GaloisFieldAffineTransformInverse(simd.U8x4{}, one, 0)
		})
}
