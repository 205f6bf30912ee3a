package mach

import (
	"fmt"

	"github.com/lanes/lanes/gen/internal/backend/target"
)

// lateLimit is the largest frame that the stack check need not count.
// The runtime keeps 792 bytes free below its guard, and a keeper and the wrappers take their share.
const lateLimit = 96

// Frame is a function's stack frame and its arguments, in Go's ABI0 layout.
type Frame struct {
	Roots int // the pointer arguments that follow the function's own
	// Align, if set, makes the areas from Slots on start at a multiple of it. SP is only a multiple
	// of 8, so the back end keeps their address in a register. A stack that moves keeps its alignment.
	Align int
	// Late, if set, leaves it to stubs and panics to make the frame, so that a call which neither yields nor panics has none.
	Late bool

	sizes       [numAreas]int
	params      int
	resultBytes int
	kernel      bool
}

func align(n, to int) int { return (n + to - 1) / to * to }

// Reserve makes an area at least size bytes long.
func (f *Frame) Reserve(area Area, size int) { f.sizes[area] = max(f.sizes[area], align(size, 8)) }

// Allocate adds size bytes to an area.
func (f *Frame) Allocate(area Area, size int) Operand {
	at := At(area, align(f.sizes[area], min(1<<(bitLength(int64(size))-1), max(f.Align, 8))), size)
	f.Reserve(area, int(at.Imm)+size)
	return at
}

func (f *Frame) argument(name string, size int) Operand {
	at := At(Argument, align(f.sizes[Argument], size), size)
	at.Symbol, f.sizes[Argument] = name, int(at.Imm)+size
	return at
}

// result returns the place of the next result, counted from the first: roots are yet to come before it.
func (f *Frame) result(i, size int) Operand {
	at := At(Argument, align(f.resultBytes, size), size)
	at.Symbol, f.resultBytes = fmt.Sprint("r", i), int(at.Imm)+size
	return at
}

// IsAligned reports whether o is in an area that Align governs.
func (f *Frame) IsAligned(o Operand) bool { return f.Align > 0 && o.Area >= Slots }

// Offset returns how far a memory operand is from the first argument, from the
// start of Slots if it IsAligned, or else from the lowest byte of the frame.
func (f *Frame) Offset(o Operand) int {
	offset := int(o.Imm)
	if o.Area == Argument && o.Symbol[0] == 'r' {
		return offset + align(f.sizes[Argument], 8)
	}
	if f.IsAligned(o) {
		return offset + f.span(Slots, o.Area)
	}
	return offset + f.span(Outgoing, o.Area)
}

func (f *Frame) span(from, to Area) (size int) {
	for area := from; area < to; area++ {
		if f.IsAligned(Operand{Area: area}) {
			size += align(f.sizes[area], f.Align)
		} else {
			size += f.sizes[area]
		}
	}
	return size
}

// Unaligned returns the offset in the frame that, rounded down to a multiple of Align, is the start of Slots.
func (f *Frame) Unaligned() int { return f.span(Outgoing, Slots) + f.Align - 8 }

// Size returns the bytes of the frame.
func (f *Frame) Size() int { return f.span(Outgoing, numAreas) + max(f.Align-8, 0) }

func (f *Frame) argumentBytes() int {
	if f.resultBytes > 0 {
		return align(f.sizes[Argument], 8) + f.resultBytes
	}
	return f.sizes[Argument]
}

// MayBeLate reports whether only stubs and panics need the frame.
func (f *Frame) MayBeLate() bool {
	return f.Size() == f.sizes[Outgoing]+f.sizes[Saved] && f.Size() <= lateLimit
}

// Header returns the lines that start the function. None is NOSPLIT: twins are inlined, so the stack check
// may be the only place where a Go loop of short calls can be preempted.
func (f *Func) Header(symbol string) string {
	size, flags := f.Frame.Size(), ""
	if f.Frame.Late {
		size, flags = 0, " NOFRAME,"
	}
	header := fmt.Sprintf("TEXT ·%s(SB),%s $%d-%d\n", symbol, flags, size, f.Frame.argumentBytes())
	if f.Frame.Size() > 0 {
		header += "\tNO_LOCAL_POINTERS\n"
	}
	return header
}

// KeeperHeader is Header for what NewKeeper returns.
func (f *Func) KeeperHeader(k target.Keeper) string {
	return fmt.Sprintf("TEXT %s, NOSPLIT, $%d-0\n\tNO_LOCAL_POINTERS\n", k.Symbol(), f.Frame.Size())
}
