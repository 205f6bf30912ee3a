package interp

import (
	"errors"
	"iter"
	"slices"
	"unsafe"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/internal/groupframe"
)

// RunBox calls a kernel that has been through the barriers pass, on the box that frame describes.
// The machine supplies the frame's memory, full of garbage, and the first argument; args are the others.
func (m Machine) RunBox(f *ir.Func, frame groupframe.Frame, args ...Value) error {
	arenas := [...]int64{ir.NoArena: 0, ir.OneArena: 1, ir.ArenaPerItem: itemCount(&frame)}[f.Kernel.Arenas]
	_, err := m.Run(f, append([]Value{newBox(f.Kernel, &frame, arenas)}, args...)...)
	if p, ok := errors.AsType[*Panic](err); ok && p.Item == 0 {
		p.Item = frame.FaultItem
	}
	return err
}

// RunItems is RunBox for a kernel before the barriers pass. Its local memory starts zeroed.
// Between barriers the items run one after another, in the order of their linear ids.
func (m Machine) RunItems(f *ir.Func, frame groupframe.Frame, args ...Value) error {
	items := make([]*item, itemCount(&frame))
	box := newBox(f.Kernel, &frame, int64(len(items)))
	clear(box.Object.pointerAt(localField).Object.Bytes)
	clear(box.Object.pointerAt(dynamicField).Object.Bytes)
	args = append([]Value{box}, args...)
	shared := m.newRun()
	for i := range items {
		it, t := &item{id: int64(i), frame: &frame}, shared.newThread(f)
		items[i], t.item = it, it
		var stop func()
		it.resume, stop = iter.Pull(func(yield func(*ir.Value) bool) {
			it.yield = yield
			_, it.err = t.call(args)
		})
		defer stop()
	}
	for ready := items; len(ready) > 0; ready = release(items) {
		for _, it := range ready {
			it.waitingAt, _ = it.resume()
			if p, ok := errors.AsType[*Panic](it.err); ok {
				p.Item = it.id
			}
			if it.err != nil {
				return it.err
			}
		}
	}
	if slices.ContainsFunc(items, func(it *item) bool { return it.waitingAt != nil }) {
		return ErrDivergence
	}
	return nil
}

const (
	localField   = int64(unsafe.Offsetof(groupframe.Frame{}.Local))
	dynamicField = int64(unsafe.Offsetof(groupframe.Frame{}.Dynamic))
	scratchField = int64(unsafe.Offsetof(groupframe.Frame{}.Scratch))
	privateField = int64(unsafe.Offsetof(groupframe.Frame{}.Private))
)

func itemCount(frame *groupframe.Frame) int64 { return frame.Size[0] * frame.Size[1] * frame.Size[2] }

// newBox returns a pointer to frame, after giving it memory.
func newBox(k *ir.Kernel, frame *groupframe.Frame, arenas int64) Value {
	box := Slice(unsafe.Slice(frame, 1))
	box.Object.SetPointer(localField, garbage(int64(k.LocalBytes), groupframe.Align))
	box.Object.SetPointer(dynamicField, garbage(frame.DynamicSize, groupframe.Align))
	box.Object.SetPointer(scratchField, garbage(int64(k.ScratchBytes), groupframe.Align))
	box.Object.SetPointer(privateField, garbage(arenas*frame.PrivateStride, groupframe.Align))
	return box
}

// item is a work-item, run as a coroutine.
type item struct {
	id    int64
	frame *groupframe.Frame

	resume func() (*ir.Value, bool)
	yield  func(*ir.Value) bool
	err    error

	waitingAt *ir.Value // a Barrier or Collective; nil once the item has returned
	operands  []Value
	result    uint64
}

func (t *thread) itemOp(v *ir.Value, args []Value) Value {
	it := t.item
	if it == nil {
		fail(v, "a work-item operation outside RunItems")
	}
	switch v.Op {
	case ir.LocalID:
		id := it.id
		for _, size := range it.frame.Size[:v.Aux] {
			id /= size
		}
		return Int(id % it.frame.Size[v.Aux])
	case ir.ArenaOffset:
		return Int(it.id * it.frame.PrivateStride)
	}
	it.operands = args
	if !it.yield(v) {
		fail(v, "the run has ended")
	}
	return Bits(it.result)
}

// release completes each meeting that all its members have reached, and returns those members.
func release(items []*item) []*item {
	if meet(items, ir.WorkGroup) {
		return items
	}
	var ready []*item
	for members := range slices.Chunk(items, groupframe.SubGroupSize) {
		if meet(members, ir.SubGroup) {
			ready = append(ready, members...)
		}
	}
	return ready
}

func meet(members []*item, scope ir.Scope) bool {
	v := members[0].waitingAt
	if v == nil || slices.ContainsFunc(members, func(it *item) bool { return it.waitingAt != v }) {
		return false
	}
	if v.Op == ir.Barrier {
		return ir.Scope(v.Aux) == scope
	}
	if v.GroupOp().Scope != scope {
		return false
	}
	collect(v, members)
	return true
}
