package esimd

import (
	"context"
	"errors"

	"github.com/lanes/lanes/esimd/internal/engine"
)

// Queue runs kernels on a device. It takes launches from many goroutines at once, and from inside its own kernels.
// An idle queue uses no CPU.
type Queue engine.Queue

// Option configures [NewQueue].
type Option struct{ apply func(*engine.Config) }

// maxWorkers is far beyond any machine, and keeps the arithmetic on workers from overflowing.
const maxWorkers = 1 << 16

// Workers lets each launch run up to n groups or chunks at once, counting the share of its caller.
// Without it, or if n is below 1, that is GOMAXPROCS.
func Workers(n int) Option {
	return Option{func(c *engine.Config) { c.Workers = min(n, maxWorkers) }}
}

var defaultQueue = NewQueue(Option{func(c *engine.Config) { c.Permanent = true }})

// Default returns the CPU queue that the whole program shares. Closing it does nothing.
func Default() *Queue { return defaultQueue }

// NewQueue returns a CPU queue. Close it to end its goroutines.
func NewQueue(options ...Option) *Queue {
	config := engine.Config{Report: newKernelError}
	for _, option := range options {
		if option.apply != nil {
			option.apply(&config)
		}
	}
	return (*Queue)(engine.NewQueue(config))
}

// ParallelFor calls kernel for each item of r, uncompiled, and returns when all have returned.
// The kernel may be any Go, but must not be locked to its thread when it waits at a barrier or returns.
//
// Once ctx is done or an item has failed, no further item starts, and those under way end at their next barrier
// or collective, running their deferred calls.
func (q *Queue) ParallelFor(ctx context.Context, r Range, kernel func(Item)) error {
	if kernel == nil {
		return errors.New("esimd: the kernel is nil")
	}
	return (*engine.Queue)(q).Launch(ctx, (*engine.Range)(&r), engine.Kernel{Source: kernelFunc(kernel)})
}

type kernelFunc func(Item)

func (k kernelFunc) RunItem(it engine.Handle) { k(Item(it)) }

// Wait waits for the launches that returned before they had finished, and reports the first error among them.
// On a CPU queue there are none.
func (q *Queue) Wait(ctx context.Context) error { return (*engine.Queue)(q).Wait(ctx) }

// Close waits for the launches in progress, and ends the queue's goroutines. Later calls return [ErrClosed],
// except Close itself. Called from a kernel it does not wait: the queue stops when its last launch returns.
func (q *Queue) Close() error { return (*engine.Queue)(q).Close() }
