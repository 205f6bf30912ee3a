package engine

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type emptyKernel struct{}

func (emptyKernel) RunItem(Handle) {}

func TestIdleHelpersPark(t *testing.T) {
	q, r := NewQueue(Config{Workers: 4}), NewRange([]int{100}, false)
	for range 3 {
		require.NoError(t, q.Launch(t.Context(), &r, Kernel{Source: emptyKernel{}}))
		require.Eventually(t, func() bool {
			q.mu.Lock()
			defer q.mu.Unlock()
			return len(q.parked) == 3
		}, 10*time.Second, time.Millisecond)
		assert.Zero(t, q.awake.Load())
	}
	assert.NoError(t, q.Close())
}
