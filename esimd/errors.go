package esimd

import (
	"fmt"

	"github.com/lanes/lanes/esimd/internal/engine"
)

// Errors that calls wrap with the details. Test for them with errors.Is.
var (
	// ErrInvalidRange reports a range that is malformed, over a limit, or without the groups that its kernel uses.
	ErrInvalidRange = engine.ErrInvalidRange
	// ErrBarrierDivergence reports a barrier or collective that some items of its group reached and others did not.
	ErrBarrierDivergence = engine.ErrBarrierDivergence
	// ErrUnsupported reports something that the queue's device cannot do.
	ErrUnsupported = engine.ErrUnsupported
	// ErrClosed reports the use of a closed queue or buffer.
	ErrClosed = engine.ErrClosed
)

// KernelError reports a work-item that panicked or called runtime.Goexit.
type KernelError struct {
	GlobalID Dim3
	Value    any    // what was given to panic
	Kernel   string // the launcher's name; empty for ParallelFor
	Stack    []byte // of the item when it panicked, as from debug.Stack
}

func (e *KernelError) Error() string {
	of := ""
	if e.Kernel != "" {
		of = " of " + e.Kernel
	}
	return fmt.Sprintf("esimd: work-item %v%s panicked: %v", e.GlobalID, of, e.Value)
}

// Unwrap returns Value if it is an error.
func (e *KernelError) Unwrap() error {
	err, _ := e.Value.(error)
	return err
}

func newKernelError(f engine.Fault) error {
	return &KernelError{GlobalID: Dim3(f.GlobalID), Value: f.Value, Kernel: f.Kernel, Stack: f.Stack}
}
