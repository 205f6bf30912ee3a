package main

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/lanes/lanes/internal/isatest"
	"github.com/lanes/lanes/simd"
)

// Each twin gets the same input as its source here, so rounding has no chance to grow as it does through a model.

func noise(n int, seed uint32) []float32 {
	x := make([]float32, n)
	randomize(x, seed, 0, 1)
	return x
}

// result returns the n values that fill leaves.
func result[T any](n int, fill func(out []T)) []T {
	out := make([]T, n)
	fill(out)
	return out
}

func TestConversionsAndProducts(t *testing.T) {
	const rows, blocks = 203, 7
	const cols = blocks * blockSize
	w, x := noise(rows*cols, 1), noise(cols, 2)
	clear(w[:blockSize])
	w16 := result(len(w), func(out []simd.BFloat16) { toBF16(out, w) })
	w8, x8 := result(rows*blocks, func(out []block8) { toQ8(out, w) }), result(blocks, func(out []block8) { toQ8(out, x) })
	w4 := result(rows*blocks, func(out []block4) { toQ4(out, w) })
	isatest.Each(t, func(t *testing.T) {
		assert.Equal(t, w[cols:], result(len(w), func(out []float32) { Randomize(out, 1, 0, 1) })[cols:])
		assert.Equal(t, w16, result(len(w16), func(out []simd.BFloat16) { ToBF16(out, w) }))
		assert.Equal(t, w8, result(len(w8), func(out []block8) { ToQ8(out, w) }))
		assert.Equal(t, w4, result(len(w4), func(out []block4) { ToQ4(out, w) }))
		near(t, rows, func(out []float32) { matVecF32(out, w, x) }, func(out []float32) { MatVecF32(out, w, x) })
		near(t, rows, func(out []float32) { matVecBF16(out, w16, x) }, func(out []float32) { MatVecBF16(out, w16, x) })
		near(t, rows, func(out []float32) { matVecQ8(out, w8, x8) }, func(out []float32) { MatVecQ8(out, w8, x8) })
		near(t, rows, func(out []float32) { matVecQ4(out, w4, x8) }, func(out []float32) { MatVecQ4(out, w4, x8) })
	})
}

func near(t *testing.T, n int, source, twin func(out []float32)) {
	t.Helper()
	assert.Less(t, distance(result(n, twin), result(n, source)), 1e-5)
}

func TestLayers(t *testing.T) {
	const heads, kvHeads, size, positions = 6, 2, 20, 37
	const n = heads * size
	x, y, z := noise(n, 1), noise(n, 2), noise(n, 3)
	keys, values, scores := noise(positions*kvHeads*size, 4), noise(positions*kvHeads*size, 5), make([]float32, heads*positions)
	table, array := result(n, func(out []simd.BFloat16) { toBF16(out, x) }), noise(2*streams*stretch, 6)
	isatest.Each(t, func(t *testing.T) {
		near(t, size, func(out []float32) { embed(out, table, 3) }, func(out []float32) { Embed(out, table, 3) })
		near(t, n, func(out []float32) { addAndNormalize(out, slices.Clone(x), y, z[:n/2]) }, func(out []float32) { AddAndNormalize(out, slices.Clone(x), y, z[:n/2]) })
		near(t, n, func(out []float32) { rotate(out[:copy(out, x)], y[:size/2], z[:size/2]) }, func(out []float32) { Rotate(out[:copy(out, x)], y[:size/2], z[:size/2]) })
		near(t, 4*n, func(out []float32) { remember(out, out[2*n:], x, y, 1) }, func(out []float32) { Remember(out, out[2*n:], x, y, 1) })
		near(t, n, func(out []float32) { attend(out, scores, x, keys, values, heads, kvHeads, positions) },
			func(out []float32) { Attend(out, scores, x, keys, values, heads, kvHeads, positions) })
		near(t, n, func(out []float32) { swiGLU(out, x, y) }, func(out []float32) { SwiGLU(out, x, y) })
		near(t, 2, func(out []float32) { readAll(out, array) }, func(out []float32) { ReadAll(out, array) })
		assert.Equal(t, likeliest(array), Likeliest(array))
	})
}
