package engine

import (
	"errors"
	"fmt"

	"github.com/lanes/lanes/internal/rawmem"
)

// The errors that package esimd exports.
var (
	ErrInvalidRange      = errors.New("esimd: invalid range")
	ErrBarrierDivergence = errors.New("esimd: barrier divergence")
	ErrUnsupported       = fmt.Errorf("esimd: %w on this queue", errors.ErrUnsupported)
	ErrClosed            = errors.New("esimd: closed")
)

// The uses of ErrClosed.
var (
	ErrQueueClosed  = fmt.Errorf("%w queue", ErrClosed)
	ErrBufferClosed = fmt.Errorf("%w buffer", ErrClosed)
)

var (
	errNoQueue   = errors.New("esimd: the queue is nil or zero; get one from Default or NewQueue")
	errNoContext = errors.New("esimd: the context is nil")
	errGoexit    = errors.New("the kernel called runtime.Goexit")
	errNoGroups  = invalid("the kernel uses groups, and the range has none; add Tile")
)

func invalid(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrInvalidRange, fmt.Sprintf(format, args...))
}

// Fault is a work-item's panic.
type Fault struct {
	Kernel   string
	GlobalID Dim3
	Value    any
	Stack    []byte
}

// abort is the panic that unwinds the items of a launch that has already failed.
type abort struct{}

// LocalFull is the panic of a LocalSlice of asked bytes that does not fit the dynamic segment.
func LocalFull(asked, size int) rawmem.Error {
	return rawmem.Errorf("esimd: no room for %d more bytes in a dynamic segment of %d bytes; raise its size with Range.WithLocal", asked, size)
}

// BadLocalSlice is the panic of a LocalSlice with a negative length.
func BadLocalSlice(n int) rawmem.Error {
	return rawmem.Errorf("esimd: LocalSlice of a negative length, %d", n)
}

// BadCopy is the panic of a group copy whose stride is below 1, or that runs past the global slice.
func BadCopy(local, global, stride int) rawmem.Error {
	if stride < 1 {
		return rawmem.Errorf("esimd: group copy with a stride of %d; it must be at least 1", stride)
	}
	return rawmem.Errorf("esimd: group copy of %d elements is out of range, at its stride, of a global slice of length %d", local, global)
}

// BadBroadcast is the panic of a Broadcast from an item that the group lacks.
func BadBroadcast(from, size int) rawmem.Error {
	return rawmem.Errorf("esimd: Broadcast from item %d is out of range of a group of %d", from, size)
}
