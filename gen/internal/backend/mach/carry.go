package mach

import (
	"cmp"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// A chain of bits.Add64 or Sub64 passes its carries on in a flag. Each link is selected by itself, as
//
//	flag = carry in; sum, flag = x + y + flag; carry out = flag
//
// and the first step is dropped afterwards where the link before has left that very carry in the flag, or can be made to.

// Carrier is the part of a Selector that works with the carry flag. For a subtraction the carry is a borrow.
type Carrier interface {
	// SetCarry emits one instruction that moves a 0 or 1 to the flag.
	SetCarry(subtracts bool, bit Operand)
	// AddCarrying emits x + y or x - y, with the flag if carryIn is set, and sets the flag.
	AddCarrying(subtracts, carryIn bool, x, y *ir.Value) Operand
	// GetCarry emits what turns the flag into a 0 or 1.
	GetCarry(subtracts bool) Operand
	// KeepsFlags reports whether an instruction is sure to leave the flags alone.
	KeepsFlags(in *Instr) bool
}

// handover is a SetCarry, and the AddCarrying whose flag it may find.
type handover struct{ from, set *Instr }

// selectLink defines the sum and the carry of l.
func (b *Builder) selectLink(l *carryLink) {
	last := func() *Instr { return b.block.Instrs[len(b.block.Instrs)-1] }
	if l.in != nil {
		b.selector.SetCarry(l.subtracts, b.Reg(l.in))
		if before := b.links[l.in]; before != nil && before.carry == l.in && before.subtracts == l.subtracts {
			b.handovers = append(b.handovers, handover{before.made, last()})
		}
	}
	sum := b.selector.AddCarrying(l.subtracts, l.in != nil, l.x, l.y)
	l.made = last()
	b.carrying[l.made.group] = true
	if l.sum != nil {
		b.Define(l.sum, sum)
	}
	if l.carry != nil {
		b.Separate()
		b.follows[len(b.needed)-1], b.carrying[len(b.needed)-1] = sum.Reg, true
		b.Define(l.carry, b.Bounded(b.selector.GetCarry(l.subtracts), 1))
	}
}

// joinCarries drops each SetCarry that changes nothing, and reports whether there was one. Dead instructions must be gone.
func (b *Builder) joinCarries() bool {
	var read []int            // the groups whose flags another now reads
	heads := map[int]*Instr{} // by the group of a link: where its flags have been passed on from
	for _, block := range b.Blocks {
		for _, h := range b.handovers {
			from, set := slices.Index(block.Instrs, h.from), slices.Index(block.Instrs, h.set)
			if from < 0 || set < from {
				continue
			}
			head := cmp.Or(heads[h.from.group], h.from)
			start := groupStart(block.Instrs, slices.Index(block.Instrs, head))
			if b.clearFlagPath(block.Instrs[start:set], from-start) {
				block.Instrs = slices.Delete(block.Instrs, set, set+1)
				heads[h.set.group], read = head, append(read, h.from.group)
			}
		}
	}
	for _, group := range read {
		b.needed[group] = true
	}
	return len(read) > 0
}
