package frozen

import (
	"errors"
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/esimd"
	"github.com/lanes/lanes/gen/internal/test/frozen/testdata/assertions"
	"github.com/lanes/lanes/gen/internal/test/frozen/testdata/assertions/shape"
	"github.com/lanes/lanes/gen/internal/test/frozen/testdata/format1"
	"github.com/lanes/lanes/internal/gputest"
	"github.com/lanes/lanes/internal/isatest"
	"github.com/lanes/lanes/simd"
)

func panicOf(f func()) (text string) {
	defer func() { text = fmt.Sprint(recover()) }()
	f()
	return
}

func TestResultsOfTwins(t *testing.T) {
	isatest.Each(t, func(t *testing.T) {
		y := []float32{1, 2}
		format1.Axpy(3, []float32{1, 2}, y)
		assert.Equal(t, []float32{4, 8}, y)

		x := []int32{1, 2, 3, 4, 5, 6, 7, 8}
		assert.EqualValues(t, 36, format1.Square(x))
		assert.EqualValues(t, 204, format1.Sum(x))
		assert.EqualValues(t, 3, format1.Sum([]int8{1, 2}))
		assert.Equal(t, -time.Hour, format1.First([]time.Duration{-time.Hour}))
		assert.Equal(t, [2]int8{3, 4}, format1.Second([][2]int8{{1, 2}, {3, 4}}))
		assert.Equal(t, simd.Of[simd.I32x4](-6, -22, -38, -54), format1.Dot(simd.Iota[simd.I8x16](0, 1), simd.Splat[simd.I8x16](-1)))
		assert.Equal(t, simd.Of[simd.I32x4](64, 1, 9, 9), format1.Pick(x, simd.Of[simd.I32x4](7, 0, 2, 2)))
		assert.Equal(t, 2, format1.Tagged(1))
		grid := format1.Grid{Rows: [][]float32{{1, 2}, {3}}}
		assert.EqualValues(t, 1_200_000, grid.Total(100_000), "it is long enough to yield")

		for how := range 10 {
			want := panicOf(func() { format1.FailSource(how, x[:2:2], "ab", nil, 9) })
			require.NotEqual(t, "<nil>", want)
			assert.Equal(t, want, panicOf(func() { format1.Fail(how, x[:2:2], "ab", nil, 9) }))
		}
	})
}

func TestResultsThroughHiddenFields(t *testing.T) {
	isatest.Each(t, func(t *testing.T) {
		assert.PanicsWithError(t, fmt.Sprintf("runtime error: slice bounds out of range [::%d] with capacity 0", uint(math.MaxUint)),
			func() { assertions.Room(nil, nil, 0, 0, math.MaxUint) })
		assert.EqualValues(t, 21, assertions.Weigh(shape.NewBox(), simd.Splat[simd.F32x4](3)))
		out := []int32{0}
		require.NoError(t, assertions.Fill(t.Context(), esimd.Default(), esimd.Over(1), shape.NewBox(), out))
		assert.Equal(t, []int32{20}, out)
	})
}

func TestResultsOfLaunchers(t *testing.T) {
	isatest.Each(t, func(t *testing.T) {
		launch(t, esimd.Default())
		out := []int64{0}
		require.NoError(t, format1.Mix(t.Context(), esimd.Default(), esimd.Over(1), out, 2, "a", new(int32), esimd.NewSpecConst[int32](0)))
		assert.Equal(t, []int64{195}, out, "a type that was not listed runs the source")

		x := make([]int32, 96)
		require.NoError(t, format1.Warps(t.Context(), esimd.Default(), esimd.Over(96).Tile(96), x))
		assert.Equal(t, []int32{0, 1, 1, 0}, []int32{x[31], x[32], x[63], x[64]})
		assert.ErrorIs(t, format1.Warps(t.Context(), esimd.Default(), esimd.Over(96).Tile(48), x), esimd.ErrBarrierDivergence)
	})
}

func TestLaunchersOnGPU(t *testing.T) { launch(t, gputest.Queue(t)) }

func launch(t *testing.T, q *esimd.Queue) {
	ctx, r := t.Context(), esimd.Over(8).Tile(5)
	x := []int32{1, 2, 3, 4, 5, 6, 7, 8}
	require.NoError(t, format1.Reverse(ctx, q, r, x))
	assert.Equal(t, []int32{5, 4, 3, 2, 1, 8, 7, 6}, x)

	buffer, err := esimd.NewBuffer[int32](q, 8)
	require.NoError(t, err)
	require.NoError(t, errors.Join(buffer.Write(ctx, x), format1.ReverseOn(ctx, q, r, buffer), buffer.Read(ctx, x), buffer.Close()))
	assert.Equal(t, []int32{1, 2, 3, 4, 5, 6, 7, 8}, x)

	require.NoError(t, format1.Swap(ctx, q, esimd.Over(4).Tile(2).WithLocal(8), x))
	assert.Equal(t, []int32{112, 221, 334, 443}, x[:4])
	assert.ErrorContains(t, format1.Swap(ctx, q, esimd.Over(2).Tile(2).WithLocal(8).WithPrivate(2), x), "privmem")

	shift, count := esimd.NewSpecConst[int32](0), int32(0)
	require.NoError(t, format1.Mix(ctx, q, esimd.Over(2).With(shift.Set(5)), x, 2, "ab", &count, shift))
	assert.Equal(t, []int32{200, 202, 7}, []int32{x[0], x[1], count})

	r = esimd.Over(5, 7, 11).Tile(2, 3, 4).WithLocal(13)
	got, want := make([]int, 5*7*11), make([]int, 5*7*11)
	require.NoError(t, esimd.Default().ParallelFor(ctx, r, func(it esimd.Item) { format1.PlaceSource(it, want) }))
	require.NoError(t, format1.Place(ctx, q, r, got))
	assert.Equal(t, want, got)

	var failed *esimd.KernelError
	require.ErrorAs(t, format1.Place(ctx, q, r, got[:len(got)-1]), &failed)
	assert.Equal(t, esimd.Dim3{X: 4, Y: 6, Z: 10}, failed.GlobalID)
}
