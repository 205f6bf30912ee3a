package esimd_test

import (
	"fmt"
	"math"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/esimd"
)

func newQueue(t testing.TB, options ...esimd.Option) *esimd.Queue {
	q := esimd.NewQueue(options...)
	t.Cleanup(func() { assert.NoError(t, q.Close()) })
	return q
}

func run(t *testing.T, r esimd.Range, kernel func(esimd.Item)) {
	t.Helper()
	require.NoError(t, esimd.Default().ParallelFor(t.Context(), r, kernel))
}

func TestEachItemRunsOnce(t *testing.T) {
	for _, workers := range []int{1, 2, 7} {
		q := newQueue(t, esimd.Workers(workers))
		for _, size := range [][3]int{{1, 1, 1}, {3, 5, 1}, {1, 1, 77}, {5000, 1, 1}, {300, 7, 3}, {4, 0, 2}} {
			over := esimd.Over(size[:]...)
			for i, r := range []esimd.Range{over, over.Tile(2, 2), over.Tile(33, 3, 2)} {
				visits := make([]int, size[0]*size[1]*size[2])
				require.NoError(t, q.ParallelFor(t.Context(), r, func(it esimd.Item) { visits[it.GlobalLinearID()]++ }))
				assert.Equal(t, slices.Repeat([]int{1}, len(visits)), visits, "size %v, tiling %d", size, i)
			}
		}
	}
}

func TestQueriesInAnEdgeTile(t *testing.T) {
	var dims []esimd.Dim3
	var ids []int
	run(t, esimd.NDRange([]int{3, 5, 8}, []int{2, 3, 5}), func(it esimd.Item) {
		if it.GlobalID() == (esimd.Dim3{X: 7, Y: 4, Z: 1}) {
			dims = []esimd.Dim3{it.LocalID(), it.GroupID(), it.GlobalRange(), it.LocalRange(), it.GroupRange(), it.TileOrigin(), it.TileDim()}
			ids = []int{it.GlobalLinearID(), it.LocalLinearID(), it.GroupLinearID(), it.Group().Size()}
		}
	})
	assert.Equal(t, "[{2 1 1} {1 1 0} {8 5 3} {5 3 2} {2 2 2} {5 3 0} {3 2 2}]", fmt.Sprint(dims))
	assert.Equal(t, []int{79, 11, 3, 12}, ids)
}

func TestBadRangesAreRefusedBeforeAnythingRuns(t *testing.T) {
	for cause, r := range map[string]esimd.Range{
		"[4 -1 1] is negative":      esimd.Over(4, -1),
		"4 dimensions":              esimd.Over(1, 1, 1, 1),
		"at least 1":                esimd.Over(4).Tile(0),
		"more than 1024":            esimd.Over(4).Tile(32, 33),
		"has more than":             esimd.Over(4).Tile(math.MaxInt, math.MaxInt),
		"Grid counts groups":        esimd.Grid(4),
		"overflows":                 esimd.Over(math.MaxInt, 2),
		"overflows an int":          esimd.Grid(math.MaxInt / 2).Tile(4),
		"2 global sizes and 1":      esimd.NDRange([]int{4, 4}, []int{2}),
		"WithLocal needs Tile":      esimd.Over(4).WithLocal(8),
		"WithLocal(-1)":             esimd.Over(4).Tile(2).WithLocal(-1),
		"WithPrivate(-1)":           esimd.Over(4).WithPrivate(-1),
		"over the limit of 1677721": esimd.Over(4).Tile(2).WithLocal(16<<20 + 1),
		"bytes for an item":         esimd.Over(4).WithPrivate(math.MaxInt),
		"bytes for a group":         esimd.Over(4).Tile(1024).WithPrivate(1 << 20),
	} {
		err := esimd.Default().ParallelFor(t.Context(), r, func(esimd.Item) { t.Error("ran:", cause) })
		assert.ErrorIs(t, err, esimd.ErrInvalidRange, cause)
		assert.ErrorContains(t, err, cause)
	}
}

func TestGroupQueriesNeedATile(t *testing.T) {
	for i, kernel := range []func(esimd.Item){
		esimd.Item.Barrier,
		func(it esimd.Item) { it.LocalID() },
		func(it esimd.Item) { it.SubGroup() },
		func(it esimd.Item) { esimd.Local[int](it) },
	} {
		assert.ErrorIs(t, esimd.Default().ParallelFor(t.Context(), esimd.Over(9), kernel), esimd.ErrInvalidRange, i)
	}
}

func TestSpecConstLastsForOneLaunch(t *testing.T) {
	c, other := esimd.NewSpecConst[int8](-1), esimd.NewSpecConst(true)
	seen := func(r esimd.Range) int64 {
		var x atomic.Int64
		run(t, r, func(it esimd.Item) {
			if other.Get(it) {
				x.Store(int64(c.Get(it)))
			}
		})
		return x.Load()
	}
	base := esimd.Over(3)
	many := base.With(c.Set(1), c.Set(2), c.Set(3), c.Set(4), c.Set(5), c.Set(6), c.Set(7))
	a, b := many.With(c.Set(8)), many.With(other.Set(false))
	assert.Equal(t, []int64{-9, 7, 8, 0, -1}, []int64{seen(base.With(c.Set(-9))), seen(many), seen(a), seen(b), seen(base)})
}

func TestBuffer(t *testing.T) {
	ctx, q := t.Context(), newQueue(t)
	b, err := esimd.NewBuffer[int16](q, 5)
	require.NoError(t, err)
	view, src, got := b.Slice(1, 5).Slice(1, 3), []int16{7, 8}, make([]int16, b.Len())
	require.NoError(t, view.Write(ctx, src))
	src[0] = 0
	require.NoError(t, b.Read(ctx, got))
	assert.Equal(t, []int16{0, 0, 7, 8, 0}, got)
	assert.ErrorContains(t, b.Write(ctx, src), "length 2 for a buffer of length 5")
	assert.Panics(t, func() { view.Slice(0, 3) })
	require.NoError(t, b.Close())
	assert.ErrorIs(t, view.Read(ctx, src), esimd.ErrClosed)

	_, err = esimd.NewBuffer[string](q, 1)
	assert.ErrorContains(t, err, "pointers")
	for _, n := range []int{-1, math.MaxInt} {
		_, err = esimd.NewBuffer[int64](q, n)
		assert.Error(t, err)
	}
}
