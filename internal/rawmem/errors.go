package rawmem

import "fmt"

// Error is the value of a panic over a bad argument, the same from compiled and uncompiled code.
type Error string

// Errorf formats an Error.
func Errorf(format string, args ...any) Error { return Error(fmt.Sprintf(format, args...)) }

func (e Error) Error() string { return string(e) }

// RuntimeError makes Error a runtime.Error, like an index out of range.
func (Error) RuntimeError() {}

// ArenaFull is the panic of an allocation of asked bytes that does not fit an item's arena.
func ArenaFull(asked, size int) Error {
	return Errorf("privmem: no room for %d more bytes in an arena of %d bytes; raise its size with Range.WithPrivate", asked, size)
}

// BadAlloc is the panic of an allocation with a negative length or an impossible alignment.
func BadAlloc(n, align int) Error {
	if n < 0 {
		return Errorf("privmem: Alloc of a negative length, %d", n)
	}
	return Errorf("privmem: Alloc with an alignment of %d bytes; it must be 0 or a power of two", align)
}
