package interp

import (
	"errors"
	"iter"
	"slices"
	"unsafe"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/internal/groupframe"
)

// RunItems is CallItems for a kernel that runs once.
func (m Machine) RunItems(f *ir.Func, frame groupframe.Frame, args ...Value) error {
	return m.CallItems(Decode(f), &frame, args).Err
}

// CallBox runs a kernel that has been through the barriers pass, on the box that frame describes.
// The machine supplies the frame's memory, full of garbage, and the first argument; args are the others.
func (m Machine) CallBox(p *Program, frame *groupframe.Frame, args []Value) *Outcome {
	r := m.newRun(p)
	arenas := [...]int64{ir.NoArena: 0, ir.OneArena: 1, ir.ArenaPerItem: itemCount(frame)}[p.f.Kernel.Arenas]
	r.Err = catch(func() { r.call(append([]Value{r.newBox(frame, arenas, false)}, args...)) })
	return r.Outcome
}

// CallItems is CallBox for a kernel before the barriers pass. Its local memory starts zeroed.
// Between barriers the items run one after another, in the order of their linear ids.
func (m Machine) CallItems(p *Program, frame *groupframe.Frame, args []Value) *Outcome {
	r := m.newRun(p)
	if m.Reference {
		r.races = &races{}
	}
	err := catch(func() {
		arenas := either(p.f.Kernel.Arenas == ir.NoArena, 0, itemCount(frame))
		args = append([]Value{r.newBox(frame, arenas, true)}, args...)
		items := make([]*item, itemCount(frame))
		for i := range items {
			items[i] = &item{id: int64(i), frame: frame, barriers: [2]int32{ir.WorkGroup: 1}}
		}
		either(p.meets, r.interleave, r.runInTurn)(items, args)
	})
	if err != nil {
		r.Err = err
	}
	return r.Outcome
}

const (
	localField   = int64(groupframe.LocalOffset)
	dynamicField = int64(groupframe.DynamicOffset)
	scratchField = int64(groupframe.ScratchOffset)
	privateField = int64(groupframe.PrivateOffset)
)

func itemCount(frame *groupframe.Frame) int64 { return frame.Size[0] * frame.Size[1] * frame.Size[2] }

// newBox returns a pointer to a copy of frame that has memory.
func (r *run) newBox(frame *groupframe.Frame, arenas int64, zeroed bool) Value {
	k, box := r.program.f.Kernel, r.newObject(privateField+8)
	for i, number := range unsafe.Slice(&frame.Origin[0], localField/8) {
		writeLane(box.Bytes[8*i:], 8, uint64(number))
	}
	attach := func(field, size int64, zeroed bool) {
		object := r.newObject(size)
		if !zeroed {
			r.scramble(object)
		}
		box.SetPointer(field, object.Start())
	}
	attach(localField, int64(k.LocalBytes), zeroed)
	attach(dynamicField, frame.DynamicSize, zeroed)
	attach(scratchField, int64(k.ScratchBytes), false)
	attach(privateField, arenas*frame.PrivateStride, false)
	box.ReadOnly = zeroed // only a box's code writes there, and so items need not be watched for races on it
	return box.Start()
}

// item is a work-item.
type item struct {
	id       int64
	frame    *groupframe.Frame
	barriers [2]int32 // see event

	// Of an item that runs as a coroutine.
	resume    func() (*instr, bool)
	yield     func(*instr) bool
	err       error
	waitingAt *instr // a Barrier or Collective; nil once the item has returned
	operand   cell
	from      uint64 // of a shuffle
	result    cell
}

func (t *thread) runItem(it *item, args []Value) {
	t.item = it
	it.err = catch(func() {
		t.start(args)
		t.block(t.program.body)
	})
}

// settle ends the run if an item has failed. After a panic the others go on, since one of them may race with it.
func (r *run) settle(it *item) {
	p, panicked := errors.AsType[*Panic](it.err)
	switch {
	case panicked && r.Err == nil:
		p.Item, r.Err = it.id, p
	case !panicked && it.err != nil:
		panic(abort{it.err})
	}
}

func (r *run) runInTurn(items []*item, args []Value) {
	t := r.thread(0)
	for _, it := range items {
		t.runItem(it, args)
		r.settle(it)
	}
}

func (r *run) interleave(items []*item, args []Value) {
	const coroutineSteps = 200
	for i, it := range items {
		r.spend(coroutineSteps)
		t := r.thread(i)
		var stop func()
		it.resume, stop = iter.Pull(func(yield func(*instr) bool) {
			it.yield = yield
			t.runItem(it, args)
		})
		defer stop()
	}
	for ready := items; len(ready) > 0; ready = r.release(items) {
		for _, it := range ready {
			it.waitingAt, _ = it.resume()
			r.settle(it)
		}
	}
	if r.Err == nil && slices.ContainsFunc(items, func(it *item) bool { return it.waitingAt != nil }) {
		r.Err = ErrDivergence
	}
}

func (t *thread) itemOp(in *instr) {
	const switchSteps = 20
	it := t.item
	if it == nil {
		fail(in.Value, "a work-item operation outside CallItems")
	}
	switch in.op {
	case ir.LocalID:
		id := it.id
		for _, size := range it.frame.Size[:in.Aux] {
			id /= size
		}
		t.regs[in.out.slot] = uint64(id % it.frame.Size[in.Aux])
		return
	case ir.ArenaOffset:
		t.regs[in.out.slot] = uint64(it.id * it.frame.PrivateStride)
		return
	case ir.Collective:
		it.operand, it.from = t.cell(in.x), t.regs[in.y]
		if len(in.args) > 1 {
			t.observe(in.Value, in.args[1], "a shuffle")
		}
	}
	t.spend(switchSteps)
	if !it.yield(in) {
		panic(abort{ErrDivergence})
	}
	if in.op == ir.Collective {
		t.setCell(in.out.slot, it.result)
	} else {
		it.barriers[in.Aux]++
	}
}

// release completes each meeting that all its members have reached, and returns those members.
func (r *run) release(items []*item) []*item {
	if r.meet(items, ir.WorkGroup) {
		return items
	}
	var ready []*item
	for members := range slices.Chunk(items, groupframe.SubGroupSize) {
		if r.meet(members, ir.SubGroup) {
			ready = append(ready, members...)
		}
	}
	return ready
}

func (r *run) meet(members []*item, scope ir.Scope) bool {
	in := members[0].waitingAt
	if in == nil || slices.ContainsFunc(members, func(it *item) bool { return it.waitingAt != in }) {
		return false
	}
	if in.op == ir.Barrier {
		return ir.Scope(in.Aux) == scope
	}
	if in.GroupOp().Scope != scope {
		return false
	}
	r.collect(in.Value, members)
	return true
}
