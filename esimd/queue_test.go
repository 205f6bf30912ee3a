package esimd_test

import (
	"context"
	"math/bits"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/esimd"
)

// sumOfIDs is a launch with collectives whose result is 4950.
func sumOfIDs(q *esimd.Queue) (sum int, err error) {
	err = q.ParallelFor(context.Background(), esimd.Over(100).Tile(16), func(it esimd.Item) {
		if s := esimd.Reduce(it.Group(), it.GlobalID().X, esimd.Sum); it.LocalID().X == 0 {
			esimd.AtomicAdd(&sum, s)
		}
	})
	return sum, err
}

func requireWorks(t *testing.T, q *esimd.Queue) {
	t.Helper()
	sum, err := sumOfIDs(q)
	require.NoError(t, err)
	require.Equal(t, 4950, sum)
}

var sumInInit, errInInit = sumOfIDs(esimd.Default())

func TestLaunchFromInitAndLockedThread(t *testing.T) {
	require.NoError(t, errInInit)
	assert.Equal(t, 4950, sumInInit)
	requireWorks(t, esimd.Default())
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	requireWorks(t, esimd.Default())
}

func TestManyAndNestedLaunches(t *testing.T) {
	for _, procs := range []int{1, 4} {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(procs))
		q := newQueue(t, esimd.Workers(3))
		var launchers sync.WaitGroup
		for range 40 {
			launchers.Go(func() {
				assert.NoError(t, q.ParallelFor(t.Context(), esimd.Over(4).Tile(2), func(it esimd.Item) {
					it.Barrier()
					sum, err := sumOfIDs(q)
					assert.NoError(t, err)
					assert.Equal(t, 4950, sum)
				}))
			})
		}
		launchers.Wait()
	}
}

func TestParkedWorkersAllJoin(t *testing.T) {
	q := newQueue(t, esimd.Workers(5))
	for range 3 {
		var all sync.WaitGroup
		all.Add(5)
		require.NoError(t, q.ParallelFor(t.Context(), esimd.Over(5), func(esimd.Item) { all.Done(); all.Wait() }))
		time.Sleep(time.Millisecond)
	}
}

func TestPanicAndGoexitNameTheItem(t *testing.T) {
	q := newQueue(t)
	for cause, end := range map[string]func(){"boom": func() { panic("boom") }, "Goexit": runtime.Goexit} {
		for _, culprit := range []esimd.Dim3{{}, {X: 4, Y: 3}, {X: 6, Y: 4}} {
			for barriers := range 3 {
				err := q.ParallelFor(t.Context(), esimd.Over(7, 5).Tile(4, 3), func(it esimd.Item) {
					for range barriers {
						it.Barrier()
					}
					if it.GlobalID() == culprit {
						end()
					}
					if barriers > 1 {
						defer it.Barrier()
						it.Barrier()
					}
				})
				var failure *esimd.KernelError
				require.ErrorAs(t, err, &failure)
				assert.Equal(t, culprit, failure.GlobalID)
				assert.ErrorContains(t, err, cause)
				assert.Contains(t, string(failure.Stack), t.Name())
				requireWorks(t, q)
			}
		}
	}
}

func TestCancellationEndsAnEndlessLaunch(t *testing.T) {
	q := newQueue(t)
	for _, endless := range []struct {
		r        esimd.Range
		barriers bool
	}{{esimd.Over(1<<30, 1<<(bits.UintSize-32)), false}, {esimd.Grid(4).Tile(40), true}} {
		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(2*time.Millisecond, cancel)
		assert.ErrorIs(t, q.ParallelFor(ctx, endless.r, func(it esimd.Item) {
			for endless.barriers {
				it.SubGroup().Barrier()
			}
		}), context.Canceled)
		assert.ErrorIs(t, q.ParallelFor(ctx, endless.r, func(esimd.Item) { t.Error("ran after cancellation") }), context.Canceled)
		requireWorks(t, q)
	}
}

func TestCloseWaitsAndLeavesNoGoroutine(t *testing.T) {
	before := runtime.NumGoroutine()
	for _, fromKernel := range []bool{false, true} {
		q := esimd.NewQueue(esimd.Workers(4))
		var finished atomic.Int32
		started, result := make(chan struct{}), make(chan error)
		go func() {
			result <- q.ParallelFor(t.Context(), esimd.Over(64).Tile(8), func(it esimd.Item) {
				if it.GlobalID().X == 3 {
					if fromKernel {
						assert.NoError(t, q.Close())
					}
					close(started)
					time.Sleep(5 * time.Millisecond)
				}
				it.Barrier()
				finished.Add(1)
			})
		}()
		<-started
		require.NoError(t, q.Close())
		assert.EqualValues(t, 64, finished.Load())
		require.NoError(t, <-result)
		_, err := sumOfIDs(q)
		assert.ErrorIs(t, err, esimd.ErrClosed)
	}
	// A goroutine is still counted for a moment after its last statement.
	for tries := 0; runtime.NumGoroutine() > before && tries < 2000; tries++ {
		time.Sleep(time.Millisecond)
	}
	assert.LessOrEqual(t, runtime.NumGoroutine(), before)

	require.NoError(t, esimd.Default().Close())
	requireWorks(t, esimd.Default())
}

func TestNilArgumentsAreErrors(t *testing.T) {
	for _, q := range []*esimd.Queue{nil, new(esimd.Queue)} {
		_, err := sumOfIDs(q)
		assert.ErrorContains(t, err, "NewQueue")
	}
	assert.ErrorContains(t, esimd.Default().ParallelFor(t.Context(), esimd.Over(1), nil), "kernel is nil")
}
