package esimd_test

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/bench/kernels"
	"github.com/lanes/lanes/esimd"
)

// requireCompiledWorks is requireWorks for a generated launcher, with one group and many.
func requireCompiledWorks(ctx context.Context, t *testing.T, q *esimd.Queue) {
	t.Helper()
	for _, groups := range []int{1, 4} {
		n := groups * kernels.GroupSize
		out, ones := make([]int32, n), slices.Repeat([]int32{1}, n)
		require.NoError(t, kernels.Scan(ctx, q, esimd.Over(n).Tile(kernels.GroupSize), out, ones))
		for i, sum := range out {
			if want := int32(i%kernels.GroupSize + 1); sum != want {
				t.Fatalf("sum %d is %d, want %d", i, sum, want)
			}
		}
	}
}

func requireAllWork(t *testing.T, q *esimd.Queue) {
	t.Helper()
	requireCompiledWorks(context.Background(), t, q)
	requireCompiledWorks(t.Context(), t, q)
	requireWorks(t, q)
}

// inBubbles runs body on a queue of the bubble's own, on one from outside, and on the default one.
func inBubbles(t *testing.T, body func(*testing.T, *esimd.Queue)) {
	synctest.Test(t, func(t *testing.T) { body(t, newQueue(t, esimd.Workers(3))) })
	for _, q := range []*esimd.Queue{newQueue(t, esimd.Workers(3)), esimd.Default()} {
		synctest.Test(t, func(t *testing.T) { body(t, q) })
		requireWorks(t, q)
	}
}

func TestLaunchInSynctest(t *testing.T) {
	inBubbles(t, func(t *testing.T, q *esimd.Queue) {
		start := time.Now()
		requireAllWork(t, q)
		time.Sleep(time.Second)
		assert.Equal(t, time.Second, time.Since(start))
		time.Sleep(100 * 365 * 24 * time.Hour) // past the real date
		requireWorks(t, q)
	})
}

func TestQueueOutlivesItsBubble(t *testing.T) {
	var q *esimd.Queue
	synctest.Test(t, func(t *testing.T) {
		q = esimd.NewQueue(esimd.Workers(3))
		requireAllWork(t, q)
	})
	requireAllWork(t, q)
	synctest.Test(t, func(t *testing.T) {
		requireAllWork(t, q)
		assert.NoError(t, q.Close())
	})
}

func TestParallelBubblesShareAQueue(t *testing.T) {
	q := newQueue(t, esimd.Workers(3))
	for i := range 3 {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			t.Parallel()
			for range 2 {
				synctest.Test(t, func(t *testing.T) { requireAllWork(t, q) })
				requireAllWork(t, q)
			}
		})
	}
}

func TestItemsRunInTheBubble(t *testing.T) {
	inBubbles(t, func(t *testing.T, q *esimd.Queue) {
		start, woke := time.Now(), make(chan time.Duration, 6)
		require.NoError(t, q.ParallelFor(t.Context(), esimd.Over(cap(woke)).Tile(2), func(it esimd.Item) {
			it.Barrier()
			time.Sleep(time.Until(start.Add(10 * 365 * 24 * time.Hour)))
			sum, err := sumOfIDs(q)
			assert.NoError(t, err)
			assert.Equal(t, 4950, sum)
			woke <- time.Since(start)
		}))
		for range cap(woke) {
			assert.Equal(t, 10*365*24*time.Hour, <-woke)
		}
	})
}

func TestAllWorkersJoinInABubble(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q, start := newQueue(t, esimd.Workers(5)), time.Now()
		require.NoError(t, q.ParallelFor(t.Context(), esimd.Over(5), func(esimd.Item) { time.Sleep(time.Second) }))
		assert.Equal(t, time.Second, time.Since(start))
	})
}

func TestFailuresInABubble(t *testing.T) {
	inBubbles(t, func(t *testing.T, q *esimd.Queue) {
		r := esimd.Grid(4).Tile(3)
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		assert.ErrorIs(t, q.ParallelFor(ctx, r, func(it esimd.Item) {
			for {
				time.Sleep(time.Second)
				it.Barrier()
			}
		}), context.DeadlineExceeded)

		var failure *esimd.KernelError
		assert.ErrorAs(t, q.ParallelFor(t.Context(), r, func(it esimd.Item) {
			it.Barrier()
			runtime.Goexit()
		}), &failure)
		assert.ErrorAs(t, kernels.Scan(t.Context(), q, esimd.Grid(4).Tile(kernels.GroupSize), nil, nil), &failure)
	})
}

func TestCloseInABubbleWaitsForASleepingItem(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q, start := esimd.NewQueue(), time.Now()
		var launcher sync.WaitGroup
		launcher.Go(func() {
			assert.NoError(t, q.ParallelFor(t.Context(), esimd.Over(1), func(esimd.Item) { time.Sleep(time.Hour) }))
		})
		synctest.Wait()
		assert.NoError(t, q.Close())
		assert.WithinRange(t, time.Now(), start.Add(time.Hour), start.Add(time.Hour+time.Second))
		launcher.Wait()
	})
}
