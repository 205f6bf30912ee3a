package arm64

import (
	"math/bits"
	"slices"

	"github.com/lanes/lanes/gen/internal/backend/mach"
	"github.com/lanes/lanes/gen/internal/ir"
)

// selector chooses instructions. Scalar ones, loads and stores have the names and the order
// of operands of Go's assembler; encode.go describes the others.
type selector struct {
	*mach.Builder
	level
	structures *structures
}

// Select implements mach.Selector.
func (s *selector) Select(v *ir.Value) {
	switch {
	case v.Op == ir.Store:
		s.store(v)
	case v.Op == ir.Load:
		s.Define(v, s.load(v))
	case v.Op == ir.Prefetch:
		s.emit("PRFM", s.bare(v), named("PLDL1KEEP"))
	case v.Op == ir.MaskAny || v.Op == ir.MaskAll || v.Op.IsCompare() && !v.Type.IsVector():
		s.Define(v, s.Bounded(s.gp("CSET", condition(s.compare(v))), 1))
	case v.Type.IsVector() || v.Args[0].Type.IsVector():
		s.Define(v, s.vector(v))
	default:
		s.Define(v, s.scalar(v))
	}
}

func (s *selector) emit(name string, operands ...mach.Operand) {
	s.Add(&mach.Instr{Op: name, Operands: slices.Clone(operands)})
}

// into adds one of Go's instructions, whose last operand is a new register of class c.
func (s *selector) into(c mach.Class, name string, operands ...mach.Operand) mach.Operand {
	to := s.Temp(c, 8)
	s.emit(name, append(slices.Clip(operands), to)...)
	return to.Value()
}

func (s *selector) gp(name string, operands ...mach.Operand) mach.Operand {
	return s.into(mach.General, name, operands...)
}

func (s *selector) fp(name string, operands ...mach.Operand) mach.Operand {
	return s.into(mach.Vector, name, operands...)
}

// word adds an encoded instruction that writes to, and returns the result.
func (s *selector) word(name string, to mach.Operand, operands ...mach.Operand) mach.Operand {
	s.emit(name, append([]mach.Operand{to}, operands...)...)
	return to.Value()
}

func (s *selector) newVector() mach.Operand { return s.Temp(mach.Vector, vectorBytes) }

// vec adds an instruction on whole registers of k.
func (s *selector) vec(mnemonic string, k ir.Kind, operands ...mach.Operand) mach.Operand {
	return s.word(arranged(mnemonic, k, true), s.newVector(), operands...)
}

// onto is vec for an instruction that also reads its result, which starts as a copy of x.
func (s *selector) onto(mnemonic string, k ir.Kind, x mach.Operand, operands ...mach.Operand) mach.Operand {
	return s.word(arranged(mnemonic, k, true), s.Tie(x), operands...)
}

// consecutive marks operands as a list of registers.
func consecutive(operands []mach.Operand) []mach.Operand {
	for i := 1; i < len(operands); i++ {
		operands[i].Follows = true
	}
	return operands
}

func imm[I int | int64 | uint64](x I) mach.Operand { return mach.Imm(int64(x)) }

// isAddend reports whether x or -x fits an arithmetic instruction.
func isAddend(x int64) bool {
	x = max(x, -x)
	return x&^0xfff == 0 || x&^0xfff000 == 0
}

// isBitPattern reports whether a logical instruction of the given width can hold x: a rotated run of ones, repeated.
func isBitPattern(x uint64, width int) bool {
	if width <= 32 {
		x = x&(1<<32-1) | x<<32
	}
	period := 64
	for period > 2 && bits.RotateLeft64(x, period/2) == x {
		period /= 2
	}
	return bits.OnesCount64(x^bits.RotateLeft64(x, 1)) == 2*64/period
}
