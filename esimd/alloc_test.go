//go:build !race

package esimd_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/lanes/lanes/esimd"
	"github.com/lanes/lanes/privmem"
)

func TestSteadyStateAllocatesNothing(t *testing.T) {
	q, size, data := newQueue(t, esimd.Workers(1)), esimd.NewSpecConst(1), make([]float32, 64)
	kernel := func(it esimd.Item) {
		esimd.Local[struct{ a, b int }](it)
		tile := esimd.LocalSlice[float32](it, 64)
		privmem.Alloc[int](it.Private(), size.Get(it), 64)
		esimd.AsyncCopyIn(it.Group(), tile, data, 1).Wait()
		esimd.Shuffle(it.SubGroup(), esimd.ExclusiveScan(it.Group(), tile[0], esimd.Sum), 3)
		esimd.AtomicAdd(&data[0], 1)
		it.Barrier()
	}
	assert.Zero(t, testing.AllocsPerRun(20, func() {
		if err := q.ParallelFor(t.Context(), esimd.Over(200).Tile(64).WithLocal(256).With(size.Set(9)), kernel); err != nil {
			t.Fatal(err)
		}
	}))
}
