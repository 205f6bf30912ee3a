// Package abi is what generated launchers call. It is not for hand-written code.
//
// Nothing here is removed or changes meaning, so files from an earlier release keep building.
package abi

import (
	"context"
	"sync"
	"unsafe"

	asmabi "github.com/lanes/lanes/asm/abi"
	"github.com/lanes/lanes/esimd"
	"github.com/lanes/lanes/esimd/internal/engine"
)

// Version1 is mentioned by generated files, so that one from a later release fails to build against this one.
const Version1 = true

// Arenas says how compiled code lays out private memory.
type Arenas uint8

// The values of Arenas.
const (
	NoArena      = Arenas(engine.NoArena)
	OneArena     = Arenas(engine.OneArena)     // the items of a box use it in turn
	ArenaPerItem = Arenas(engine.ArenaPerItem) // a box has at most 1024 items
)

// Needs is what a kernel asks of its launch.
type Needs struct {
	Groups       bool // it asks something of a group, so the range must be tiled
	StaticLocal  int  // bytes of static local memory, without padding
	LocalBytes   int  // the same with padding
	ScratchBytes int  // for values that cross barriers
	Arenas       Arenas
	// Its code is only right for some tiles, since it takes a condition to be the same for a whole sub-group.
	AlignedRows  bool // each row of a tile starts a sub-group
	AlignedTiles bool // each tile starts at an X that is a multiple of a sub-group's size
}

func (n *Needs) internal() engine.Needs {
	return engine.Needs{
		Groups:       n.Groups,
		StaticLocal:  n.StaticLocal,
		LocalBytes:   n.LocalBytes,
		ScratchBytes: n.ScratchBytes,
		Arenas:       engine.Arenas(n.Arenas),
		AlignedRows:  n.AlignedRows,
		AlignedTiles: n.AlignedTiles,
	}
}

// Kernel is a work-item kernel whose arguments are the fields of A. It must not be copied.
type Kernel[A any] struct {
	Name string
	// Source runs one item.
	Source func(it esimd.Item, a *A)
	// Compiled runs a whole box with the instruction set level, which is never PureGo. It may be nil.
	Compiled func(level uint32, b *Box, a *A)
	Needs    Needs
	GPU      *GPU[A] // nil unless the kernel is marked gpu
	// Check names the fields of A as its parameters.
	Check asmabi.Check

	calls sync.Pool // of *call[A]
}

// Launch runs the kernel over r.
func (k *Kernel[A]) Launch(ctx context.Context, q *esimd.Queue, r esimd.Range, args A) error {
	if k.GPU != nil && (*engine.Queue)(q).OnDevice() {
		return k.launchOnDevice(ctx, q, r, args, nil)
	}
	level := asmabi.Active()
	if asmabi.Checking && k.Compiled != nil && level != asmabi.PureGo {
		return k.launchAndCompare(ctx, q, r, level, args)
	}
	return k.launch(ctx, q, r, level, &args)
}

func (k *Kernel[A]) launch(ctx context.Context, q *esimd.Queue, r esimd.Range, level uint32, args *A) error {
	c, ok := k.calls.Get().(*call[A])
	if !ok {
		c = new(call[A])
	}
	c.kernel, c.level, c.args = k, level, *args
	kernel := engine.Kernel{Name: k.Name, Source: c, Needs: k.Needs.internal()}
	if k.Compiled != nil && c.level != asmabi.PureGo {
		kernel.Compiled = c
	}
	err := (*engine.Queue)(q).Launch(ctx, (*engine.Range)(&r), kernel)
	*c = call[A]{}
	k.calls.Put(c)
	return err
}

// call holds one launch's arguments where other goroutines can read them.
type call[A any] struct {
	kernel *Kernel[A]
	level  uint32
	args   A
}

func (c *call[A]) RunItem(it engine.Handle) { c.kernel.Source(esimd.Item(it), &c.args) }
func (c *call[A]) RunBox(b *engine.Box)     { c.kernel.Compiled(c.level, (*Box)(b), &c.args) }

// Box is a box of work-items: a group, or a chunk of an untiled range.
type Box engine.Box

// Frame points to the description of the box that compiled code reads. It does not move.
func (b *Box) Frame() unsafe.Pointer { return unsafe.Pointer(b) }

// Spec returns c's value in b's launch.
func Spec[T esimd.Number | ~bool](b *Box, c *esimd.SpecConst[T]) T {
	return (*engine.SpecConst[T])(c).Get((*engine.Box)(b))
}

// Yield lets the collector and the scheduler stop this goroutine; the stack may move.
// It does not return if the launch that frame belongs to has failed or been cancelled.
func Yield(frame unsafe.Pointer) {
	asmabi.Yield()
	(*engine.Box)(frame).Poll()
}
