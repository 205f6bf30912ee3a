package device

import (
	"context"
	"math"
	rand "math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/esimd"
	"github.com/lanes/lanes/esimd/cuda"
	"github.com/lanes/lanes/internal/gputest"
)

func ramp[T esimd.Number](n int) []T {
	s := make([]T, n)
	for i := range s {
		s[i] = T(i)
	}
	return s
}

func bufferOf[T any](t *testing.T, q *esimd.Queue, s []T) *esimd.Buffer[T] {
	b, err := esimd.NewBuffer[T](q, len(s))
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, b.Close()) })
	require.NoError(t, b.Write(t.Context(), s))
	return b
}

func contents[T any](t *testing.T, b *esimd.Buffer[T]) []T {
	s := make([]T, b.Len())
	require.NoError(t, b.Read(t.Context(), s))
	return s
}

// asSource returns what kernel leaves in a copy of out.
func asSource[T any](t *testing.T, r esimd.Range, out []T, kernel func(esimd.Item, []T)) []T {
	out = slices.Clone(out)
	require.NoError(t, esimd.Default().ParallelFor(t.Context(), r, func(it esimd.Item) { kernel(it, out) }))
	return out
}

func TestAxpy(t *testing.T) {
	gputest.OnEach(t, func(t *testing.T, q *esimd.Queue) {
		const n = 2_500_001 // several stages of a copy
		x, y, want := ramp[int64](n), ramp[int64](n), ramp[int64](n)
		for i := range want {
			want[i] *= 4
		}
		require.NoError(t, Axpy(t.Context(), q, esimd.Over(n), 3, x, y))
		assert.True(t, slices.Equal(want, y))

		all := bufferOf(t, q, ramp[float32](7))
		require.NoError(t, AxpyOn(t.Context(), q, esimd.Over(3), 10, all.Slice(1, 4), all.Slice(4, 7)))
		assert.Equal(t, []float32{0, 1, 2, 3, 14, 25, 36}, contents(t, all))
		assert.NoError(t, Axpy[int64](t.Context(), q, esimd.Over(0), 1, nil, nil))
	})
	t.Run("without code for the GPU", func(t *testing.T) {
		q := gputest.Queue(t)
		assert.ErrorIs(t, Axpy(t.Context(), q, esimd.Over(1), 1, []int8{1}, []int8{1}), esimd.ErrUnsupported)
		assert.ErrorIs(t, q.ParallelFor(t.Context(), esimd.Over(1), func(esimd.Item) {}), esimd.ErrUnsupported)
	})
}

func TestCount(t *testing.T) {
	gputest.OnEach(t, func(t *testing.T, q *esimd.Queue) {
		const n, launches = 1000, 600 // in all, more than can be under way
		var all sync.WaitGroup
		for range 4 {
			b, host := bufferOf(t, q, make([]int32, n)), make([]int32, n)
			all.Go(func() {
				for i := range launches {
					assert.NoError(t, CountOn(t.Context(), q, esimd.Over(n).Tile(64), b))
					if runtime.Gosched(); i >= launches-20 {
						assert.NoError(t, Count(t.Context(), q, esimd.Over(n), host))
					}
				}
				assert.Equal(t, slices.Repeat([]int32{launches}, n), contents(t, b))
				assert.Equal(t, slices.Repeat([]int32{20}, n), host)
			})
		}
		all.Wait()

		b := bufferOf(t, q, make([]int32, 4))
		err := CountOn(t.Context(), q, esimd.Over(4), b.Slice(0, 3))
		if err == nil {
			// Another launch in between neither takes the error nor suffers from it.
			require.NoError(t, Count(t.Context(), q, esimd.Over(1), make([]int32, 1)))
			err = q.Wait(t.Context())
		}
		assert.EqualError(t, err, "esimd: work-item {3 0 0} of Count panicked: runtime error: index out of range [3] with length 3")
		assert.NoError(t, q.Wait(t.Context()))

		other := esimd.NewQueue()
		assert.ErrorContains(t, CountOn(t.Context(), q, esimd.Over(1), bufferOf(t, other, []int32{0})), "another queue")
		assert.ErrorContains(t, CountOn(t.Context(), other, esimd.Over(1), b), "another queue")
		assert.ErrorContains(t, CountOn(t.Context(), q, esimd.Over(1), nil), "nil")
		view := b.Slice(1, 2)
		require.NoError(t, b.Close())
		assert.ErrorIs(t, CountOn(t.Context(), q, esimd.Over(1), b), esimd.ErrClosed)
		assert.ErrorIs(t, CountOn(t.Context(), q, esimd.Over(1), view), esimd.ErrClosed)
	})
	t.Run("closed queue", func(t *testing.T) {
		gputest.Queue(t)
		q, err := cuda.NewQueue(0)
		require.NoError(t, err)
		b := bufferOf(t, q, []int32{0})
		require.NoError(t, CountOn(t.Context(), q, esimd.Over(2), b))
		assert.ErrorContains(t, q.Close(), "index out of range")
		assert.NoError(t, q.Close())
		assert.ErrorIs(t, CountOn(t.Context(), q, esimd.Over(1), b), esimd.ErrClosed)
		assert.ErrorIs(t, b.Read(t.Context(), []int32{0}), esimd.ErrClosed)
	})
}

