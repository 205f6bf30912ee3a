package abi

import (
	"sync"
	"unsafe"

	asmabi "github.com/lanes/lanes/asm/abi"
	"github.com/lanes/lanes/esimd"
	"github.com/lanes/lanes/esimd/internal/engine"
	"github.com/lanes/lanes/esimd/internal/parallel"
	"github.com/lanes/lanes/internal/loopframe"
	"github.com/lanes/lanes/internal/rawmem"
)

// Shape is what the compiler knows of a parallel loop.
type Shape struct {
	Depth  int      // the nested loops that form its range
	Lanes  [3]int64 // the iterations that each takes at once
	Slots  int      // the values that it carries
	Tables int      // the histograms and the like
	Gain   float64  // its predicted speed over scalar code
	Unsure bool     // the length of an inner loop depends on data
	Rounds bool     // where it is cut may change the last bits of floats
}

// Loop is the assembly of a parallel loop, whose arguments after the frame are the fields of A. It must not be copied.
//
// A twin calls the assembly with a frame from Probe. If the loop IsLong, it takes a call from Begin, Spreads that,
// calls the assembly with the same frame again, and Ends the call.
type Loop[A any] struct {
	Shape Shape
	Run   func(frame unsafe.Pointer, a *A)
	GPU   *LoopGPU[A] // nil unless its function is marked gpu

	pace  parallel.Pace
	calls sync.Pool // of *LoopCall[A]
}

// LoopFrame is the first argument of a parallel loop's assembly.
type LoopFrame parallel.Frame

// Probe makes a zero frame ask the assembly to run the loop if it is short.
func (l *Loop[A]) Probe(f *LoopFrame) {
	f.Mode, f.Limit, f.Pace = loopframe.Probe, (*parallel.Shape)(&l.Shape).Limit(&l.pace), &l.pace
}

// IsLong reports whether the probe has left the loop undone.
func (f *LoopFrame) IsLong() bool { return (*parallel.Frame)(f).IsLong() }

// LoopCall holds the arguments of a long loop where other goroutines can read them.
type LoopCall[A any] struct {
	Args A

	loop     *Loop[A]
	call     parallel.Call
	borrowed []rawmem.Block
	grid     Grid
	to       Args
}

// Begin returns a call with zero arguments.
func (l *Loop[A]) Begin() *LoopCall[A] {
	if c, ok := l.calls.Get().(*LoopCall[A]); ok {
		return c
	}
	return &LoopCall[A]{loop: l}
}

// Borrow returns a copy of a variable, which other goroutines can use though the variable stays on its stack.
// The caller keeps the variable alive, since the collector does not look at the copy.
func (c *LoopCall[A]) Borrow(variable unsafe.Pointer, size int) unsafe.Pointer {
	if neverSet {
		escaped = *(*unsafe.Pointer)(variable) // what it points to must not be on a stack
	}
	if len(c.borrowed) == cap(c.borrowed) {
		c.borrowed = append(c.borrowed, rawmem.Block{})
	} else {
		c.borrowed = c.borrowed[:len(c.borrowed)+1]
	}
	lent := c.borrowed[len(c.borrowed)-1].Reserve(size)
	Copy(lent, variable, size)
	return lent
}

var (
	neverSet bool
	escaped  unsafe.Pointer //nolint:unused // Only escape analysis reads it.
)

// Copy gives a borrowed variable its new value.
func Copy(to, from unsafe.Pointer, size int) {
	copy(unsafe.Slice((*byte)(to), size), unsafe.Slice((*byte)(from), size))
}

// Spread runs the loop's chunks, or raises its panic, and prepares f for the last call of the assembly.
func (c *LoopCall[A]) Spread(f *LoopFrame) {
	c.call.Spread((*engine.Queue)(esimd.Default()), (*parallel.Shape)(&c.loop.Shape), (*assembly[A])(c), (*parallel.Frame)(f))
}

// End gives the call back.
func (c *LoopCall[A]) End() {
	var none A
	c.Args, c.borrowed = none, c.borrowed[:0]
	c.loop.calls.Put(c)
}

type assembly[A any] LoopCall[A]

func (a *assembly[A]) Run(f *parallel.Frame) { a.loop.Run(unsafe.Pointer(f), &a.Args) }

// YieldInLoop is Yield for a parallel loop. It does not return in a chunk that follows a panic.
func YieldInLoop(frame unsafe.Pointer) {
	asmabi.Yield()
	(*parallel.Frame)(frame).Poll()
}
