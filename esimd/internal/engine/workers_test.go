package engine

import (
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type kernelFunc func()

func (k kernelFunc) RunItem(Handle) { k() }

func (q *Queue) hasParked(helpers int) func() bool {
	return func() bool {
		q.mu.Lock()
		defer q.mu.Unlock()
		return len(q.parked) >= helpers
	}
}

func TestIdleHelpersPark(t *testing.T) {
	q, r := NewQueue(Config{Workers: 4}), NewRange([]int{100}, false)
	for range 3 {
		require.NoError(t, q.Launch(t.Context(), &r, Kernel{Source: kernelFunc(func() {})}))
		require.Eventually(t, q.hasParked(3), 10*time.Second, time.Millisecond)
		assert.Zero(t, q.awake.Load())
		assert.Zero(t, q.shared.Load())
	}
	assert.NoError(t, q.Close())
}

func TestHelpersParkDuringALongItem(t *testing.T) {
	q, r := NewQueue(Config{Workers: 4}), NewRange([]int{4}, false)
	var started atomic.Int32
	require.NoError(t, q.Launch(t.Context(), &r, Kernel{Source: kernelFunc(func() {
		if started.Add(1) == 1 {
			assert.Eventually(t, q.hasParked(2), 10*time.Second, time.Millisecond, "a helper may be running this item")
		}
	})}))
	assert.NoError(t, q.Close())
}
