package asm

import (
	"github.com/lanes/lanes/internal/number"
	"github.com/lanes/lanes/internal/smallfloat"
	"github.com/lanes/lanes/simd/vmath"
)

// Sums of floats have one order on every ISA, which the package comment gives. The counts are in bytes,
// so that both float types fill the same registers.
const (
	wideBytes   = 256
	narrowBytes = 32
)

// term is what a sum adds for each pair of elements. It is a constant, and not a type with a method,
// because whatever is passed to a method of a type parameter escapes.
type term uint8

const (
	elements term = iota
	products
	squaredGaps
	float16Products
	bfloat16Products
)

// accumulateFloats is accumulate for a T that is known to be a float.
func accumulateFloats[T Number](of term, a, b []T) T {
	if number.SizeOf[T]() == 4 {
		return T(accumulate[float32](of, a, b))
	}
	return T(accumulate[float64](of, a, b))
}

// accumulate returns the sum of the terms of a and b, which are equally long.
func accumulate[T Float, E Number](of term, a, b []E) T {
	var sums [narrowBytes / 4]T // apart from the wide ones, whose registers would have to be blended into
	wide, narrow := wideBytes/number.SizeOf[T](), narrowBytes/number.SizeOf[T]()
	if len(a) >= wide {
		var wides [wideBytes / 4]T
		for i := 0; i+wide <= len(a); i += wide {
			addTerms(of, wides[:wide], a, b, i)
		}
		fold(wides[:wide/2], wides[:])
		foldTwice(sums[:narrow], wides[:])
	}
	for i := len(a) &^ (wide - 1); i+narrow <= len(a); i += narrow {
		addTerms(of, sums[:narrow], a, b, i)
	}
	total := [1]T{foldAll(sums[:narrow])}
	for i := len(a) &^ (narrow - 1); i < len(a); i++ {
		addTerms(of, total[:], a, b, i)
	}
	return total[0]
}

// addTerms adds to each sums[j] the term of a[i+j] and b[i+j].
func addTerms[T Float, E Number](of term, sums []T, a, b []E, i int) {
	switch of {
	case elements:
		//lanes:simd
		for j := range sums {
			sums[j] += T(a[i+j])
		}
	case products:
		//lanes:simd
		for j := range sums {
			sums[j] = vmath.FMA(T(a[i+j]), T(b[i+j]), sums[j])
		}
	case squaredGaps:
		//lanes:simd
		for j := range sums {
			gap := T(a[i+j] - b[i+j])
			sums[j] = vmath.FMA(gap, gap, sums[j])
		}
	case float16Products:
		//lanes:simd
		for j := range sums {
			sums[j] = vmath.FMA(T(smallfloat.Float16ToFloat32(uint16(a[i+j]))), T(smallfloat.Float16ToFloat32(uint16(b[i+j]))), sums[j])
		}
	case bfloat16Products:
		//lanes:simd
		for j := range sums {
			sums[j] = vmath.FMA(T(smallfloat.BFloat16ToFloat32(uint16(a[i+j]))), T(smallfloat.BFloat16ToFloat32(uint16(b[i+j]))), sums[j])
		}
	}
}

// fold sets to, which may be the start of from, to the sum of the first two blocks of its size in from.
func fold[T Number](to, from []T) {
	//lanes:simd
	for j := range to {
		to[j] = from[j] + from[len(to)+j]
	}
}

// foldTwice is fold for four blocks. It changes from.
func foldTwice[T Number](to, from []T) {
	fold(from[:2*len(to)], from)
	fold(to, from)
}

// foldAll returns the total of up to 8 sums.
func foldAll[T Number](sums []T) T {
	fold(sums[:len(sums)/2], sums)
	fold(sums[:len(sums)/4], sums)
	fold(sums[:len(sums)/8], sums)
	return sums[0]
}
