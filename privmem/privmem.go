// Package privmem gives a work-item scratch memory whose size is only known at run time,
// without garbage. It stands for alloca in a SYCL or ESIMD kernel.
//
//	scratch := privmem.Alloc[float32](it.Private(), n, 64)
//
// An [Arena] also works by itself, outside any kernel.
package privmem

import (
	"reflect"
	"unsafe"

	"github.com/lanes/lanes/internal/rawmem"
)

// Arena hands out memory that is all taken back at once. It serves one goroutine at a time, and must not be copied.
//
// The zero Arena is ready, and grows as needed. A work-item's arena starts at a multiple of 256 bytes,
// holds the bytes given to Range.WithPrivate, and is reset when the item's kernel returns.
type Arena rawmem.Arena

// Alloc returns n zeroed values of T at an address that is a multiple of align bytes and of T's own alignment.
// Padding counts against the size of a work-item's arena.
//
// It panics if T holds pointers, n is negative, align is neither 0 nor a power of two, or a work-item's arena is full.
func Alloc[T any](a *Arena, n, align int) []T {
	rawmem.MustBePointerFree("privmem.Alloc", reflect.TypeFor[T]())
	if n < 0 || align < 0 || align&(align-1) != 0 {
		panic(rawmem.BadAlloc(n, align))
	}
	piece := (*rawmem.Arena)(a).Take(rawmem.Size[T](n), max(align, rawmem.Align[T]()))
	return unsafe.Slice((*T)(piece), n)
}

// Reset takes back everything allocated. Earlier slices stay valid Go memory, with unspecified contents.
func (a *Arena) Reset() { (*rawmem.Arena)(a).Reset() }
