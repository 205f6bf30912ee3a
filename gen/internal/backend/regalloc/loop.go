package regalloc

import (
	"cmp"
	"slices"

	"github.com/lanes/lanes/gen/internal/backend/mach"
)

// demand is what the usual path of a loop asks of one class of registers.
type demand struct {
	extent     span
	load       []int // the registers needed at each position if no invariant has one of its own
	invariants []*invariant
	byValue    map[*value]*invariant
}

// invariant is a value that a loop uses and does not define.
type invariant struct {
	*value
	benefit float64 // of having it in a register
	loaded  []int   // the positions at which it needs one in any case
}

// banish notes that the values in the webs of params need a register only where they are computed.
func (d *demand) banish(params []*value) {
	steps := make([]int, len(d.load)+1)
	add := func(s span, n int) {
		if from, to := max(s.from, d.extent.from), min(s.to, d.extent.to); from < to {
			steps[from-d.extent.from] += n
			steps[to-d.extent.from] -= n
		}
	}
	for _, param := range params {
		for _, s := range param.web.spans[param.web.spans.next(d.extent.from):] {
			if s.from >= d.extent.to {
				break
			}
			add(s, -1)
		}
		for _, v := range param.web.members {
			if v.def%2 == 1 {
				add(span{v.def, v.def + 1}, 1)
			}
		}
	}
	change := 0
	for at := range d.load {
		change += steps[at]
		d.load[at] += change
	}
}

func (d *demand) read(v *value, pos int, weight float64, needsRegister bool) {
	inv := d.byValue[v]
	if inv == nil {
		inv = &invariant{value: v}
		d.byValue[v], d.invariants = inv, append(d.invariants, inv)
	}
	inv.benefit += weight
	if at := pos - d.extent.from; needsRegister && (len(inv.loaded) == 0 || inv.loaded[len(inv.loaded)-1] != at) {
		inv.benefit += weight
		inv.loaded = append(inv.loaded, at)
		d.load[at]++
	}
}

// measure returns the demands of the current loop, and locks the registers that its instructions insist on.
func (a *allocator) measure() (demands [mach.NumClasses]demand) {
	loop := a.block.Loop
	extent := a.extent(loop)
	var steps [mach.NumClasses][]int
	for c := range demands {
		steps[c] = make([]int, extent.to-extent.from+1)
		demands[c] = demand{extent: extent, load: make([]int, len(steps[c])), byValue: map[*value]*invariant{}}
	}
	define := func(v *value) {
		for _, s := range v.spans[:min(len(v.spans), v.spans.next(extent.to)+1)] {
			steps[v.Class][min(s.from, extent.to)-extent.from]++
			steps[v.Class][min(s.to, extent.to)-extent.from]--
		}
	}
	for _, block := range a.Blocks[loop.Header.Index : loop.End.Index+1] {
		if block.Cold > a.block.Cold {
			continue
		}
		for _, r := range block.Params {
			define(&a.values[r])
		}
		for k, in := range block.Instrs {
			a.measureReads(&demands, in, a.starts[block.Index]+2*(k+1), block.Weight)
			for _, o := range in.Operands {
				a.locked[o.Fixed] = true
				if o.IsDef() {
					define(&a.values[o.Reg])
				}
			}
		}
	}
	for c := range demands {
		live := 0
		for at, step := range steps[c] {
			live += step
			demands[c].load[at] += live
		}
	}
	return demands
}

func (a *allocator) measureReads(demands *[mach.NumClasses]demand, in *mach.Instr, pos int, weight float64) {
	folded := false
	for i, r := range in.Inputs() {
		v := &a.values[r]
		if v.def >= a.pos {
			continue
		}
		copied := in.Op == mach.Jump || in.Operands[i].IsTied()
		folds := !copied && !folded && a.foldsInSomeForm(in, r)
		folded = folded || folds
		if copied && v.Home.Kind == mach.Immediate {
			continue // as cheap to make as to copy
		}
		demands[v.Class].read(v, pos, weight, !copied && !folds)
	}
}

func (a *allocator) foldsInSomeForm(in *mach.Instr, r mach.Reg) bool {
	for _, form := range a.forms(in) {
		for i, input := range form.Inputs() {
			if input == r && a.folds(form, i) {
				return true
			}
		}
	}
	return false
}

