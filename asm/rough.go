package asm

import (
	"github.com/lanes/lanes/internal/number"
	"github.com/lanes/lanes/simd/vmath"
)

// quickExtreme is roughExtreme where comparing and keeping a float is one instruction, and Go's min is three.
func quickExtreme[T Number](x []T, greatest bool) (m T, sure bool) {
	if number.IsFloat[T]() && onX86() && len(x) >= narrowBytes/number.SizeOf[T]() {
		if greatest {
			m, sure = roughExtreme(x, true)
		} else {
			m, sure = roughExtreme(x, false)
		}
	}
	return m, sure
}

// roughExtreme finds the extreme of at least narrowBytes of floats, but for NaNs and the sign of a zero.
// It is not sure if an element is NaN, and seldom otherwise. A running extreme holds a NaN for one step,
// and in that step one multiply-add takes two registers of them into a sum.
func roughExtreme[T Number](x []T, greatest bool) (m T, sure bool) {
	wide, narrow := wideBytes/number.SizeOf[T](), narrowBytes/number.SizeOf[T]()
	var best, sums [narrowBytes / 4]T
	if half := wide / 2; len(x) >= wide {
		var wideBest, wideSums [wideBytes / 4]T
		//lanes:simd
		for j := range half {
			wideBest[j], wideBest[half+j] = x[j], x[half+j]
			wideSums[j] = x[j] + x[half+j] // their product could be subnormal, and slow
		}
		for i := wide; i+wide <= len(x); i += wide {
			keep(wideBest[:wide], wideBest[:], x, i, greatest)
			//lanes:simd
			for j := range half {
				wideSums[j] = fused(wideBest[j], wideBest[half+j], wideSums[j])
			}
		}
		foldBest(wideBest[:half], wideBest[:], greatest)
		foldBest(wideBest[:half/2], wideBest[:], greatest)
		foldBest(best[:narrow], wideBest[:], greatest)
		foldTwice(sums[:narrow], wideSums[:])
		if len(x)&(wide-1) != 0 {
			keepRest(best[:narrow], sums[:], x, len(x)&^(wide-1), greatest)
		}
	} else {
		//lanes:simd
		for j := range narrow {
			best[j], sums[j] = x[j], x[j]
		}
		keepRest(best[:narrow], sums[:], x, narrow, greatest)
	}
	m = bestOf(best[:narrow], greatest)
	suspect := false
	//lanes:simd
	for _, sum := range sums[:narrow] {
		suspect = suspect || sum != sum
	}
	return m, !suspect
}

// fused is [vmath.FMA] for a T that is known to be a float.
func fused[T Number](x, y, z T) T {
	if number.SizeOf[T]() == 4 {
		return T(vmath.FMA(float32(x), float32(y), float32(z)))
	}
	return T(vmath.FMA(float64(x), float64(y), float64(z)))
}

// keep sets to[j] to best[j] if that is better than x[i+j], and else to x[i+j]. So a NaN on either side gives x[i+j].
func keep[T Number](to, best, x []T, i int, greatest bool) {
	//lanes:simd
	for j := range to {
		if m, v := best[j], x[i+j]; greatest && m > v || !greatest && m < v {
			to[j] = m
		} else {
			to[j] = v
		}
	}
}

func foldBest[T Number](to, from []T, greatest bool) { keep(to, from, from, len(to), greatest) }

// bestOf returns the extreme of up to 8 elements, which it changes.
func bestOf[T Number](x []T, greatest bool) T {
	foldBest(x[:len(x)/2], x, greatest)
	foldBest(x[:len(x)/4], x, greatest)
	foldBest(x[:len(x)/8], x, greatest)
	return x[0]
}

// keepRest takes the elements from first on. Its last block overlaps the one before, and so leaves no tail.
func keepRest[T Number](best, sums, x []T, first int, greatest bool) {
	last := len(x) - len(best)
	keepAndAdd(best, sums, x, last, greatest)
	for i := first; i < last; i += len(best) {
		keepAndAdd(best, sums, x, i, greatest)
	}
}

func keepAndAdd[T Number](best, sums, x []T, i int, greatest bool) {
	keep(best, best, x, i, greatest)
	//lanes:simd
	for j, m := range best {
		sums[j] += m
	}
}

// winningZero returns the extreme of floats, given that it is a zero: then a sign bit on the far side is that of a zero.
func winningZero[T Number](x []T, greatest bool) T {
	flip := mirror[T](greatest)
	var narrow uint32
	var wide uint64
	//lanes:simd
	for _, v := range x {
		if bits := bitsOf(v) ^ flip; number.SizeOf[T]() == 4 {
			narrow |= uint32(bits)
		} else {
			wide |= bits
		}
	}
	return fromBits[T]((wide|uint64(narrow))&signBit[T]() ^ flip)
}
