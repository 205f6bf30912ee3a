package inlined

import (
	"iter"
	"slices"
)

//lanes:compile Sum
func sum(x []int32) (total int32) {
	for v := range slices.Values(x) {
		total += v
	}
	return total
}

//lanes:compile CopyUntilZero
func copyUntilZero(dst, src []int32) int {
	//lanes:simd
	for i, v := range slices.All(src) {
		if v == 0 {
			return i
		}
		if v < 0 {
			continue
		}
		dst[i] = v
	}
	return -1
}

//lanes:compile LastZero
func lastZero(x []byte) (at int) {
	for i, v := range slices.Backward(x) {
		if v == 0 {
			at = i
			break
		}
	}
	return at
}

//lanes:compile BlockPeaks
func blockPeaks(peaks, x []int32, n int) {
	k := 0
	for block := range slices.Chunk(x, n) {
		peaks[k] = slices.Max(block)
		k++
	}
}

//lanes:compile PairSums
func pairSums(sums, x []int32) {
	k := 0
	//lanes:simd
	for pair := range slices.Chunk(x, 2) {
		sums[k] = pair[0] + pair[1]
		k++
	}
}

//lanes:compile Opaque
func opaque(pixels []byte) {
	for p := range slices.Chunk(pixels, 4) {
		p[3] = p[0] | p[1]
	}
}

func where[T any](seq iter.Seq[T], keep func(T) bool) iter.Seq[T] {
	return func(yield func(T) bool) {
		for v := range seq {
			if keep(v) && !yield(v) {
				return
			}
		}
	}
}

func mapped[S, T any](seq iter.Seq[S], f func(S) T) iter.Seq[T] {
	return func(yield func(T) bool) { seq(func(v S) bool { return yield(f(v)) }) }
}

//lanes:compile OddSquares
func oddSquares(x []int16, stop int32) (total int32) {
	odd := where(slices.Values(x), func(v int16) bool { return v&1 != 0 })
	//lanes:simd
	for v := range mapped(odd, func(v int16) int32 { return int32(v) * int32(v) }) {
		if v == stop {
			break
		}
		total += v
	}
	return total
}

type grid struct {
	cells         []uint8
	width, height int
}

func (g *grid) all(yield func(int, uint8) bool) {
	for y := range g.height {
		for _, v := range g.cells[y*g.width:][:g.width] {
			if !yield(y, v) {
				return
			}
		}
	}
}

//lanes:compile RowOf
func rowOf(cells []uint8, width int, want uint8) int {
	g := grid{cells, width, 3}
	//lanes:simd
	for y, v := range g.all {
		if v == want {
			return y
		}
	}
	return -1
}

//lanes:compile Audited
func audited(x []int32) (total int32, seen int) {
	counted := func(yield func(int32) bool) {
		for _, v := range x {
			if !yield(v) {
				break
			}
			seen++
		}
		seen = -seen
	}
	//lanes:simd
	for v := range counted {
		if v == 0 {
			break
		}
		total += v
	}
	return total, seen
}

//lanes:compile Deaf
func deaf(x []int32) {
	all := func(yield func(int) bool) {
		for i := range x {
			yield(i)
		}
	}
	for i := range all {
		if x[i] == 0 {
			break
		}
		x[i]--
	}
}
