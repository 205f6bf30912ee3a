package regalloc

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/backend/mach"
)

// allocateInstr emits the moves that in needs first, and returns it with physical registers.
func (a *allocator) allocateInstr(in *mach.Instr) *mach.Instr {
	a.locked = [mach.FirstVirtual]bool{}
	if in.Op == mach.Panic {
		return a.allocatePanic(in)
	}
	a.borrowFor(in)
	in = a.cheapestForm(in)
	a.fixRuns(in)
	placed := slices.Clone(in.Operands)
	a.placeFixed(in, placed)
	a.placeInputs(in, placed)
	for i, o := range in.Operands {
		switch {
		case o.Fixed != 0:
		case o.IsTied():
			placed[i].Reg = a.placeTied(in, o, placed)
		case o.Role == mach.Early:
			placed[i].Reg = a.take(&a.values[o.Reg])
		}
	}
	for _, r := range in.Inputs() {
		if v := &a.values[r]; a.dies(v) || v.borrowedTo == a.pos && a.regs[v.in].clean {
			a.release(v)
		}
	}
	a.placeResults(in, placed)
	in.Operands = placed
	if in.Op == mach.Poll {
		in.Held = a.held()
	}
	return in
}

// allocatePanic leaves in memory the inputs that are whole words there.
func (a *allocator) allocatePanic(in *mach.Instr) *mach.Instr {
	for i, r := range in.Inputs() {
		if at := a.location(&a.values[r]); at.Kind == mach.Memory && at.Size == 8 && at.Area != mach.Pool {
			in.Operands[i] = at
		}
	}
	placed := slices.Clone(in.Operands)
	a.placeInputs(in, placed)
	in.Operands = placed
	return in
}

func (a *allocator) placeInputs(in *mach.Instr, placed []mach.Operand) {
	for i, r := range in.Inputs() {
		if v := &a.values[r]; v.in != 0 && in.Operands[i].Fixed == 0 {
			a.locked[v.in] = true
		}
	}
	for i, o := range in.Operands {
		if o.Role == mach.Use && o.Fixed == 0 {
			placed[i].Reg, placed[i].Index = a.load(o.Reg), a.load(o.Index)
		}
	}
}

// load returns the register that holds r, if there is an r.
func (a *allocator) load(r mach.Reg) mach.Reg {
	v := &a.values[r]
	if r != 0 && v.in == 0 {
		to := a.take(v)
		a.move(v.memory(), mach.In(to, v.Size))
		a.put(v, to, true)
	}
	return v.in
}

// placeTied returns a register with the input of o in it, that may be overwritten.
func (a *allocator) placeTied(in *mach.Instr, o mach.Operand, placed []mach.Operand) mach.Reg {
	v := &a.values[o.From]
	alone := occurrences(in, v) == 1
	taken := slices.ContainsFunc(placed, func(p mach.Operand) bool { return p.IsDef() && p.Reg == v.in })
	if v.in != 0 && !taken {
		if a.dies(v) && (alone || o.Role == mach.Tied) {
			return v.in
		}
		a.locked[v.in] = !alone // the input itself may be the best value to evict
	}
	from := a.location(v)
	to := a.take(&a.values[o.Reg])
	if from.Kind != mach.Register || from.Reg != to {
		a.move(from, mach.In(to, v.Size))
	}
	return to
}

func (a *allocator) placeResults(in *mach.Instr, placed []mach.Operand) {
	a.locked = [mach.FirstVirtual]bool{}
	for _, o := range placed {
		if o.IsDef() && o.Reg < mach.FirstVirtual {
			a.locked[o.Reg] = true
		}
	}
	for i, o := range in.Operands {
		if !o.IsDef() {
			continue
		}
		v := &a.values[o.Reg]
		if placed[i].Reg >= mach.FirstVirtual {
			placed[i].Reg = a.take(v)
		}
		placed[i].From, v.born, v.after = 0, placed[i].Reg, in
		if v.web.hint == 0 && v.web.passed && o.Fixed == 0 {
			a.claim(v.web, v.born, v.web.spans)
		}
		if len(v.uses) > 0 {
			a.put(v, v.born, false)
		}
	}
}

// held lists what a yield at the current instruction has to preserve.
func (a *allocator) held() []mach.Held {
	var held []mach.Held
	for r, c := range a.regs {
		if c.value != nil && (c.value.Root == 0 || c.value.homed()) {
			held = append(held, mach.Held{Value: c.value.id, In: mach.Reg(r)})
		}
	}
	for _, v := range a.pointers {
		if v.spans.covers(a.pos + 1) {
			held = append(held, mach.Held{Value: v.id, In: v.in, Slot: v.memory()})
		}
	}
	return held
}
