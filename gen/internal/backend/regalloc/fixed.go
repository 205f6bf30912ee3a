package regalloc

import (
	"math"
	"slices"

	"github.com/lanes/lanes/gen/internal/backend/mach"
)

// placeFixed clears the registers that in insists on, and copies its inputs into them.
func (a *allocator) placeFixed(in *mach.Instr, placed []mach.Operand) {
	for i, o := range in.Operands {
		if o.Fixed != 0 {
			a.locked[o.Fixed], placed[i].Reg = true, o.Fixed
		}
	}
	for _, o := range in.Operands {
		if v := a.regs[o.Fixed].value; v != nil && !a.mayStay(in, v) {
			a.relocate(v)
		}
	}
	for _, o := range in.Operands {
		if r := o.Inputs()[0]; o.Fixed != 0 && r != 0 && a.values[r].in != o.Fixed {
			v := &a.values[r]
			a.move(a.location(v), mach.In(o.Fixed, v.Size))
			if v.in == 0 && !overwrites(in, o.Fixed) {
				a.put(v, o.Fixed, true)
			}
		}
	}
}

func overwrites(in *mach.Instr, r mach.Reg) bool {
	return slices.ContainsFunc(in.Operands, func(o mach.Operand) bool { return o.Fixed == r && o.IsDef() })
}

// mayStay reports whether v can be left in a register that in insists on.
func (a *allocator) mayStay(in *mach.Instr, v *value) bool {
	for _, o := range in.Operands {
		if o.Fixed != v.in {
			continue
		}
		input := o.Inputs()[0]
		early := o.Role == mach.Early || o.Role == mach.TiedEarly && occurrences(in, v) > 1
		if early || input != 0 && input != v.id || o.IsDef() && !a.dies(v) {
			return false
		}
	}
	return true
}

func (a *allocator) relocate(v *value) {
	to := a.free(v)
	if to == 0 {
		a.evict(v)
		return
	}
	clean := a.regs[v.in].clean
	a.move(a.location(v), mach.In(to, v.Size))
	a.release(v)
	a.put(v, to, clean)
}

// runs returns each list of operands of in that need consecutive registers.
func runs(in *mach.Instr) [][]mach.Operand {
	var found [][]mach.Operand
	for i := 0; i < len(in.Operands); {
		end := i + 1
		for end < len(in.Operands) && in.Operands[end].Follows {
			end++
		}
		if end > i+1 {
			found = append(found, in.Operands[i:end])
		}
		i = end
	}
	return found
}

// fixRuns chooses the consecutive registers that take the fewest moves.
func (a *allocator) fixRuns(in *mach.Instr) {
	for _, run := range runs(in) {
		file := a.files[a.values[run[0].Reg].Class]
		best, least := mach.Reg(0), math.Inf(1)
		for _, first := range file {
			cost := 0.0
			for i, o := range run {
				if !slices.Contains(file, first+mach.Reg(i)) {
					cost = math.Inf(1)
					break
				}
				cost += a.runCost(o, first+mach.Reg(i))
			}
			if cost < least {
				best, least = first, cost
			}
		}
		for i := range run {
			run[i].Fixed = best + mach.Reg(i)
		}
	}
}

func (a *allocator) runCost(o mach.Operand, r mach.Reg) float64 {
	v, occupant := &a.values[o.Reg], a.regs[r].value
	switch {
	case occupant == v, occupant == nil && o.IsDef() && v.web.hint == r:
		return 0
	case occupant != nil:
		return 3
	case a.contention(r, v) > 0:
		return 2
	}
	return 1
}

func (a *allocator) noteRuns(in *mach.Instr) {
	for _, operands := range runs(in) {
		var run []*value
		for _, o := range operands {
			run = append(run, &a.values[o.Reg])
		}
		for _, v := range run {
			if v.run == nil && !operands[0].IsDef() {
				v.run = run
			}
		}
	}
}

// reserveRun steers the values of a run that are yet to come into consecutive registers.
func (a *allocator) reserveRun(run []*value) {
	file := a.files[run[0].Class]
	for _, first := range slices.Backward(file) {
		fits := true
		for i, v := range run {
			r := first + mach.Reg(i)
			fits = fits && slices.Contains(file, r) && (v.in == r || v.in == 0 && a.isFree(r) && a.contention(r, v) == 0)
		}
		if !fits {
			continue
		}
		for i, v := range run {
			a.claim(v.web, first+mach.Reg(i), v.web.spans)
		}
		return
	}
}
