package engine

import (
	"context"
	"errors"
	"runtime"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type boxFunc func(*Box)

func (k boxFunc) RunBox(b *Box) { k(b) }

// launchBoxes runs so many groups of one item from a goroutine that is locked to its thread, which may not resume coroutines.
func launchBoxes(t *testing.T, workers, groups, localBytes int, body boxFunc) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	q := NewQueue(Config{Workers: workers, Report: func(f Fault) error { return f.Value.(error) }})
	defer func() { assert.NoError(t, q.Close()) }()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	r := NewRange([]int{groups}, false)
	r.SetTile([]int{1})
	return q.Launch(ctx, &r, Kernel{Compiled: body, Needs: Needs{LocalBytes: localBytes}})
}

func pollUntil(b *Box, ready func() bool) {
	for !ready() {
		runtime.Gosched()
		b.Poll()
	}
}

func TestLastBoxesTakeTurns(t *testing.T) {
	before := runtime.NumGoroutine()
	for workers := 2; workers <= 5; workers++ {
		for groups := workers + 1; groups <= 2*workers; groups++ {
			var begun, running, ended atomic.Int64
			enter := func() { assert.LessOrEqual(t, running.Add(1), int64(workers)) }
			require.NoError(t, launchBoxes(t, workers, groups, 8, func(b *Box) {
				enter()
				id, local := b.frame.GroupID[0], (*int64)(b.frame.Local)
				*local = id
				begun.Add(1)
				for polls := 0; polls < 100 || begun.Load() < int64(groups); polls++ {
					running.Add(-1)
					runtime.Gosched()
					b.Poll()
					enter()
				}
				assert.Equal(t, [2]int64{id, id}, [2]int64{*local, b.frame.GroupID[0]})
				ended.Add(1 << id)
				running.Add(-1)
			}))
			assert.EqualValues(t, 1<<groups-1, ended.Load())
		}
	}
	// A goroutine is still counted for a moment after its last statement.
	for tries := 0; runtime.NumGoroutine() > before && tries < 2000; tries++ {
		time.Sleep(time.Millisecond)
	}
	assert.LessOrEqual(t, runtime.NumGoroutine(), before)
}

func TestCallerHelpsWithPausedBoxes(t *testing.T) {
	var begun, met atomic.Int64
	require.NoError(t, launchBoxes(t, 2, 3, 0, func(b *Box) {
		begun.Add(1)
		pollUntil(b, func() bool { return begun.Load() == 3 })
		if b.runner != nil { // Without a poll, two can only meet if each has a goroutine.
			met.Add(1)
			assert.Eventually(t, func() bool { return met.Load() >= 2 }, time.Minute, time.Millisecond)
		}
	}))
	assert.GreaterOrEqual(t, met.Load(), int64(2))
}

func TestFailureUnwindsPausedBoxes(t *testing.T) {
	var begun, unwound atomic.Int64
	failure := errors.New("the last to begin fails")
	assert.Equal(t, failure, launchBoxes(t, 3, 6, 0, func(b *Box) {
		defer unwound.Add(1)
		if begun.Add(1) == 6 {
			panic(failure)
		}
		pollUntil(b, func() bool { return false })
	}))
	assert.EqualValues(t, 6, unwound.Load())
}

func TestLargeBoxesStayPut(t *testing.T) {
	var begun, live atomic.Int64
	require.NoError(t, launchBoxes(t, 2, 4, maxMoved+1, func(b *Box) {
		assert.LessOrEqual(t, live.Add(1), int64(2))
		defer live.Add(-1)
		begun.Add(1)
		pollUntil(b, func() bool { return begun.Load() >= 2 })
		for range 100 {
			runtime.Gosched()
			b.Poll()
		}
	}))
}
