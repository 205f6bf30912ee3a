package asm

import (
	"math"

	"github.com/lanes/lanes/internal/fault"
	"github.com/lanes/lanes/internal/number"
	"github.com/lanes/lanes/simd/vmath"
)

// cosine returns the cosine of the angle between a and b: their dot product over the product of
// their lengths, which rounding may put just outside -1 to 1. It is 0 if a length is 0.
//
// The elements may have any finite magnitude. Where the sums would overflow or underflow, it reads a and b twice more
// and scales them. Underflow moves the result by less than its rounding, or than the least normal T for each element.
//
//lanes:compile Cosine T=float32,float64
func cosine[T Float](a, b []T) T {
	fault.SameLength("asm.Cosine", len(a), len(b))
	var ab, aa, bb [narrowBytes / 4]T
	wide, narrow := cosineBytes/number.SizeOf[T](), narrowBytes/number.SizeOf[T]()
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
	product, lesser := T(first*second), second
	if first < second {
		lesser = first
	}
	if lesser >= 0x1p-24 && product <= largestFinite[T]() { // the common case of the next, in two tests
		return both / vmath.Sqrt(product)
	}
	// A step that underflows is off by 2^-24 of the least normal number at most. That is lost in the rounding of a
	// sum which is clear of underflow. In a smaller dot product it remains, and is divided by the lengths:
	// their product must then be 2^-24 or more.
	if least := clearOfUnderflow[T](); lesser >= least && (product >= 0x1p-48 || vmath.Abs(both) >= least) {
		if isPositiveNormal(product) {
			return both / vmath.Sqrt(product)
		}
		if lengths := vmath.Sqrt(first) * vmath.Sqrt(second); isFinite(lengths) && isFinite(both) {
			return both / lengths
		}
	}
	largestA, largestB := largestMagnitudes(a, b)
	if first == 0 && largestA == 0 || second == 0 && largestB == 0 { // A sum of 0 rules out a NaN.
		return 0
	}
	return cosineOfAnyLengths(a, b, largestA, largestB)
}

// clearOfUnderflow is 2^26 times the least normal number.
func clearOfUnderflow[T Float]() T { return leastNormal[T]() * 0x1p26 }

// cosineBytes stands for wideBytes where three sums share the registers.
const cosineBytes = wideBytes / 2

func addCosineTerms[T Float](ab, aa, bb, a, b []T, i int) {
	//lanes:simd
	for j := range ab {
		x, y := a[i+j], b[i+j]
		ab[j], aa[j], bb[j] = vmath.FMA(x, y, ab[j]), vmath.FMA(x, x, aa[j]), vmath.FMA(y, y, bb[j])
	}
}

// largestMagnitudes ignores NaNs. It goes by blocks of one size, since a marked loop over all would be several times the code.
func largestMagnitudes[T Float](a, b []T) (inA, inB T) {
	var bestA, bestB [narrowBytes / 4]T
	narrow := narrowBytes / number.SizeOf[T]()
	for i := 0; i+narrow <= len(a); i += narrow {
		//lanes:simd
		for j := range narrow {
			bestA[j], bestB[j] = largerMagnitude(bestA[j], a[i+j]), largerMagnitude(bestB[j], b[i+j])
		}
	}
	inA, inB = bestOf(bestA[:narrow], true), bestOf(bestB[:narrow], true)
	for i := len(a) &^ (narrow - 1); i < len(a); i++ {
		inA, inB = largerMagnitude(inA, a[i]), largerMagnitude(inB, b[i])
	}
	return inA, inB
}

func largerMagnitude[T Float](best, x T) T {
	if size := vmath.Abs(x); size > best {
		return size
	}
	return best
}

// cosineOfAnyLengths is cosine where the sums in T overflow or underflow. It brings each vector's largest magnitude
// near 1 by a power of two, which leaves the angle as it is, and adds in float64.
func cosineOfAnyLengths[T Float](a, b []T, largestA, largestB T) T {
	scaleA, scaleB := inversePower(float64(largestA)), inversePower(float64(largestB))
	var ab, aa, bb [narrowBytes / 8]float64
	for i := 0; i+len(ab) <= len(a); i += len(ab) {
		//lanes:simd
		for j := range ab {
			x, y := float64(a[i+j])*scaleA, float64(b[i+j])*scaleB
			ab[j], aa[j], bb[j] = math.FMA(x, y, ab[j]), math.FMA(x, x, aa[j]), math.FMA(y, y, bb[j])
		}
	}
	both, first, second := foldAll(ab[:]), foldAll(aa[:]), foldAll(bb[:])
	for i := len(a) &^ (len(ab) - 1); i < len(a); i++ {
		x, y := float64(a[i])*scaleA, float64(b[i])*scaleB
		both, first, second = math.FMA(x, y, both), math.FMA(x, x, first), math.FMA(y, y, second)
	}
	return T(both / math.Sqrt(first*second))
}

// inversePower returns the power of two that takes a positive x into [2, 4), or a subnormal one into [2^-51, 2).
// For an exponent field e, taken as at least 1, that has the field 2047-e, and so is normal. For +Inf and NaN it is 0.
func inversePower(x float64) float64 {
	const one, all = 1 << 52, 2047 << 52
	return math.Float64frombits(all - max(math.Float64bits(x)&all, one))
}
