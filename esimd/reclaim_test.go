package esimd_test

import (
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/esimd"
)

func TestGoroutinesOfABurstAreGivenBack(t *testing.T) {
	const workers, launches, items = 3, 20, 64
	idle, busy := newQueue(t, esimd.Workers(workers)), newQueue(t, esimd.Workers(workers))
	before := runtime.NumGoroutine()
	for _, q := range []*esimd.Queue{idle, busy} {
		var all, launchers sync.WaitGroup
		all.Add(launches)
		for range launches {
			launchers.Go(func() {
				assert.NoError(t, q.ParallelFor(t.Context(), esimd.Grid(workers).Tile(items), func(it esimd.Item) {
					it.Barrier()
					if it.GlobalID().X == 0 {
						all.Done()
						all.Wait()
					}
				}))
			})
		}
		launchers.Wait()
	}
	// Each queue keeps a goroutine for each worker, and the busy one also those of its small groups.
	kept := before + 2*workers + 2*workers
	for tries := 0; runtime.NumGoroutine() > kept && tries < 10_000; tries++ {
		require.NoError(t, busy.ParallelFor(t.Context(), esimd.Grid(workers).Tile(2), esimd.Item.Barrier))
		time.Sleep(time.Millisecond)
	}
	assert.LessOrEqual(t, runtime.NumGoroutine(), kept)
	requireWorks(t, idle)
	requireWorks(t, busy)
}
