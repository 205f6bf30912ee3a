package esimd

import (
	"context"

	"github.com/lanes/lanes/esimd/internal/engine"
)

// Buffer is an array on a queue's device, which stays there between launches.
// On a CPU queue it is ordinary memory, on huge pages where Linux gives them, and Write and Read are real copies.
type Buffer[T any] engine.Buffer[T]

// NewBuffer returns a buffer of n zeroed values on q's device. T must hold no pointers.
func NewBuffer[T any](q *Queue, n int) (*Buffer[T], error) {
	b, err := engine.NewBuffer[T]((*engine.Queue)(q), n)
	return (*Buffer[T])(b), err
}

func (b *Buffer[T]) state() *engine.Buffer[T] { return (*engine.Buffer[T])(b) }

// Len counts the buffer's elements.
func (b *Buffer[T]) Len() int { return b.state().Len() }

// Write copies src, which has the buffer's length, into the buffer.
func (b *Buffer[T]) Write(ctx context.Context, src []T) error { return b.state().Write(ctx, src) }

// Read waits as [Queue.Wait] does, and copies the buffer into dst, which has the same length.
func (b *Buffer[T]) Read(ctx context.Context, dst []T) error { return b.state().Read(ctx, dst) }

// Slice returns a view of elements i to j-1, which shares b's memory. It panics unless 0 <= i <= j <= b.Len().
func (b *Buffer[T]) Slice(i, j int) *Buffer[T] { return (*Buffer[T])(b.state().Slice(i, j)) }

// Close frees the buffer, after which it and its views return [ErrClosed]. Closing a view ends that view only.
func (b *Buffer[T]) Close() error { return b.state().Close() }
