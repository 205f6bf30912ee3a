package abi

import (
	"context"
	"sync"
	"unsafe"

	"github.com/lanes/lanes/esimd"
	"github.com/lanes/lanes/esimd/internal/engine"
	"github.com/lanes/lanes/internal/gpuframe"
)

// GPU is a kernel's code for NVIDIA GPUs.
type GPU[A any] struct {
	PTX         string
	SharedBytes int // ahead of the dynamic segment
	// Bind passes the arguments that the PTX takes, in order.
	Bind func(to *Args, a *A)
	// Panic raises the value of a failed check. It is nil if there are no checks.
	Panic func(site, a, b int)

	once    sync.Once
	program engine.Program
	calls   sync.Pool // of *deviceCall[A]
}

type deviceCall[A any] struct {
	to   Args
	args A
}

// LaunchOn is Launch with buffers for slices: each slice in args comes from [Elements].
// On a device it may return before the kernel has finished.
func (k *Kernel[A]) LaunchOn(ctx context.Context, q *esimd.Queue, r esimd.Range, args A, on *Buffers) error {
	switch {
	case on.err != nil:
		return on.err
	case k.GPU != nil && (*engine.Queue)(q).OnDevice():
		return k.launchOnDevice(ctx, q, r, args, on)
	}
	return k.Launch(ctx, q, r, args)
}

func (k *Kernel[A]) launchOnDevice(ctx context.Context, q *esimd.Queue, r esimd.Range, args A, on *Buffers) error {
	g := k.GPU
	g.once.Do(func() {
		g.program = engine.Program{Name: k.Name, PTX: g.PTX, SharedBytes: g.SharedBytes, Needs: k.Needs.internal(), Panic: g.Panic}
	})
	c, ok := g.calls.Get().(*deviceCall[A])
	if !ok {
		c = new(deviceCall[A])
	}
	l := &c.to.launch
	c.args, c.to.shape, l.Program, l.Early = args, engine.Range(r), &g.program, on != nil
	if on != nil {
		c.to.buffers = append(c.to.buffers, on.stretches...)
	}
	g.Bind(&c.to, &c.args)
	err := (*engine.Queue)(q).LaunchOnDevice(ctx, &c.to.shape, l)
	clear(l.References)
	clear(c.to.buffers)
	*c = deviceCall[A]{to: Args{launch: engine.DeviceLaunch{Args: l.Args[:0], References: l.References[:0]}, buffers: c.to.buffers[:0]}}
	g.calls.Put(c)
	return err
}

// Buffers collects the buffers of one launch. The zero value is ready.
type Buffers struct {
	stretches []engine.Stretch
	err       error
}

// Elements adds the buffer for a kernel's next slice to on. It returns that slice if q is a CPU queue.
func Elements[T any](on *Buffers, q *esimd.Queue, b *esimd.Buffer[T]) []T {
	elements, at, err := (*engine.Buffer[T])(b).Locate((*engine.Queue)(q))
	if at.Memory != nil {
		on.stretches = append(on.stretches, at)
	}
	if on.err == nil {
		on.err = err
	}
	return elements
}

// Args collects the arguments of one launch on a device.
type Args struct {
	launch  engine.DeviceLaunch
	shape   engine.Range
	buffers []engine.Stretch // for each slice; none if the slices are Go's
}

func (to *Args) add(bytes []byte) {
	var padding [gpuframe.ArgAlign]byte
	args := append(to.launch.Args, bytes...)
	to.launch.Args = append(args, padding[:gpuframe.Pad(len(args), len(padding))-len(args)]...)
}

func (to *Args) refer(r engine.Reference) {
	r.At = len(to.launch.Args)
	if r.Memory != nil || r.Host != nil {
		to.launch.References = append(to.launch.References, r)
	}
	PassValue(to, uint64(0))
}

// PassValue passes the bytes of x.
func PassValue[T any](to *Args, x T) { to.add(engine.Bytes(unsafe.Slice(&x, 1))) }

// PassSpec passes c's value in this launch.
func PassSpec[T esimd.Number | ~bool](to *Args, c *esimd.SpecConst[T]) {
	PassValue(to, (*engine.SpecConst[T])(c).In(&to.shape))
}

// PassPointer passes the address of a copy of *p, or nil.
func PassPointer[T any](to *Args, p *T, written bool) {
	var host []byte
	if p != nil {
		host = engine.Bytes(unsafe.Slice(p, 1))
	}
	to.refer(engine.Reference{Host: host, Written: written})
}

// PassString passes the address of a copy of s.
func PassString(to *Args, s string) {
	to.refer(engine.Reference{Host: unsafe.Slice(unsafe.StringData(s), len(s))})
}

// NoBuffer is the place of a slice that is Go's in every launch.
const NoBuffer = -1

func (to *Args) hasBuffer(n int) bool { return n != NoBuffer && len(to.buffers) > 0 }

// PassData passes the address of the launch's nth buffer, or if it has none, of a copy of s.
func PassData[T any](to *Args, n int, s []T, written bool) {
	if to.hasBuffer(n) {
		to.refer(engine.Reference{Memory: to.buffers[n].Memory, Offset: to.buffers[n].Offset})
	} else {
		to.refer(engine.Reference{Host: engine.Bytes(s), Written: written})
	}
}

// PassLen passes the length of the launch's nth buffer, or if it has none, length.
func PassLen(to *Args, n, length int) {
	if to.hasBuffer(n) {
		length = to.buffers[n].Len
	}
	PassValue(to, length)
}
