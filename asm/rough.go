package asm

import (
	"math"

	"github.com/lanes/lanes/simd/vmath"
)

// hasRoughExtremes reports whether comparing and keeping a float is one instruction, where Go's min is three.
func hasRoughExtremes() bool { return Active() == AVX2 || Active() == AVX512 }

// roughExtreme finds the extreme of at least narrowBytes of floats, but for NaNs and the sign of a zero.
// Beside it comes a total that is NaN if an element is, and seldom otherwise. One multiply-add takes two
// registers into it, which is quicker than two additions.
func roughExtreme[T Number](x []T, greatest bool) (m, total T) {
	wide, narrow := wideBytes/sizeOf[T](), narrowBytes/sizeOf[T]()
	var best, sums [wideBytes / 4 / 2]T
	half, worst := wide/2, flipped(T(math.Inf(1)), mirror[T](greatest))
	//lanes:simd
	for j := range half {
		best[j], sums[j] = worst, 1 // a total near 0 could be subnormal, and slow
	}
	if len(x) >= wide {
		for i := 0; i+wide <= len(x); i += wide {
			//lanes:simd
			for j := range half {
				a, b := x[i+j], x[i+half+j]
				best[j], sums[j] = keep(keep(best[j], a, greatest), b, greatest), fused(a, b, sums[j])
			}
		}
		foldBest(best[:], sums[:], half/2, greatest)
		foldBest(best[:], sums[:], half/4, greatest)
	}
	last := len(x) - narrow // this block overlaps the one before, and leaves no tail
	keepBlock(best[:narrow], sums[:], x, last, greatest)
	for i := len(x) &^ (wide - 1); i < last; i += narrow {
		keepBlock(best[:narrow], sums[:], x, i, greatest)
	}
	foldBest(best[:], sums[:], narrow/2, greatest)
	foldBest(best[:], sums[:], narrow/4, greatest)
	foldBest(best[:], sums[:], narrow/8, greatest)
	return best[0], sums[0]
}

// fused is [vmath.FMA] for a T that is known to be a float.
func fused[T Number](x, y, z T) T {
	if sizeOf[T]() == 4 {
		return T(vmath.FMA(float32(x), float32(y), float32(z)))
	}
	return T(vmath.FMA(float64(x), float64(y), float64(z)))
}

func keep[T Number](m, v T, greatest bool) T {
	if greatest && v > m || !greatest && v < m {
		return v
	}
	return m
}

func keepBlock[T Number](best, sums, x []T, i int, greatest bool) {
	//lanes:simd
	for j := range best {
		best[j], sums[j] = keep(best[j], x[i+j], greatest), sums[j]+x[i+j]
	}
}

func foldBest[T Number](best, sums []T, n int, greatest bool) {
	fold(sums, n)
	//lanes:simd
	for j := range n {
		best[j] = keep(best[j], best[n+j], greatest)
	}
}

// winningZero returns the extreme of floats, given that it is a zero: then a sign bit on the far side is that of a zero.
func winningZero[T Number](x []T, greatest bool) T {
	flip := mirror[T](greatest)
	var narrow uint32
	var wide uint64
	//lanes:simd
	for _, v := range x {
		if bits := bitsOf(v) ^ flip; sizeOf[T]() == 4 {
			narrow |= uint32(bits)
		} else {
			wide |= bits
		}
	}
	return fromBits[T]((wide|uint64(narrow))&signBit[T]() ^ flip)
}
