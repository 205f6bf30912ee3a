package parallel

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/asm"
	"github.com/lanes/lanes/esimd"
	. "github.com/lanes/lanes/gen/internal/test/difftest"
	"github.com/lanes/lanes/internal/gputest"
)

// checkOnQueues checks a twin that takes buffers on the CPU, and on a GPU if there is one.
func checkOnQueues(t *testing.T, on, source any, options ...Option) {
	gputest.OnEach(t, func(t *testing.T, q *esimd.Queue) { CheckOn(t, q, on, source, options...) })
}

func TestSoftmax(t *testing.T) {
	Check(t, Softmax, softmax, Len(9, 0), Len(9, 0).In(-4, 4), Is(9), OnCores(), Within(1e-5), UpTo(70))
	checkOnQueues(t, SoftmaxOn, softmax, Len(3, 3), Len(3, 3).In(-4, 4), Len(1, 1), Within(1e-5))
}

func TestLagged(t *testing.T) {
	Check(t, Lagged, lagged, Len(40, 0), Any, Is(40), In(0, 39), OnCores(), UpTo(70))
	checkOnQueues(t, LaggedOn, lagged, Len(70, 0), Any, Is(70), In(0, 69), UpTo(70))
}

func TestCentered(t *testing.T) {
	s := &scale{3, 5}
	Check(t, s.Centered, s.centered, Len(1, 2), Len(1, 2), OnCores(), UpTo(130))
	checkOnQueues(t, s.CenteredOn, s.centered, Len(1, 2), Len(1, 2), UpTo(130))

	gputest.OnEach(t, func(t *testing.T, q *esimd.Queue) {
		restore, err := asm.Use(asm.PureGo)
		require.NoError(t, err)
		CheckOn(t, q, s.CenteredOn, s.centered, Len(1, 2), Len(1, 2), UpTo(9))
		restore()

		x, err := esimd.NewBuffer[int32](q, 4)
		require.NoError(t, err)
		cancelled, cancel := context.WithCancel(t.Context())
		cancel()
		_, err = s.CenteredOn(cancelled, q, x, x)
		assert.ErrorIs(t, err, context.Canceled)
		_, err = s.CenteredOn(t.Context(), q, x, x.Slice(0, 0))
		assert.ErrorContains(t, err, "slice bounds out of range [1:0]")
		require.NoError(t, x.Close())
		_, err = s.CenteredOn(t.Context(), q, x, x)
		assert.ErrorIs(t, err, esimd.ErrClosed)
	})
}