// maxCandidates bounds the parameters that are weighed one by one, since each takes a pass over the loop.
const maxCandidates = 128

// demote returns the parameters that stay in registers. Those that would be evicted on every trip do not.
func (d *demand) demote(params []*value, registers int) []*value {
	slices.SortStableFunc(params, func(x, y *value) int {
		return cmp.Or(len(x.hot)-len(y.hot), y.uses[0].pos-x.uses[0].pos)
	})
	if excess := len(params) - maxCandidates; excess > 0 {
		d.banish(params[:excess])
		params = params[excess:]
	}
	for {
		peak := slices.Max(d.load)
		at := d.extent.from + slices.Index(d.load, peak)
		i := slices.IndexFunc(params, func(v *value) bool { return v.web.spans.covers(at) })
		if peak <= registers || i < 0 {
			return params
		}
		d.banish(params[i : i+1])
		params = slices.Delete(params, i, i+1)
	}
}

// admit returns the invariants that get a register, and how many registers are then still unused.
func (d *demand) admit(registers int) (admitted []*value, spare int) {
	slices.SortStableFunc(d.invariants, func(x, y *invariant) int { return cmp.Compare(y.benefit, x.benefit) })
	for _, inv := range d.invariants[:min(len(d.invariants), 2*registers)] {
		change := func(n int) {
			for _, at := range inv.loaded {
				d.load[at] += n
			}
		}
		change(-1)
		if slices.Max(d.load)+len(admitted) < registers {
			admitted = append(admitted, inv.value)
		} else {
			change(1)
		}
	}
	return admitted, registers - len(admitted) - slices.Max(d.load)
}

// enterLoop decides what is in registers at the top of a loop.
func (a *allocator) enterLoop() {
	arrivals := a.inherit(a.block.Preds[0])
	demands := a.measure()
	before := a.regs
	var params, kept []*value
	for c, d := range demands {
		var ofClass []*value
		for _, r := range a.block.Params {
			if v := &a.values[r]; v.Class == mach.Class(c) && len(v.uses) > 0 {
				ofClass = append(ofClass, v)
			}
		}
		params = append(params, d.demote(ofClass, len(a.files[c]))...)
		admitted, spare := d.admit(len(a.files[c]))
		kept = slices.Concat(kept, admitted, a.bystanders(mach.Class(c), &d, spare))
	}
	for r, c := range before {
		if c.value != nil && (a.locked[r] || !slices.Contains(kept, c.value)) {
			a.release(c.value)
		}
	}
	for k, r := range a.block.Params {
		if param := &a.values[r]; slices.Contains(params, param) && a.isFree(arrivals[k]) {
			a.receive(param, arrivals[k])
		}
	}
	for _, param := range params {
		if param.in == 0 {
			a.receive(param, a.free(param))
		}
	}
	for _, v := range kept {
		if r := a.free(v); v.in == 0 && r != 0 {
			was, held := before.find(v)
			a.put(v, r, !held || was.clean)
		}
	}
	a.claimAll()
}

// bystanders returns up to n values that the loop does not use, and that may as well stay where they are.
func (a *allocator) bystanders(c mach.Class, d *demand, n int) []*value {
	var idle []*value
	for _, r := range a.files[c] {
		if v := a.regs[r].value; v != nil && d.byValue[v] == nil {
			idle = append(idle, v)
		}
	}
	slices.SortStableFunc(idle, func(x, y *value) int {
		if x.homed() != y.homed() {
			return y.def - x.def
		}
		return a.nextUse(x) - a.nextUse(y)
	})
	return idle[:max(0, min(n, len(idle)))]
}

// claimAll asks that each value at the top of the loop be in the same register at the bottom.
func (a *allocator) claimAll() {
	for r, c := range a.regs {
		switch {
		case c.value == nil:
		case c.value.def == a.pos:
			a.claim(c.value.web, mach.Reg(r), c.value.web.spans)
		default:
			a.claim(c.value.web, mach.Reg(r), spans{a.extent(a.block.Loop)})
		}
	}
}
