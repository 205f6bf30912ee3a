package mach

import "slices"

// clearFlagPath moves what would change the flags between two links in front of their chain, as the AND in
//
//	ADC a, x; AND mask, b; ADC b, y
//
// Instrs starts with the chain's first group and ends before the later link. It reports whether the flags now pass
// from instrs[from] to the end; if they cannot, it changes nothing.
func (b *Builder) clearFlagPath(instrs []*Instr, from int) bool {
	moves := map[int]bool{} // by group
	for _, in := range instrs[from+1:] {
		if !b.selector.KeepsFlags(in) {
			moves[in.group] = true
		}
	}
	if len(moves) == 0 {
		return true
	}
	// What moves takes its inputs along, and a group moves as one.
	wanted, loads := map[Reg]bool{}, false
	for end := len(instrs); end > 0; {
		group := instrs[groupStart(instrs, end-1):end]
		id := group[0].group
		end -= len(group)
		moves[id] = moves[id] || slices.ContainsFunc(group, func(in *Instr) bool { return in.definesAny(wanted) })
		if !moves[id] {
			if loads && b.needed[id] {
				return false // it may be a store
			}
			continue
		}
		if b.needed[id] || b.carrying[id] {
			return false
		}
		for _, in := range group {
			loads = loads || slices.ContainsFunc(in.Operands, func(o Operand) bool { return o.Kind == Memory })
			for _, r := range in.Inputs() {
				wanted[r] = true
			}
		}
	}
	moved := slices.DeleteFunc(slices.Clone(instrs), func(in *Instr) bool { return !moves[in.group] })
	left := slices.DeleteFunc(slices.Clone(instrs), func(in *Instr) bool { return moves[in.group] })
	copy(instrs, append(moved, left...))
	return true
}

// groupStart returns the place of the first instruction in the group of instrs[i].
func groupStart(instrs []*Instr, i int) int {
	for i > 0 && instrs[i-1].group == instrs[i].group {
		i--
	}
	return i
}

func (in *Instr) definesAny(regs map[Reg]bool) bool {
	return slices.ContainsFunc(in.Operands, func(o Operand) bool { return o.IsDef() && regs[o.Reg] })
}
