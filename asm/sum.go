package asm

import (
	"math/bits"

	"github.com/lanes/lanes/simd/vmath"
)

// sum returns the sum of x. Integers wrap; floats are added in the order that the package comment gives.
//
//lanes:compile Sum T=int8,int16,int32,int64,uint8,uint16,uint32,uint64,float32,float64
func sum[T Number](x []T) T {
	if isFloat[T]() {
		return accumulateFloats(elements, x, x)
	}
	var total T
	//lanes:simd
	for _, v := range x {
		total += v
	}
	return total
}

// dot returns the sum of a[i] * b[i]. Integers wrap: see [DotInt8] and [DotUint8].
// Float products are added in the order of [Sum], each by a fused multiply-add.
//
//lanes:compile Dot T=int32,uint32,float32,float64
func dot[T Number](a, b []T) T {
	sameLength("asm.Dot", len(a), len(b))
	if isFloat[T]() {
		return accumulateFloats(products, a, b)
	}
	return dotAs[T](a, b)
}

func dotAs[S, T Number](a, b []T) S {
	var total S
	//lanes:simd
	for i := range a {
		total += S(a[i]) * S(b[i])
	}
	return total
}

// dotInt8 returns the exact sum of a[i] * b[i].
//
//lanes:compile DotInt8 T=int8
func dotInt8[T ~int8](a, b []T) int64 {
	sameLength("asm.DotInt8", len(a), len(b))
	return dotAs[int64](a, b)
}

// dotUint8 returns the exact sum of a[i] * b[i].
//
//lanes:compile DotUint8 T=uint8
func dotUint8[T ~uint8](a, b []T) int64 {
	sameLength("asm.DotUint8", len(a), len(b))
	return dotAs[int64](a, b)
}

// squaredDistance returns the sum of (a[i] - b[i])², added as in [Dot].
//
//lanes:compile SquaredDistance T=float32,float64
func squaredDistance[T Float](a, b []T) T {
	sameLength("asm.SquaredDistance", len(a), len(b))
	return accumulate[T](squaredGaps, a, b)
}

// cosine returns the cosine of the angle between a and b: their dot product over the product of
// their lengths, which rounding may put just outside -1 to 1. It is 0 if a length is 0.
//
//lanes:compile Cosine T=float32,float64
func cosine[T Float](a, b []T) T {
	sameLength("asm.Cosine", len(a), len(b))
	var ab, aa, bb [narrowBytes / 4]T
	wide, narrow := cosineBytes/sizeOf[T](), narrowBytes/sizeOf[T]()
	if half := wide / 2; len(a) >= 2*wide { // a single block would not repay the folding
		var wideAB, wideAA, wideBB [cosineBytes / 4]T
		for i := 0; i+wide <= len(a); i += wide {
			// By halves, or the operands would crowd the sums out of AVX2's registers.
			addCosineTerms(wideAB[:half], wideAA[:], wideBB[:], a, b, i)
			addCosineTerms(wideAB[half:wide], wideAA[half:], wideBB[half:], a, b, i+half)
		}
		foldTwice(ab[:narrow], wideAB[:])
		foldTwice(aa[:narrow], wideAA[:])
		foldTwice(bb[:narrow], wideBB[:])
		for i := len(a) &^ (wide - 1); i+narrow <= len(a); i += narrow {
			addCosineTerms(ab[:narrow], aa[:narrow], bb[:narrow], a, b, i)
		}
	} else {
		for i := 0; i+narrow <= len(a); i += narrow {
			addCosineTerms(ab[:narrow], aa[:narrow], bb[:narrow], a, b, i)
		}
	}
	both, first, second := foldAll(ab[:narrow]), foldAll(aa[:narrow]), foldAll(bb[:narrow])
	for i := len(a) &^ (narrow - 1); i < len(a); i++ {
		both, first, second = vmath.FMA(a[i], b[i], both), vmath.FMA(a[i], a[i], first), vmath.FMA(b[i], b[i], second)
	}
	if product := T(first * second); isPositiveNormal(product) {
		return both / vmath.Sqrt(product)
	}
	if first == 0 || second == 0 {
		return 0
	}
	return both / (vmath.Sqrt(first) * vmath.Sqrt(second))
}

// cosineBytes stands for wideBytes where three sums share the registers.
const cosineBytes = wideBytes / 2

func addCosineTerms[T Float](ab, aa, bb, a, b []T, i int) {
	//lanes:simd
	for j := range ab {
		x, y := a[i+j], b[i+j]
		ab[j], aa[j], bb[j] = vmath.FMA(x, y, ab[j]), vmath.FMA(x, x, aa[j]), vmath.FMA(y, y, bb[j])
	}
}

// Hamming returns the number of bits in which a and b differ.
func Hamming[T Integer](a, b []T) int {
	sameLength("asm.Hamming", len(a), len(b))
	return hammingBytes(view[uint8](a), view[uint8](b))
}

//lanes:compile hammingBytes
func hamming(a, b []uint8) int {
	b = b[:len(a)]
	n := 0
	//lanes:simd
	for i := range a {
		n += bits.OnesCount8(a[i] ^ b[i])
	}
	return n
}
