package interp

import (
	"math"

	"github.com/lanes/lanes/gen/internal/ir"
)

// The slots of a pointer. Its poison is that of the first.
const (
	offsetSlot = iota
	objectSlot // the object's number in the run
	lowSlot    // what its Spans admit, as offsets in the object
	highSlot
	pointerSlots
)

// The machine's own memory has made-up addresses, so that no run depends on where Go puts things.
const (
	firstFreshAddress = 1 << 60
	firstDataAddress  = 1 << 61
)

func (t *thread) setPointer(slot int32, p Value) {
	number, known := t.numbers[p.Object]
	if !known {
		number = uint64(len(t.objects))
		t.objects, t.numbers[p.Object] = append(t.objects, p.Object), number
	}
	admitted := span{math.MinInt64, math.MaxInt64}
	if p.span != nil {
		admitted = *p.span
	}
	*(*[pointerSlots]uint64)(t.regs[slot:]) = [...]uint64{p.Lanes[0], number, uint64(admitted.lo), uint64(admitted.hi)}
	if t.tracking {
		clear(t.poison[slot : slot+pointerSlots])
	}
}

func (t *thread) pointerValue(slot int32) Value {
	p := t.regs[slot:]
	return Value{[]uint64{p[offsetSlot]}, t.objects[p[objectSlot]], &span{int64(p[lowSlot]), int64(p[highSlot])}}
}

func (t *thread) address(slot int32) uint64 {
	if object := t.objects[t.regs[slot+objectSlot]]; object != nil {
		return uint64(object.address) + t.regs[slot]
	}
	return t.regs[slot]
}

func (t *thread) pointerOp(in *instr) {
	out := t.lanes(in.out)
	switch in.op {
	case ir.Alloca:
		t.setPointer(in.out.slot, t.alloca(in).Start())
	case ir.Data:
		t.setPointer(in.out.slot, in.data.Start())
	case ir.Span:
		t.move(move{in.out.slot, in.x, pointerSlots})
		out[lowSlot] = uint64(max(int64(out[lowSlot]), int64(out[offsetSlot]+t.regs[in.y])))
		out[highSlot] = uint64(min(int64(out[highSlot]), int64(out[offsetSlot]+t.regs[in.z])))
	case ir.Restrict:
		t.move(move{in.out.slot, in.x, pointerSlots})
	case ir.AliasScope:
		t.setCell(in.out.slot, cell{})
	case ir.PtrAdd:
		t.move(move{in.out.slot, in.x, pointerSlots})
		out[offsetSlot] += t.regs[in.y]
		t.inherit(in.out, in.args[1])
	case ir.PtrDiff:
		t.setCell(in.out.slot, cell{bits: t.address(in.x) - t.address(in.y), poison: t.cell(in.x).poison || t.cell(in.y).poison})
	case ir.Addr:
		// Where an item's arena lies is up to the code.
		arena := t.Reference && in.Args[0].Root().Op == ir.BoxField && in.Args[0].Root().Aux == privateField
		t.setCell(in.out.slot, cell{bits: t.address(in.x), poison: t.cell(in.x).poison || arena})
	}
}

// alloca returns the thread's one object for an Alloca, with garbage in it again.
func (t *thread) alloca(in *instr) *Object {
	if t.allocas[in.alloca] == nil {
		t.allocas[in.alloca] = t.newObject(in.Aux)
	}
	object := t.allocas[in.alloca]
	object.isAlloca = true
	t.scramble(object)
	return object
}

// newObject returns zeros, aligned for any use.
func (r *run) newObject(size int64) *Object {
	const alignment = 4096
	r.reserve(size)
	r.spend(size / BytesPerStep)
	object := NewObject(r.fresh, make([]byte, size))
	r.fresh += (size + 2*alignment) &^ (alignment - 1)
	return object
}

// scramble fills an object with bytes that are not zero.
func (r *run) scramble(o *Object) {
	const period = 128
	size := int64(len(o.Bytes))
	r.spend(size / either[int64](r.Reference, 2, BytesPerStep))
	for i := range min(period, len(o.Bytes)) {
		o.Bytes[i] = byte(i*37+0xa4) | 1
	}
	for done := period; done < len(o.Bytes); done *= 2 {
		copy(o.Bytes[done:], o.Bytes[:done])
	}
	r.shadow.fill(o.address, size, either(r.Reference, poisoned, exact))
}
