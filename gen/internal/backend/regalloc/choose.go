package regalloc

import (
	"math"

	"github.com/lanes/lanes/gen/internal/backend/mach"
)

func (a *allocator) isFree(r mach.Reg) bool { return r != 0 && a.regs[r].value == nil && !a.locked[r] }

// free returns the best unused register for v, or 0.
func (a *allocator) free(v *value) mach.Reg {
	if v.web.hint == 0 && v.web.run != nil {
		a.reserveRun(v.web.run)
	}
	if a.isFree(v.web.hint) {
		return v.web.hint
	}
	if r := a.usual(v); a.isFree(r) && a.contention(r, v) == 0 {
		return r
	}
	best, least := mach.Reg(0), math.Inf(1)
	for _, r := range a.files[v.Class] {
		if !a.isFree(r) {
			continue
		}
		cost := a.contention(r, v)
		if cost == 0 {
			return r
		}
		if cost < least {
			best, least = r, cost
		}
	}
	return best
}

// usualRegisters is how many at the start of a file may be usual ones. A yield does not keep the others.
const usualRegisters = 16

// usual returns the register for all loads of an argument, or 0. Each load but the first is then often redundant.
// They are handed out from the end of those, where other values come last.
func (a *allocator) usual(v *value) mach.Reg {
	file := a.files[mach.General]
	file = file[:min(len(file), usualRegisters)]
	if v.usual == 0 && v.Class == mach.General && v.Home.Area == mach.Argument && len(v.uses) > 1 && a.usuals < len(file)/2 {
		a.usuals++
		v.usual = file[len(file)-a.usuals]
	}
	return v.usual
}

// take returns an empty register for v, and locks it.
func (a *allocator) take(v *value) mach.Reg {
	r := a.free(v)
	if r == 0 {
		r = a.victim(v.Class)
		a.evict(a.regs[r].value)
	}
	a.locked[r] = true
	return r
}

// victim returns the register whose value is the cheapest to do without.
func (a *allocator) victim(c mach.Class) mach.Reg {
	best, furthest := mach.Reg(0), -1
	for _, r := range a.files[c] {
		if a.locked[r] {
			continue
		}
		distance := a.nextUse(a.regs[r].value)
		if a.regs[r].clean {
			distance *= 2 // it costs a load but no store
		}
		if distance > furthest {
			best, furthest = r, distance
		}
	}
	if best == 0 {
		panic("regalloc: " + a.source.Op + " has more operands than there are registers")
	}
	return best
}

func (a *allocator) evict(v *value) {
	a.save(v)
	a.release(v)
}

// What each way to get at an operand costs, for comparing the forms of one instruction.
const (
	costFolded  = 1
	costVariant = 1
	costOffHint = 4
	costMove    = 8
)

// cheapestForm returns in or a variant, with an input that is in memory folded in if it can be.
func (a *allocator) cheapestForm(in *mach.Instr) *mach.Instr {
	best := in
	least, fold := a.formCost(in)
	if least > costFolded {
		for _, form := range a.forms(in)[1:] {
			if cost, i := a.formCost(form); cost+costVariant < least {
				best, least, fold = form, cost+costVariant, i
			}
		}
	}
	if fold >= 0 {
		best.Operands[fold] = a.values[best.Operands[fold].Reg].memory()
	}
	return best
}

// formCost also returns the operand to fold, or -1.
func (a *allocator) formCost(in *mach.Instr) (cost, fold int) {
	fold = -1
	for i, r := range in.Inputs() {
		v, o := &a.values[r], &in.Operands[i]
		switch {
		case v.in == 0 && fold < 0 && a.folds(in, i):
			cost, fold = cost+costFolded, i
		case v.in == 0, o.IsTied() && !a.dies(v):
			cost += costMove
		case o.IsTied():
			if hint := a.values[o.Reg].web.hint; hint != 0 && hint != v.in {
				cost += costOffHint
			}
		}
	}
	return cost, fold
}

// folds reports whether operand i of in could be read from memory.
func (a *allocator) folds(in *mach.Instr, i int) bool {
	o := &in.Operands[i]
	if o.Kind != mach.Register || o.Role != mach.Use {
		return false
	}
	v := &a.values[o.Reg]
	return v.memory().Kind == mach.Memory && o.Size <= v.Size && occurrences(in, v) == 1 && a.machine.Folds(in, i, v.memory())
}

func occurrences(in *mach.Instr, v *value) int {
	n := 0
	for _, r := range in.Inputs() {
		if r == v.id {
			n++
		}
	}
	return n
}

// A burst is a few uses of a vector in close succession, as of a constant by all the registers of a wide value.
const (
	leastBurst = 3
	burstGap   = 2 * 8 // positions between two of its uses
)

// borrowFor loads the inputs of in that begin a burst, if registers are spare. Folded, each use would be a load.
func (a *allocator) borrowFor(in *mach.Instr) {
	for _, r := range in.Inputs() {
		v := &a.values[r]
		if v.in != 0 || v.Class != mach.Vector || v.memory().Kind != mach.Memory || a.block.Cold > 0 || a.spare(v.Class) < 2 {
			continue
		}
		last, n := a.pos, 0
		for _, u := range v.hot[firstFrom(v.hot, a.pos):] {
			if u.pos > last+burstGap || u.pos >= a.starts[a.block.Index+1] {
				break
			}
			last, n = u.pos, n+1
		}
		if n >= leastBurst {
			a.load(r)
			a.locked[v.in], v.borrowedTo = false, last
		}
	}
}

func (a *allocator) spare(c mach.Class) (n int) {
	for _, r := range a.files[c] {
		if a.isFree(r) {
			n++
		}
	}
	return n
}