func TestShift(t *testing.T) {
	gputest.OnEach(t, func(t *testing.T, q *esimd.Queue) {
		to := bufferOf(t, q, make([]int32, 2))
		require.NoError(t, ShiftOn(t.Context(), q, esimd.Over(2), numbers{10, 20}, to, bufferOf(t, q, []int32{1, 2})))
		assert.Equal(t, []int32{11, 22}, contents(t, to))
	})
}

func TestSpread(t *testing.T) {
	gputest.OnEach(t, func(t *testing.T, q *esimd.Queue) {
		out := bufferOf(t, q, make([]int32, 2))
		require.NoError(t, numbers{1, 2, 3}.SpreadOn(t.Context(), q, esimd.Over(2), out))
		assert.Equal(t, []int32{3, 3}, contents(t, out))
	})
}

func TestOverlap(t *testing.T) {
	gputest.OnEach(t, func(t *testing.T, q *esimd.Queue) {
		data := slices.Repeat([]int16{-1}, 9)
		require.NoError(t, Overlap(t.Context(), q, esimd.Over(2), data[1:7], data[2:]))
		assert.Equal(t, []int16{-1, -1, 0, 1, -1, -1, 4, 5, -1}, data)
	})
}

func TestEverything(t *testing.T) {
	gputest.OnEach(t, func(t *testing.T, q *esimd.Queue) {
		s, r := settings{0.5, [3]int8{-1, 0, 1}, true}, esimd.Over(4).With(bias.Set(-300))
		weights[3], visits = 1000, 0
		out, sums := make(numbers, 4), totals{items: 10}
		require.NoError(t, s.Everything(t.Context(), q, r, "dddd", out, &sums, nil, 1, 2))
		assert.Equal(t, numbers{250, 248, 248, -751}, out)

		b := bufferOf(t, q, make([]int32, 4))
		require.NoError(t, s.EverythingOn(t.Context(), q, r, "dddd", b, &sums, nil, bufferOf(t, q, []uint8{1, 2})))
		assert.Equal(t, totals{-10, 18}, sums)
		assert.EqualValues(t, 8, visits)
		assert.EqualValues(t, out, contents(t, b))
	})
}

func TestFail(t *testing.T) {
	gputest.OnEach(t, func(t *testing.T, q *esimd.Queue) {
		const width = 4100 // enough for code that is compiled for the tile
		r, data := esimd.Over(width, 9).Tile(16, 4), make([]int, 5)
		for _, id := range []esimd.Dim3{{}, {X: 16, Y: 4}, {X: 5, Y: 3}, {X: width - 1, Y: 8}} {
			for at, message := range map[int]string{5: "index out of range [5] with length 5", 3: "integer divide by zero", -7: "seven"} {
				index := make([]int, width*9)
				index[id.Y*width+id.X] = at
				var failure *esimd.KernelError
				require.ErrorAs(t, Fail(t.Context(), q, r, index, data), &failure)
				assert.Equal(t, id, failure.GlobalID)
				assert.ErrorContains(t, failure, message)
				_, isRuntime := failure.Value.(runtime.Error)
				assert.Equal(t, at != -7, isRuntime)
			}
		}
		assert.NoError(t, Fail(t.Context(), q, r, make([]int, width*9), data))
		assert.ErrorIs(t, Fail(t.Context(), q, esimd.Over(1), nil, nil), esimd.ErrInvalidRange)
	})
}

func TestSpin(t *testing.T) {
	gputest.OnEach(t, func(t *testing.T, q *esimd.Queue) {
		r, out := esimd.Over(1), []uint64{0}
		require.NoError(t, Spin(t.Context(), q, r, 10_000, out))
		assert.Equal(t, asSource(t, r, out, func(it esimd.Item, out []uint64) { spin(it, 10_000, out) }), out)
		for range 3 { // The first may end while its code is compiled.
			ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
			assert.ErrorIs(t, Spin(ctx, q, esimd.Over(1_000_001), math.MaxInt, out), context.DeadlineExceeded)
			cancel()
		}
		assert.NoError(t, Spin(t.Context(), q, r, 10_000, out))
	})
}

