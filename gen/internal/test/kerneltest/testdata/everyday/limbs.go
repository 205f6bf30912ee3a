package everyday

import (
	"math/bits"

	"github.com/lanes/lanes/simd"
)

//lanes:compile AddLong
func addLong(z, x, y []uint64) (carry uint64) {
	x, y = x[:len(z)], y[:len(z)]
	for i := range z {
		z[i], carry = bits.Add64(x[i], y[i], carry)
	}
	return carry
}

//lanes:compile SubtractLong
func subtractLong(z, x []uint64) (borrow uint64) {
	x = x[:len(z)]
	for i := range z {
		z[i], borrow = bits.Sub64(z[i], x[i], borrow)
	}
	return borrow
}

// subtractModulo computes an operand between each two links of its second chain.
//
//lanes:compile SubtractModulo
func subtractModulo(z, x, y, modulus *[4]uint64) {
	var d [4]uint64
	var borrow, carry uint64
	for i := range d {
		d[i], borrow = bits.Sub64(x[i], y[i], borrow)
	}
	for i := range d {
		d[i], carry = bits.Add64(d[i], modulus[i]&-borrow, carry)
	}
	*z = d
}

// addMasked cannot load an operand early: the link before may store it.
//
//lanes:compile AddMasked
func addMasked(z, x []uint64, mask uint64) (carry uint64) {
	z, x = z[:4], x[:4]
	for i := range z {
		z[i], carry = bits.Add64(z[i], x[i]&mask, carry)
	}
	return carry
}

// foldPieces has the ways to end a chain. One operand is computed from the chain's own sum.
//
//lanes:compile FoldPieces
func foldPieces(x [][2]uint64, r uint64) (lo, mid, hi uint64) {
	for _, piece := range x {
		var carry uint64
		lo, carry = bits.Add64(lo, piece[0], 0)
		mid, carry = bits.Add64(mid, piece[1], carry)
		hi += carry + 1
		upper, lower := bits.Mul64(mid, r)
		lo, carry = bits.Add64(lo, lower, 0)
		mid, carry = bits.Add64(upper, hi>>2, carry)
		hi = carry + hi&3
	}
	return lo, mid, hi
}

//lanes:compile AddOwnSum
func addOwnSum(x, y, z uint64) (lo, hi, carry uint64) {
	lo, carry = bits.Add64(x, y, 0)
	hi, carry = bits.Add64(z, lo>>7, carry)
	return lo, hi, carry
}

// powerLimbs carries 64-bit lanes that hold less than 32 bits.
//
//lanes:compile PowerLimbs
func powerLimbs(z, x []uint64, factor uint32) {
	digit := simd.Splat[simd.U64x8](1<<26 - 1)
	var limbs simd.U64x8
	for ; len(x) >= 8; x = x[8:] {
		product := limbs.Mul(simd.Splat[simd.U64x8](uint64(factor)))
		limbs = product.And(digit).Add(simd.ShiftAllRight(product, 40)).Add(simd.Load[simd.U64x8](x).And(digit))
	}
	limbs.CopyPart(z)
}

//lanes:compile TransposeWords
func transposeWords(dst, src *[256]uint32) {
	simd.SelectRegion[simd.X256[uint32]](simd.Load[simd.X256[uint32]](src[:]), simd.Region{Width: 16, RowStride: 1, Stride: 16}).CopyTo(dst[:])
}

//lanes:compile PadBlock T=uint8,int16,float32,uint64
func padBlock[T simd.Elem](dst *[48]T, src []T) {
	head, _ := simd.LoadPart[simd.X16[T]](src)
	head.CopyTo(dst[:])
	tail, _ := simd.LoadPart[simd.X32[T]](src[len(src)/2:])
	tail.CopyTo(dst[16:])
}

// carryLimbs takes the places in its array from a constant table.
//
//lanes:compile CarryLimbs
func carryLimbs(x []uint64) (sum uint64) {
	var limbs [5]simd.U64x16
	for ; len(x) >= 16; x = x[16:] {
		limbs[0] = limbs[0].Add(simd.Load[simd.U64x16](x))
		for _, from := range [...]int{0, 3, 1, 4, 2, 0, 3} {
			to := (from + 1) % len(limbs)
			limbs[to] = limbs[to].Add(simd.ShiftAllRight(limbs[from], 26))
			limbs[from] = limbs[from].And(simd.Splat[simd.U64x16](1<<26 - 1))
		}
	}
	return limbs[0].Xor(limbs[1]).Xor(limbs[2]).Xor(limbs[3]).Xor(limbs[4]).Sum()
}

// mixWindows slides over a constant key in each block.
//
//lanes:compile MixWindows
func mixWindows(text []byte) uint64 {
	const key = "Five or six big jet planes zoomed quickly by the tower, and then they came back again."
	var sums simd.U64x8
	for ; len(text) >= 64+15; text = text[16:] {
		for i := range 16 {
			keyed := simd.LoadBytes[simd.U64x8](text[i:]).Xor(simd.LoadBytes[simd.U64x8](key[i:]))
			sums = sums.Add(keyed.And(simd.Splat[simd.U64x8](1<<32 - 1)).Mul(simd.ShiftAllRight(keyed, 32)))
		}
	}
	return sums.Sum()
}
