package pitfalls

import (
	"io"
	"math"
	"runtime/trace"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/esimd"
	. "github.com/lanes/lanes/gen/internal/test/difftest"
	"github.com/lanes/lanes/internal/guardpage"
	"github.com/lanes/lanes/internal/isatest"
)

func TestSequence(t *testing.T) {
	Check(t, Sequence, sequence)
	isatest.Each(t, func(t *testing.T) {
		dst := make([]int32, 9)
		Sequence(dst, 5)
		assert.Equal(t, int32(13), dst[8], "the tail computes what the body does")
	})
}

func TestAnyTrue(t *testing.T) {
	Check(t, AnyTrue, anyTrue)
	isatest.Each(t, func(t *testing.T) { assert.False(t, AnyTrue(make([]bool, 257)), "no stale upper bits") })
}

func TestSum(t *testing.T) {
	Check(t, Sum, sum)
	isatest.Each(t, func(t *testing.T) {
		ones := guardpage.Copy(t, guardpage.End, slices.Repeat([]uint8{1}, 130))
		for n := range 131 {
			assert.Equal(t, n, Sum(ones[130-n:], &ones[129]), "nothing is read past the end")
		}
	})
}

func TestAxpy(t *testing.T) {
	Check(t, Axpy, axpy)
	isatest.Each(t, func(t *testing.T) {
		for offset := range 32 {
			y := slices.Repeat([]float32{2}, 64)
			want := slices.Clone(y)
			want[offset] = 5
			Axpy(3, []float32{1}, y[offset:offset+1])
			assert.Equal(t, want, y, "no prologue overruns")
		}
	})
}

func TestNegate(t *testing.T) {
	Check(t, Negate, negate)
	isatest.Each(t, func(t *testing.T) {
		x := slices.Repeat([]float32{1}, 9)
		Negate(x, x)
		assert.Equal(t, slices.Repeat([]float32{-1}, 9), x, "no element is done twice")
	})
}

func TestKeepLeast(t *testing.T) {
	Check(t, KeepLeast, keepLeast)
	isatest.Each(t, func(t *testing.T) {
		assert.True(t, math.IsNaN(KeepLeast([]float64{math.NaN(), 2, 1})))
		assert.Equal(t, 1.0, KeepLeast([]float64{2, math.NaN(), 1}))
	})
}

const roundedOnce float32 = 1 + 0x1p-11 + 0x1p-23

func TestFusedSquare(t *testing.T) {
	Check(t, FusedSquare, fusedSquare)
	isatest.Each(t, func(t *testing.T) {
		x := slices.Repeat([]float32{1 + 0x1p-12}, 19)
		FusedSquare(x, 0x1p-60)
		assert.Equal(t, slices.Repeat([]float32{roundedOnce}, 19), x)
	})
}

func TestFusedVector(t *testing.T) {
	Check(t, FusedVector, fusedVector)
	isatest.Each(t, func(t *testing.T) { assert.Equal(t, roundedOnce, FusedVector(1+0x1p-12, 0x1p-60)) })
}

func TestHalve(t *testing.T) {
	Check(t, Halve, halve)
	isatest.Each(t, func(t *testing.T) {
		q, r := make([]int32, 19), make([]int32, 19)
		Halve(q, r, slices.Repeat([]int32{-7}, 19))
		assert.Equal(t, slices.Repeat([]int32{-3}, 19), q, "division rounds toward zero")
		assert.Equal(t, slices.Repeat([]int32{-1}, 19), r)
	})
}

func TestLeaveFirst(t *testing.T) {
	Check(t, LeaveFirst, leaveFirst)
	isatest.Each(t, func(t *testing.T) {
		assert.NotPanics(t, func() { LeaveFirst(make([]int32, 41), nil, 0) }, "nothing runs with no lane active")
	})
}

func TestCountVisits(t *testing.T) {
	Check(t, CountVisits, countVisits, Untiled(2), Tile(2, 2))
	isatest.Each(t, func(t *testing.T) {
		cells := make([]int32, 16)
		require.NoError(t, CountVisits(t.Context(), esimd.Default(), esimd.Over(3, 5).Tile(2, 2), cells))
		assert.Equal(t, append(slices.Repeat([]int32{1}, 15), 0), cells, "a ragged tile is masked")
	})
}

func TestLowHalf(t *testing.T) {
	Check(t, LowHalf, lowHalf)
	isatest.Each(t, func(t *testing.T) { assert.Equal(t, uint64(4294967295), LowHalf(nil, -1)) })
}

func TestReadNext(t *testing.T) {
	Check(t, ReadNext, readNext, Tile(4))
	isatest.Each(t, func(t *testing.T) {
		out := make([]int32, 4)
		require.NoError(t, ReadNext(t.Context(), esimd.Default(), esimd.Over(4).Tile(4), out))
		assert.Equal(t, []int32{1, 2, 3, 0}, out, "regions share local memory")
	})
}

// The tracer follows frame pointers at each yield, and the profiler needs the g register.
func TestCrowded(t *testing.T) {
	Check(t, Crowded, crowded, In(0, 2))
	require.NoError(t, trace.Start(io.Discard))
	defer trace.Stop()
	a, h, x := make([]int32, 256), make([]int32, 256), make([]int32, 256)
	Profiled(t, "TestCrowded", func() { Crowded(20000, a, x, x, x, x, x, x, h, x, x, x, x, x, x) })
}

func TestAddIfEqual(t *testing.T) {
	Check(t, AddIfEqual, addIfEqual)
	isatest.Each(t, func(t *testing.T) {
		assert.Equal(t, -1, AddIfEqual(make([]int32, 40), make([]int32, 41)))
		assert.Panics(t, func() { AddIfEqual(make([]int32, 41), make([]int32, 40)) })
	})
	// Unlike Crowded, on amd64 it makes its frame only to yield.
	require.NoError(t, trace.Start(io.Discard))
	defer trace.Stop()
	long := make([]int32, 1<<20)
	Profiled(t, "TestAddIfEqual", func() { AddIfEqual(long, long) })
}

func TestEnds(t *testing.T) {
	for which := range uint8(4) {
		Check(t, Ends, ends, Any, Is(which), UpTo(12))
	}
}

func TestBlockTotals(t *testing.T) { Check(t, BlockTotals, blockTotals) }

func TestReadThenWrite(t *testing.T) { Check(t, ReadThenWrite, readThenWrite) }
