package engine

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"sync/atomic"

	"github.com/lanes/lanes/internal/rawmem"
)

// maxBuffer, in bytes, turns an absurd size into an error; running out of memory would end the program.
const maxBuffer = min(256<<30, math.MaxInt/2)

var (
	errNoBuffer   = errors.New("esimd: the buffer is nil or zero; get one from NewBuffer")
	errOtherQueue = errors.New("esimd: the buffer belongs to another queue")
)

// Buffer is a stretch of an allocation on a queue's device.
type Buffer[T any] struct {
	queue     *Queue
	memory    *allocation[T]
	offset, n int
	owner     bool // not a slice of another buffer
	closed    atomic.Bool
}

// allocation is the memory that a buffer shares with its slices.
type allocation[T any] struct {
	host   atomic.Pointer[[]T] // on a CPU queue; nil once freed
	device Memory              // on any other
	bytes  int
}

// NewBuffer returns n zeroed values on q.
func NewBuffer[T any](q *Queue, n int) (*Buffer[T], error) {
	if !q.OnDevice() {
		if err := q.Wait(context.Background()); err != nil {
			return nil, err
		}
	}
	switch elem := reflect.TypeFor[T](); {
	case !rawmem.PointerFree(elem):
		return nil, fmt.Errorf("esimd: a buffer cannot hold %v, which holds pointers", elem)
	case n < 0:
		return nil, fmt.Errorf("esimd: a buffer of a negative length, %d", n)
	case !q.OnDevice() && rawmem.Size[T](n) > maxBuffer:
		return nil, fmt.Errorf("esimd: a buffer of %d of %v is over the limit of %d bytes", n, elem, maxBuffer)
	}
	b := &Buffer[T]{queue: q, memory: &allocation[T]{bytes: rawmem.Size[T](n)}, n: n, owner: true}
	if !q.OnDevice() {
		elements := make([]T, n)
		preferHugePages(Bytes(elements))
		b.memory.host.Store(&elements)
		return b, nil
	}
	var err error
	if b.memory.device, err = q.device.Allocate(rawmem.Size[T](n)); err != nil {
		return nil, err
	}
	return b, nil
}

// Len counts the buffer's elements.
func (b *Buffer[T]) Len() int { return b.n }

// Slice returns a view of elements i to j-1.
func (b *Buffer[T]) Slice(i, j int) *Buffer[T] {
	if i < 0 || j < i || j > b.n {
		panic(rawmem.Errorf("esimd: Slice(%d, %d) is out of range of a buffer of length %d", i, j, b.n))
	}
	view := &Buffer[T]{queue: b.queue, memory: b.memory, offset: b.offset + i, n: j - i}
	view.closed.Store(b.closed.Load())
	return view
}

// Stretch is where a buffer's elements lie on a device.
type Stretch struct {
	Memory Memory
	Offset int // in bytes
	Len    int // in elements
	Whole  int // the bytes of Memory
}

// Locate returns, for work on q, the elements themselves if q is a CPU queue, or else their place.
func (b *Buffer[T]) Locate(q *Queue) ([]T, Stretch, error) {
	switch {
	case b == nil || b.memory == nil:
		return nil, Stretch{}, errNoBuffer
	case q != b.queue:
		return nil, Stretch{}, errOtherQueue
	case b.closed.Load():
		return nil, Stretch{}, ErrBufferClosed
	case b.memory.device != nil:
		return nil, Stretch{b.memory.device, rawmem.Size[T](b.offset), b.n, b.memory.bytes}, nil
	}
	host := b.memory.host.Load()
	if host == nil {
		return nil, Stretch{}, ErrBufferClosed
	}
	return (*host)[b.offset:][:b.n:b.n], Stretch{}, nil
}

// Write fills the buffer from src.
func (b *Buffer[T]) Write(ctx context.Context, src []T) error {
	dst, at, err := b.transferable(ctx, len(src))
	if at.Memory != nil {
		return at.Memory.Write(ctx, at.Offset, Bytes(src))
	}
	copy(dst, src)
	return err
}

// Read fills dst from the buffer.
func (b *Buffer[T]) Read(ctx context.Context, dst []T) error {
	src, at, err := b.transferable(ctx, len(dst))
	if at.Memory != nil {
		return at.Memory.Read(ctx, at.Offset, Bytes(dst))
	}
	copy(dst, src)
	return err
}

// transferable is Locate if n elements can be copied in or out.
func (b *Buffer[T]) transferable(ctx context.Context, n int) ([]T, Stretch, error) {
	if b == nil || b.memory == nil {
		return nil, Stretch{}, errNoBuffer
	}
	err := b.queue.Ready(ctx)
	if err == nil && n != b.n {
		err = fmt.Errorf("esimd: a slice of length %d for a buffer of length %d; use Buffer.Slice to copy a part", n, b.n)
	}
	if err != nil {
		return nil, Stretch{}, err
	}
	return b.Locate(b.queue)
}

// Close ends the use of b, and frees the memory unless b is a slice of another buffer.
func (b *Buffer[T]) Close() error {
	if b == nil || b.memory == nil {
		return errNoBuffer
	}
	b.closed.Store(true)
	switch {
	case !b.owner:
	case b.memory.device != nil:
		return b.memory.device.Free()
	default:
		b.memory.host.Store(nil)
	}
	return nil
}
