package interp

import "github.com/lanes/lanes/gen/internal/ir"

var (
	intAtomics = map[ir.AtomicKind]ir.Op{
		ir.AtomicAdd: ir.Add, ir.AtomicMinS: ir.MinS, ir.AtomicMinU: ir.MinU, ir.AtomicMaxS: ir.MaxS,
		ir.AtomicMaxU: ir.MaxU, ir.AtomicAnd: ir.And, ir.AtomicOr: ir.Or, ir.AtomicXor: ir.Xor,
	}
	floatAtomics = map[ir.AtomicKind]ir.Op{ir.AtomicAdd: ir.FAdd, ir.AtomicMinS: ir.FMin, ir.AtomicMaxS: ir.FMax}
)

func (t *thread) atomic(in *instr) {
	distance := t.distance(in)
	t.load(in, in.x, distance, in.out)
	object, offset := t.reach(in, in.x, distance, int64(in.to.Size()))
	old := t.cell(in.out.slot)
	next := t.afterAtomic(in, old)
	// Items and the iterations of a marked loop do their atomics in any order.
	if t.Reference && (t.item != nil || t.program.marked) {
		next.poison = !t.commutes(in, object.address+offset) || next.poison
		t.setCell(in.out.slot, cell{bits: old.bits, poison: true})
	}
	writeLane(object.Bytes[offset:], in.to.Size(), next.bits)
	t.stored(in, object, offset, next)
}

// afterAtomic returns what an Atomic leaves in memory that held old.
func (t *thread) afterAtomic(in *instr, old cell) cell {
	kind, x := ir.AtomicKind(in.Aux), t.cell(in.z)
	switch kind {
	case ir.AtomicSwap:
		return x
	case ir.AtomicCAS:
		expected := t.cell(in.last().slot)
		next := either(old.bits == expected.bits, x, old)
		loose := t.Reference && (old.hasLooseBits(in.to) || expected.hasLooseBits(in.to))
		next.poison = next.poison || old.poison || expected.poison || loose
		return next
	}
	op, ok := either(in.to.IsFloat(), floatAtomics, intAtomics)[kind]
	if !ok {
		fail(in.Value, "no such atomic on %s", in.Type)
	}
	return t.combine(op, in.to, old, x)
}

// atomicKind tells apart the atomics that do not commute with one another.
type atomicKind struct {
	kind    ir.AtomicKind
	of      ir.Kind
	address int64
}

// commutes records an Atomic, and reports whether its order among those so far on the same bytes is of no account.
func (r *run) commutes(in *instr, address int64) bool {
	const word = 4
	this := atomicKind{ir.AtomicKind(in.Aux), in.to, address}
	commutes := this.kind != ir.AtomicSwap && this.kind != ir.AtomicCAS && (this.kind != ir.AtomicAdd || in.to.IsInt())
	if r.atomics == nil {
		r.atomics = map[int64]atomicKind{}
	}
	for at := address; at < address+int64(in.to.Size()); at += word {
		if earlier, found := r.atomics[at]; found && earlier != this {
			// Every later one then differs too, so that an operand that absorbs poison cannot clear it.
			this, commutes = atomicKind{}, false
		}
		r.atomics[at] = this
	}
	if !commutes {
		r.atomics[address] = atomicKind{}
	}
	return commutes
}
