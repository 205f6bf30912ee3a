package rawmem

import (
	"fmt"

	"github.com/lanes/lanes/internal/fault"
)

// Error is the value of a panic over a bad argument, the same from compiled and uncompiled code.
type Error = *fault.Error

// Errorf formats an Error.
func Errorf(format string, args ...any) Error { return fault.New(fmt.Sprintf(format, args...)) }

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
