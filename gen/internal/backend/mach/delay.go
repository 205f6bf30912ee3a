package mach

import "slices"

// delayUpdates computes the next value of a carried vector after the last use of the present one,
// where only their order stands in the way of their sharing a register.
func (f *Func) delayUpdates() {
	replaces := map[Reg]Reg{}
	for _, header := range f.Blocks {
		if !header.IsHeader() || len(header.Preds) < 2 {
			continue
		}
		for k, param := range header.Params {
			if f.Regs[param].Class == Vector {
				replaces[header.Preds[1].Last().Operands[k].Reg] = param
			}
		}
	}
	for _, block := range f.Blocks {
		for i := len(block.Instrs) - 2; i >= 0; i-- {
			if next := block.Instrs[i].onlyResult(); replaces[next] != 0 {
				delay(block.Instrs[i:len(block.Instrs)-1], next, replaces[next])
			}
		}
	}
}

// onlyResult returns the register that in defines, if it has one and in reads nothing but registers and numbers.
// An immediate with a name is a condition, which reads the flags.
func (in *Instr) onlyResult() (result Reg) {
	for _, o := range in.Operands {
		if o.Kind == Memory || o.Symbol != "" || o.IsDef() && result != 0 {
			return 0
		}
		if o.IsDef() {
			result = o.Reg
		}
	}
	return result
}

func (in *Instr) reads(r Reg) bool {
	for _, input := range in.Inputs() {
		if input == r {
			return true
		}
	}
	return false
}

// maxDelay bounds how much longer the inputs of a delayed instruction live.
const maxDelay = 16

// delay moves the first of instrs, which defines next, past those that read present, unless next is needed sooner.
func delay(instrs []*Instr, next, present Reg) {
	last := 0
	for i, in := range instrs[:min(len(instrs), maxDelay)] {
		if in.reads(next) {
			break
		}
		if in.reads(present) {
			last = i
		}
	}
	copy(instrs, append(slices.Clone(instrs[1:last+1]), instrs[0]))
}
