// Package fault makes the values that vector code panics with, so that compiled and
// uncompiled code fail in the same words. Its functions return the value: write
// panic(fault.Range(...)).
package fault

import (
	"fmt"
	"strings"
)

// Error is a misuse found at run time. It is a runtime.Error, as Go's own index faults are.
type Error struct{ text string }

func (e *Error) Error() string { return e.text }

// RuntimeError marks e as a runtime.Error.
func (e *Error) RuntimeError() {}

// New returns the fault with the given message.
func New(text string) *Error { return &Error{text} }

// Newf reports that op failed for a cause given as in fmt.Sprintf.
func Newf(op, format string, args ...any) *Error {
	return New("runtime error: " + op + ": " + fmt.Sprintf(format, args...))
}

// RangeFormat is the cause that Range gives.
const RangeFormat = "index %d out of range with length %d"

// Range reports that op met an index or a lane outside 0 to length-1.
//
//go:noinline
func Range(op string, index, length int) *Error { return Newf(op, RangeFormat, index, length) }

// WideRange is Range for an index that may not fit an int. A signed index comes sign-extended.
//
//go:noinline
func WideRange(op string, index uint64, signed bool, length int) *Error {
	if signed {
		return Newf(op, RangeFormat, int64(index), length)
	}
	return Newf(op, RangeFormat, index, length)
}

// Lanes reports that op needs two lane counts to be equal.
//
//go:noinline
func Lanes(op string, a, b int) *Error { return Newf(op, "lane counts disagree: %d and %d", a, b) }

// Misaligned reports a byte offset that is not a multiple of the element size.
//
//go:noinline
func Misaligned(op string, offset, size int) *Error {
	return Newf(op, "byte offset %d is not a multiple of the element size %d", offset, size)
}

// Check panics unless ok, with op and a cause in which a and b stand for up to two %d.
// It compiles when op and cause are constants.
func Check(ok bool, op, cause string, a, b int) {
	if !ok {
		panic(failed(op, cause, a, b))
	}
}

//go:noinline
func failed(op, cause string, a, b int) *Error {
	return Newf(op, cause, []any{a, b}[:strings.Count(cause, "%d")]...)
}

// SameLength is Check that the lengths of two slices agree.
func SameLength(op string, a, b int) { Check(a == b, op, "slice lengths differ: %d and %d", a, b) }
