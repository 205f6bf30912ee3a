package amd64

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/backend/mach"
	"github.com/lanes/lanes/gen/internal/ir"
)

// selector chooses x86 instructions. Mnemonics and the order of operands are those of Go's assembler,
// with suffixes as in "VADDPS.BCST.Z", and avo checks every instruction.
//
// An operand's Size picks X, Y or Z; the width of a general register follows from the mnemonic.
// Nothing here need pick the best form: the operands of commutative instructions and the three
// forms of an FMA are exchanged as suits, and constants and spilled values become memory
// operands wherever there is such a form.
type selector struct {
	*mach.Builder
	*machine
	products   map[factors]wideProduct
	divided    map[division]halfUsed
	lastPinned *ir.Value // the factor that the last MULX had in DX
}

// Select implements mach.Selector.
func (s *selector) Select(v *ir.Value) {
	switch {
	case v.Type.IsVector() || slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return arg.Type.IsVector() }):
		s.vector(v)
	default:
		s.scalar(v)
	}
}

// rm is Reg, but lets the instruction read memory instead if v is a Load with no other use.
// It is for an operand, in any position, of which the instruction reads no more bytes than v has.
func (s *selector) rm(v *ir.Value) mach.Operand {
	x := s.Reg(v)
	if load := s.FoldableLoad(v); load != nil {
		if at, ok := s.plainAddress(load); ok {
			x.Load = &at
		}
	}
	return x
}

// emit adds an instruction. Registers are read, unless they come from Temp or Tie.
func (s *selector) emit(name string, operands ...mach.Operand) *mach.Instr {
	return s.Add(s.foldLoad(&mach.Instr{Op: name, Operands: slices.Clone(operands)}))
}

func (s *selector) produce(name string, to mach.Operand, operands []mach.Operand) mach.Operand {
	s.emit(name, append(slices.Clip(operands), to)...)
	return to.Value()
}

// vec adds an instruction whose last operand is a new vector register of size bytes, and returns that.
func (s *selector) vec(name string, size int, operands ...mach.Operand) mach.Operand {
	return s.produce(name, s.Temp(mach.Vector, size), operands)
}

// gp is vec for a general register.
func (s *selector) gp(name string, operands ...mach.Operand) mach.Operand {
	return s.produce(name, s.Temp(mach.General, 8), operands)
}

// update adds an instruction that reads and writes its last operand. It works on a copy, which it returns.
func (s *selector) update(name string, operands ...mach.Operand) mach.Operand {
	last := len(operands) - 1
	tied := s.Tie(operands[last])
	tied.Load = operands[last].Load
	return s.produce(name, tied, operands[:last])
}

// foldLoad returns in or a variant of it that reads one of its loads from memory, if there is one.
func (s *selector) foldLoad(in *mach.Instr) *mach.Instr {
	if !slices.ContainsFunc(in.Operands, func(o mach.Operand) bool { return o.Load != nil }) {
		return in
	}
	for _, form := range append([]*mach.Instr{in}, s.Variants(in)...) {
		for i, o := range form.Operands {
			if o.Load != nil && o.Role == mach.Use && s.Folds(form, i, *o.Load) {
				form.Operands[i] = *o.Load
				return form
			}
		}
	}
	return in
}

func isScale(c int64) bool { return c == 1 || c == 2 || c == 4 || c == 8 }

// address returns the memory that the access v starts at.
func (s *selector) address(v *ir.Value) mach.Operand {
	if at, ok := s.plainAddress(v); ok {
		return at
	}
	offset := s.Compute(ir.Add, ir.I64, v.Args[1], mach.Constant(ir.I64, uint64(mach.Displacement(v))))
	return mach.Through(s.Reg(v.Args[0])).Indexed(s.Reg(offset), 1)
}

// baseAddress is address without an index, so that a gather or a scatter can add its own with Indexed.
func (s *selector) baseAddress(v *ir.Value) mach.Operand {
	at := s.address(v)
	switch {
	case at.Index != 0:
		return mach.Through(s.gp("LEAQ", at))
	case at.Area == mach.Pool:
		return mach.Through(s.Reg(v.Args[0])).Plus(int(at.Imm))
	}
	return at
}

// plainAddress is address, unless that takes an instruction.
func (s *selector) plainAddress(v *ir.Value) (mach.Operand, bool) {
	return s.sum(v.Args[0], s.SplitOffset(v.Args[1], mach.Displacement(v), isScale))
}

// sum returns the memory at base + offset, if the displacement fits.
func (s *selector) sum(base *ir.Value, offset mach.Offset) (mach.Operand, bool) {
	at, direct := s.Direct(s.Reg(base))
	if !direct || at.Area == mach.Pool && offset.Index != nil {
		at = mach.Through(s.Reg(base))
	}
	if offset.Index != nil {
		at = at.Indexed(s.Reg(offset.Index), int(offset.Scale))
	}
	// The margin is for the frame's areas and for the parts of a wide access.
	const limit = 1 << 30
	return at.Plus(int(offset.Disp)), -limit < offset.Disp && offset.Disp < limit
}

// branchOn returns a Branch on the flags.
func branchOn(c mach.Cond) *mach.Instr { return &mach.Instr{Op: mach.Branch, Cond: c} }
