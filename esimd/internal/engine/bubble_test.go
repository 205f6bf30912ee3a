package engine

import (
	"context"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestInBubble(t *testing.T) {
	assert.False(t, inBubble())
	synctest.Test(t, func(t *testing.T) { assert.True(t, inBubble()) })
}

// Three boxes on two workers only all begin if one pauses, which brings in runners and the stand-in.
func TestCompiledBoxesInABubble(t *testing.T) {
	q, r := NewQueue(Config{Workers: 2}), NewRange([]int{3}, false)
	r.SetTile([]int{1})
	launch := func(ctx context.Context, then boxFunc) error {
		var begun atomic.Int64
		return q.Launch(ctx, &r, Kernel{Compiled: boxFunc(func(b *Box) {
			begun.Add(1)
			pollUntil(b, func() bool { return begun.Load() == 3 })
			then(b)
		})})
	}
	for range 2 { // on a new queue, and then on one that has its goroutines
		synctest.Test(t, func(t *testing.T) {
			require.NoError(t, launch(context.Background(), func(*Box) {}))
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			assert.ErrorIs(t, launch(ctx, func(b *Box) {
				cancel()
				pollUntil(b, func() bool { return false })
			}), context.Canceled)
		})
		require.NoError(t, launch(context.Background(), func(*Box) {}))
	}
	assert.NoError(t, q.Close())
}
