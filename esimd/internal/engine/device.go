package engine

import (
	"context"
	"fmt"
	"runtime/debug"
	"unsafe"

	"github.com/lanes/lanes/internal/gpuframe"
	"github.com/lanes/lanes/internal/groupframe"
	"github.com/lanes/lanes/internal/rawmem"
)

// Device is a processor with memory of its own. It does the work of its queue in the order of the calls.
type Device interface {
	// Allocate returns so many zeroed bytes.
	Allocate(bytes int) (Memory, error)
	// Launch keeps nothing of l but its Program once it has returned.
	Launch(ctx context.Context, l *DeviceLaunch) error
	// Wait waits for all launches, and reports once the first error of those that returned early.
	Wait(ctx context.Context) error
	Close() error
}

// Memory is an allocation on a Device.
type Memory interface {
	Write(ctx context.Context, offset int, src []byte) error
	// Read first waits as Device.Wait does.
	Read(ctx context.Context, offset int, dst []byte) error
	Free() error
}

// Program is a kernel's code for a device, which knows it by its address.
type Program struct {
	Name        string
	PTX         string
	SharedBytes int // ahead of the dynamic segment
	Needs       Needs
	Panic       func(site, a, b int) // raises the value of a failed check
}

// DeviceLaunch is a program with its range and its arguments.
type DeviceLaunch struct {
	Program    *Program
	Frame      groupframe.Frame // the fields that all groups share
	Args       []byte           // as the kernel reads them, once References are filled in
	References []Reference
	Early      bool // the launch may return before it has finished
}

// Reference is an argument that is an address: of Memory if that is set, or else of a copy of Host.
type Reference struct {
	At      int // in Args
	Memory  Memory
	Offset  int // in Memory
	Host    []byte
	Written bool // Host is to be copied back
	Fresh   bool // Host overlaps no other and is not read, so it need not be copied in
}

// Bytes returns the memory of s.
func Bytes[T any](s []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), rawmem.Size[T](len(s)))
}

// Attach makes a queue that has not been used yet run on d.
func (q *Queue) Attach(d Device) { q.device = d }

// OnDevice reports whether q is not a CPU queue.
func (q *Queue) OnDevice() bool { return q != nil && q.device != nil }

func errNotForDevice(kernel string) error {
	if kernel == "" {
		return fmt.Errorf("%w: ParallelFor runs Go source, which needs a CPU queue", ErrUnsupported)
	}
	return fmt.Errorf("%w: %s has no GPU code; add gpu to its //lanes:compile directive", ErrUnsupported, kernel)
}

// LaunchOnDevice fills in l.Frame from r, and runs l.
func (q *Queue) LaunchOnDevice(ctx context.Context, r *Range, l *DeviceLaunch) error {
	if err := q.usable(ctx); err != nil {
		return err
	}
	global, err := r.items(&l.Program.Needs)
	if err != nil {
		return err
	}
	l.Frame = groupframe.Frame{}
	if volume(global) > 0 {
		if !r.isAligned(&l.Program.Needs, global) {
			return fmt.Errorf("%w: %s tells sub-groups apart by their items' ids, which tile %v of range %v does not allow; "+
				"make both widths multiples of %d, or test LocalLinearID", ErrUnsupported, l.Program.Name, r.tile, global, groupframe.SubGroupSize)
		}
		box := r.tile
		if !r.tiled {
			box = block(global, r, l.Program.Needs.Arenas)
		}
		r.describe(&l.Frame, global, box)
	}
	return q.device.Launch(ctx, l)
}

// A GPU starts blocks too slowly for smaller ones to fill it, and has a few hundred places for them.
const (
	blockItems = 256
	manyBlocks = 256
)

// block picks the box that an untiled range is cut into on a device.
func block(global [3]int, r *Range, arenas Arenas) [3]int {
	items := blockItems
	for items > groupframe.SubGroupSize && volume(global)/items < manyBlocks {
		items /= 2
	}
	if arenas != NoArena {
		items = min(items, r.maxArenas())
	}
	return boxOf(global, items)
}

// Report returns the error for a panic outside any item, while the stack is still there.
func (q *Queue) Report(name string, value any) error {
	return q.config.Report(Fault{Kernel: name, Value: value, Stack: debug.Stack()})
}

// Ready reports what keeps q from starting work. It does not wait for a device.
func (q *Queue) Ready(ctx context.Context) error {
	if q.OnDevice() {
		return q.usable(ctx)
	}
	return q.Wait(ctx)
}

// Blame returns the error for a check that failed in p, the same as on the CPU but for the stack.
func (q *Queue) Blame(p *Program, f *gpuframe.Fault, id [3]int64) (err error) {
	defer func() { err = q.config.Report(Fault{Kernel: p.Name, GlobalID: dim3(id), Value: recover()}) }()
	p.Panic(int(f.Site), int(f.A), int(f.B))
	return nil
}
