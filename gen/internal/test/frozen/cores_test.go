package frozen

import (
	"errors"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/esimd"
	"github.com/lanes/lanes/gen/internal/test/frozen/testdata/cores"
	"github.com/lanes/lanes/internal/gputest"
	"github.com/lanes/lanes/internal/isatest"
	"github.com/lanes/lanes/simd"
)

func TestResultsWithFeatures(t *testing.T) {
	isatest.Each(t, func(t *testing.T) {
		words, bytes := cores.Polynomials(simd.Of[simd.U64x4](3, 9, 1<<32, 9), simd.Splat[simd.U8x32](0x10))
		assert.Equal(t, simd.Of[simd.U64x4](5, 0, 0, 1), words)
		assert.Equal(t, simd.Splat[simd.U8x32](0x1b), bytes)

		mixed, squares := cores.Dots(simd.Splat[simd.U8x16](200), simd.Splat[simd.I8x16](-3))
		assert.Equal(t, [2]simd.I32x4{simd.Splat[simd.I32x4](-2400), simd.Splat[simd.I32x4](36)}, [2]simd.I32x4{mixed, squares})
		three := simd.BFloat16FromBits(0x4040)
		assert.Equal(t, simd.Splat[simd.F32x4](18), cores.Halves(simd.Splat[simd.Vec[simd.BFloat16, [8]simd.BFloat16]](three)))

		counts, kept := cores.Bits(simd.Of[simd.U64x4](0, 7, 1<<63, 255), simd.Iota[simd.U8x16](0, 1))
		assert.Equal(t, simd.Of[simd.U64x4](0, 3, 1, 8), counts)
		assert.Equal(t, []uint8{3, 4}, []uint8{kept.Lane(0), kept.Lane(1)})

		picked, twice := cores.Pick([]int32{5, 6, 7}, simd.Of[simd.I32x4](2, 0, 1, 1), simd.Iota[simd.U8x32](31, 255))
		assert.Equal(t, simd.Of[simd.I32x4](7, 5, 6, 6), picked)
		assert.Equal(t, simd.Iota[simd.U8x32](0, 1), twice)
	})
}

func TestResultsOfParallelLoops(t *testing.T) {
	const n = 1 << 17 // enough to be spread, and to yield
	input := func() []int32 { return slices.Repeat([]int32{0, 1, 2, 2}, n) }
	isatest.Each(t, func(t *testing.T) {
		counts := make([]int32, 3)
		assert.EqualValues(t, 5*n+1, cores.Census(counts, input()))
		assert.Equal(t, []int32{n - 1, n + 1, 2 * n}, counts)
		assert.Equal(t, [2]int32{3 * n, n}, cores.Parities(input()))
		assert.PanicsWithError(t, "runtime error: index out of range [2] with length 2", func() { cores.Census(counts[:2], input()) })
	})
	gputest.OnEach(t, func(t *testing.T, q *esimd.Queue) {
		ctx, got := t.Context(), make([]int32, 3)
		x, xErr := esimd.NewBuffer[int32](q, 4*n)
		counts, countsErr := esimd.NewBuffer[int32](q, 3)
		require.NoError(t, errors.Join(xErr, countsErr))
		require.NoError(t, x.Write(ctx, input()))
		total, censusErr := cores.CensusOn(ctx, q, counts, x)
		parities, paritiesErr := cores.ParitiesOn(ctx, q, x)
		require.NoError(t, errors.Join(censusErr, paritiesErr, counts.Read(ctx, got), x.Close(), counts.Close()))
		assert.EqualValues(t, 5*n+1, total)
		assert.Equal(t, []int32{n - 1, n + 1, 2 * n}, got)
		assert.Equal(t, [2]int32{3*n - 1, n + 1}, parities)
	})
}