func TestExtremes(t *testing.T) {
	q := gputest.Queue(t)
	for _, c := range []struct{ items, tile [3]int }{
		{[3]int{3, 140_001, 2}, [3]int{2, 2, 1}},
		{[3]int{1, 3, 9_000_000}, [3]int{1, 2, 130}},
		{[3]int{5<<30 + 3, 1, 1}, [3]int{1000, 1, 1}},
		{[3]int{1<<31 + 5, 1, 1}, [3]int{1, 1, 1}},
	} {
		want, got, total := []int{0, 0}, []int{0, 0}, c.items[0]*c.items[1]*c.items[2]
		add := func(i int) {
			groups, size := 1, 1
			for d, items := range c.items {
				id, tile := i%items, c.tile[d]
				want[0] += id
				want[1] += id/tile*groups + id%tile*size
				i, groups, size = i/items, groups*((items+tile-1)/tile), size*min(tile, items-id/tile*tile)
			}
		}
		for i := 0; i < total-1; i += 1_000_003 {
			add(i)
		}
		add(total - 1)
		require.NoError(t, Extremes(t.Context(), q, esimd.Over(c.items[:]...).Tile(c.tile[:]...), got))
		assert.Equal(t, want, got, c)
	}
}

func TestSegment(t *testing.T) {
	gputest.OnEach(t, func(t *testing.T, q *esimd.Queue) {
		const n = 6001 // over 48 KiB in all
		out := make([]int64, 20_000)
		r := esimd.Over(len(out)).Tile(33)
		require.NoError(t, Segment(t.Context(), q, r.WithLocal(8+8*n), n, out))
		assert.Equal(t, slices.Repeat([]int64{1}, len(out)), out)
		assert.ErrorContains(t, Segment(t.Context(), q, r.WithLocal(8*n), n, out), "no room for")
	})
	t.Run("too much", func(t *testing.T) {
		err := Segment(t.Context(), gputest.Queue(t), esimd.Over(1).Tile(1).WithLocal(1<<20), 1, []int64{0})
		assert.ErrorIs(t, err, esimd.ErrInvalidRange)
		assert.ErrorContains(t, err, "local memory")
	})
}

func TestArenas(t *testing.T) {
	gputest.OnEach(t, func(t *testing.T, q *esimd.Queue) {
		const n = 5
		r, out := esimd.Over(301, 500), make([]int, 301*500) // more arenas than one grid has
		require.NoError(t, Arenas(t.Context(), q, r, n, out))
		assert.True(t, slices.Equal(asSource(t, r, out, func(it esimd.Item, out []int) { arenas(it, n, out) }), out))
		assert.ErrorContains(t, Arenas(t.Context(), q, r.WithPrivate(39), n, out), "no room for 40 more bytes")
	})
}

func TestCrowded(t *testing.T) {
	gputest.OnEach(t, func(t *testing.T, q *esimd.Queue) {
		for tile, n := range map[int]int{32: 1024, 700: 1024, 1024: 1024, 1000: 40_000} {
			r, data := esimd.Over(n).Tile(tile), ramp[uint32](n*96 + 1)[n/40_000:]
			want := asSource(t, r, data, crowded)
			require.NoError(t, Crowded(t.Context(), q, r, data))
			assert.True(t, slices.Equal(want, data), tile)
		}
	})
}

func TestUnaligned(t *testing.T) {
	gputest.OnEach(t, func(t *testing.T, q *esimd.Queue) {
		r, bytes, out := esimd.Over(40), ramp[byte](64)[3:], make([]uint64, 40)
		require.NoError(t, Unaligned(t.Context(), q, r, bytes, out))
		assert.Equal(t, asSource(t, r, out, func(it esimd.Item, out []uint64) { unaligned(it, bytes, out) }), out)
	})
}

func TestElementary(t *testing.T) {
	gputest.OnEach(t, func(t *testing.T, q *esimd.Queue) {
		sameBits(t, q, Elementary[float32], elementary[float32])
		sameBits(t, q, Elementary[float64], elementary[float64])
	})
}

func sameBits[T float32 | float64](t *testing.T, q *esimd.Queue,
	twin func(context.Context, *esimd.Queue, esimd.Range, []T, [][11]T) error, source func(esimd.Item, []T, [][11]T),
) {
	in, random := []T{0, 1, 1e-40, 1e30, T(math.Inf(1)), T(math.Inf(-1)), T(math.NaN()), -T(math.NaN())}, rand.New(rand.NewPCG(1, 1))
	for range 3000 {
		in = append(in, T(math.Ldexp(random.NormFloat64(), random.IntN(40)-25)))
	}
	r, out := esimd.Over(len(in)), make([][11]T, len(in))
	require.NoError(t, twin(t.Context(), q, r, in, out))
	for i, row := range asSource(t, r, out, func(it esimd.Item, out [][11]T) { source(it, in, out) }) {
		for j, want := range row {
			if got := out[i][j]; math.Float64bits(float64(got)) != math.Float64bits(float64(want)) && (got == got || want == want) {
				t.Fatalf("function %d of %v is %v, want %v", j, in[i], got, want)
			}
		}
	}
}
