package abi

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"unsafe"

	asmabi "github.com/lanes/lanes/asm/abi"
	"github.com/lanes/lanes/esimd"
	"github.com/lanes/lanes/esimd/internal/engine"
	"github.com/lanes/lanes/internal/rawmem"
)

// Device is one call of a plain function with buffers.
//
// On a GPU the function's statements run on the CPU, with slices that stand for the buffers. Their addresses lie beyond
// all memory, where the collector ignores them, and tell an allocation and an offset.
type Device struct {
	ctx   context.Context
	queue *engine.Queue
	name  string
	level uint32
	err   error

	onHost   bool
	memories []engine.Memory
	fetched  map[place]*fetch
	mirrors  []*mirror
}

// Such an address has its top bit at standInBit, and an offset below offsetBits.
const standInBit, offsetBits = 54, 42

// place is a byte of an allocation.
type place struct {
	memory engine.Memory
	offset int
}

// fetch is the copy of an element, and what it held at first.
type fetch struct{ now, before []byte }

// failed unwinds the function once err is set.
type failed struct{}

// Open starts a call. Close must be deferred.
func Open(ctx context.Context, q *esimd.Queue, name string) *Device {
	d := &Device{ctx: ctx, queue: (*engine.Queue)(q), name: name, level: asmabi.Active()}
	d.err = d.queue.Ready(ctx)
	return d
}

// check ends the function if there is an error. The error stays, also if the function recovers.
func (d *Device) check(err error) {
	if d.err == nil {
		d.err = err
	}
	if d.err != nil {
		panic(failed{})
	}
}

// Launches reports whether the function's loops run on a GPU. That takes their assembly, which tests them for independence.
func (d *Device) Launches() bool {
	d.check(nil)
	return d.queue.OnDevice() && d.level != asmabi.PureGo
}

// OnHost says that the CPU runs the whole function, with copies of any buffers on a GPU.
func (d *Device) OnHost() {
	d.check(nil)
	d.onHost = true
}

// Level returns the instruction set that was active when the call began.
func (d *Device) Level() uint32 { return d.level }

// Require ends the call unless a loop has had code for its types.
func (d *Device) Require(compiled bool) {
	if !compiled {
		d.check(fmt.Errorf("%w: %s has no GPU code for these types; list them in its //lanes:compile directive", engine.ErrUnsupported, d.name))
	}
}

// Close stores what the CPU has changed, and turns a panic into an error.
func (d *Device) Close(err *error) {
	if value := recover(); value != nil && d.err == nil {
		d.err = d.queue.Report(d.name, value)
	}
	if d.err == nil {
		d.err = d.flush()
	}
	for _, m := range d.mirrors {
		if d.err == nil {
			d.err = m.store(d.ctx)
		}
	}
	*err = d.err
}

// Slice returns what the function gets for a buffer.
func Slice[T any](d *Device, b *esimd.Buffer[T]) []T {
	elements, at, err := (*engine.Buffer[T])(b).Locate(d.queue)
	d.check(err)
	switch {
	case at.Memory == nil:
		return elements
	case d.onHost:
		return unsafe.Slice((*T)(d.mirrorOf(at, rawmem.Size[T](at.Len))), at.Len)
	}
	i := slices.Index(d.memories, at.Memory)
	if i < 0 {
		i, d.memories = len(d.memories), append(d.memories, at.Memory)
	}
	address := 1<<standInBit + uint64(i)<<offsetBits + uint64(at.Offset)
	return unsafe.Slice((*T)(unsafe.Add(nil, address)), at.Len)
}

// locate returns the place that p stands for, or a zero one if it is the CPU's.
func (d *Device) locate(p unsafe.Pointer) place {
	address := uint64(uintptr(p))
	if address>>standInBit != 1 {
		return place{}
	}
	return place{d.memories[(address-1<<standInBit)>>offsetBits], int(address & (1<<offsetBits - 1))}
}

// Element returns p, or a copy of the element that it stands for. A change to that is stored before the next launch.
func Element[T any](d *Device, p *T) *T {
	at := d.locate(unsafe.Pointer(p))
	if at.memory == nil {
		return p
	}
	if d.fetched[at] == nil {
		now := engine.Bytes(make([]T, 1))
		d.check(at.memory.Read(d.ctx, at.offset, now))
		if d.fetched == nil {
			d.fetched = map[place]*fetch{}
		}
		d.fetched[at] = &fetch{now, bytes.Clone(now)}
	}
	return (*T)(unsafe.Pointer(unsafe.SliceData(d.fetched[at].now)))
}

func (d *Device) flush() error {
	defer clear(d.fetched)
	for at, f := range d.fetched {
		if bytes.Equal(f.now, f.before) {
			continue
		}
		if err := at.memory.Write(d.ctx, at.offset, f.now); err != nil {
			return err
		}
	}
	return nil
}

// mirror is the CPU's copy of an allocation on a GPU, and the stretches of it that the function has been given.
type mirror struct {
	memory engine.Memory
	bytes  []byte
	given  [][2]int
}

func (d *Device) mirrorOf(at engine.Stretch, size int) unsafe.Pointer {
	i := slices.IndexFunc(d.mirrors, func(m *mirror) bool { return m.memory == at.Memory })
	if i < 0 {
		whole := engine.Bytes(make([]uint64, at.Whole/8+1))
		i, d.mirrors = len(d.mirrors), append(d.mirrors, &mirror{memory: at.Memory, bytes: whole})
	}
	m := d.mirrors[i]
	m.given = append(m.given, [2]int{at.Offset, at.Offset + size})
	d.check(m.memory.Read(d.ctx, at.Offset, m.bytes[at.Offset:][:size]))
	return unsafe.Pointer(&m.bytes[at.Offset])
}

func (m *mirror) store(ctx context.Context) error {
	for _, stretch := range m.given {
		if err := m.memory.Write(ctx, stretch[0], m.bytes[stretch[0]:stretch[1]]); err != nil {
			return err
		}
	}
	return nil
}
