// Package inlined holds loops that are written with function values, iterators, the standard library's searches,
// and slices that a struct holds.
package inlined

import (
	"math"
	"slices"
)

func mapInto[S, T any](dst []T, src []S, f func(S) T) {
	for i, v := range src {
		dst[i] = f(v)
	}
}

//lanes:compile Magnitudes
func magnitudes(dst, src []float64) { mapInto(dst, src, math.Abs) }

//lanes:compile Widen T=int8,uint16
func widen[T int8 | uint16](dst []int32, src []T, k int32) {
	mapInto(dst, src, func(v T) int32 { return int32(v) * k })
}

type gain struct{ scale, offset float32 }

func (g *gain) apply(v float32) float32 { return float32(v*g.scale) + g.offset }

//lanes:compile Amplify
func amplify(x []float32, g *gain) { mapInto(x, x, g.apply) }

func clamper(lo, hi int16) func(int16) int16 {
	return func(v int16) int16 { return min(max(v, lo), hi) }
}

//lanes:compile Clamp
func clamp(x []int16, lo, hi int16) { mapInto(x, x, clamper(lo, hi)) }

//lanes:compile FirstAbove
func firstAbove(x []int32, limit int32) int {
	return slices.IndexFunc(x, func(v int32) bool { return v > limit })
}

//lanes:compile Tally
func tally(x []int32) (sum, count int32) {
	note := func(v int32) {
		sum += v
		count++
	}
	for _, v := range x {
		if v > 0 {
			note(v)
		}
	}
	return sum, count
}

//lanes:compile BothHalves
func bothHalves(x []uint32) uint32 {
	fold := func(part []uint32) (bits uint32) {
		//lanes:simd
		for _, v := range part {
			bits ^= v
		}
		return bits
	}
	return fold(x[:len(x)/2]) - fold(x[len(x)/2:])
}
