package mach

import "slices"

// origin is what defines a register: a group of instructions, or a block's parameter.
type origin struct {
	group int
	block *Block
	param int
}

// prune drops the groups and parameters whose values nothing needs.
func (b *Builder) prune() {
	live, kept := b.mark()
	for _, block := range b.Blocks {
		block.Instrs = slices.DeleteFunc(block.Instrs, func(in *Instr) bool {
			if in.Op == keepRoot {
				return !live[in.Operands[0].Reg]
			}
			return in.Op != Jump && !kept[in.group]
		})
		isDead := func(r Reg) bool { return !live[r] }
		if !slices.ContainsFunc(block.Params, isDead) {
			continue
		}
		for _, pred := range block.Preds {
			jump := pred.Last()
			passed := jump.Operands[:0]
			for k, arg := range jump.Operands {
				if live[block.Params[k]] {
					passed = append(passed, arg)
				}
			}
			jump.Operands = passed
		}
		block.Params = slices.DeleteFunc(block.Params, isDead)
	}
}

// mark returns the registers and the groups that are needed.
func (b *Builder) mark() (live, kept []bool) {
	origins := make([]origin, len(b.Regs))
	inputs := make([][]Reg, len(b.needed))
	for _, block := range b.Blocks {
		for k, r := range block.Params {
			origins[r] = origin{block: block, param: k}
		}
		for _, in := range block.Instrs {
			if in.Op == Jump || in.Op == keepRoot {
				continue
			}
			for _, r := range in.Inputs() {
				inputs[in.group] = append(inputs[in.group], r)
			}
			for _, o := range in.Operands {
				if o.IsDef() {
					origins[o.Reg].group = in.group
				}
			}
		}
	}
	for group, r := range b.follows {
		inputs[group] = append(inputs[group], r)
	}
	live, kept = make([]bool, len(b.Regs)), slices.Clone(b.needed)
	var work []Reg
	for group, needed := range kept {
		if needed {
			work = append(work, inputs[group]...)
		}
	}
	for len(work) > 0 {
		r := work[len(work)-1]
		work = work[:len(work)-1]
		switch from := origins[r]; {
		case live[r]:
		case from.block != nil:
			for _, pred := range from.block.Preds {
				work = append(work, pred.Last().Operands[from.param].Reg)
			}
		case !kept[from.group]:
			kept[from.group] = true
			work = append(work, inputs[from.group]...)
		}
		live[r] = true
	}
	return live, kept
}
