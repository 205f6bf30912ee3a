package amd64

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/backend/mach"
)

// dropRetests removes each comparison that would set the flags as they are. Every select and branch is selected with
// its own, so that nothing need keep the flags while registers are allocated.
func dropRetests(f *mach.Func) {
	for _, block := range f.Blocks {
		var last *mach.Instr // whose flags are set, and whose operands have not changed
		block.Instrs = slices.DeleteFunc(block.Instrs, func(in *mach.Instr) bool {
			switch {
			case isPlainTest(in):
				if last != nil && last.Op == in.Op && slices.EqualFunc(last.Operands, in.Operands, isSameInput) {
					return true
				}
				last = in
			case last != nil && (!keepsFlags(in) || changesInput(in, last)):
				last = nil
			}
			return false
		})
	}
}

// isPlainTest matches a comparison of integers that reads no memory.
func isPlainTest(in *mach.Instr) bool {
	isMemory := func(o mach.Operand) bool { return o.Kind != mach.Register && o.Kind != mach.Immediate }
	return hasPrefix(in.Op, "CMP", "TEST") && len(in.Operands) == 2 && !slices.ContainsFunc(in.Operands, isMemory)
}

func isSameInput(x, y mach.Operand) bool { return x.Kind == y.Kind && x.Reg == y.Reg && x.Imm == y.Imm }

// keepsFlags matches instructions that leave the flags alone, and write only their last operand. A Move does while they are still to be read.
func keepsFlags(in *mach.Instr) bool {
	return in.Op == mach.Move || hasPrefix(in.Op, "LEA", "SET", "CMOV")
}

func changesInput(in, test *mach.Instr) bool {
	to := in.Operands[len(in.Operands)-1]
	return to.Kind == mach.Register && slices.ContainsFunc(test.Operands, func(o mach.Operand) bool { return o.Kind == mach.Register && o.Reg == to.Reg })
}
