package arm64

import (
	"github.com/lanes/lanes/gen/internal/backend/mach"
	"github.com/lanes/lanes/gen/internal/ir"
)

// The conditions. The last four test a register, and are for branches only.
const (
	equal mach.Cond = iota
	notEqual
	less
	greaterEqual
	lessEqual
	greater
	lower
	higherSame
	lowerSame
	higher
	negative
	nonNegative
	isZero
	isNonZero
	isZeroWord
	isNonZeroWord
)

var condNames = [...]string{"EQ", "NE", "LT", "GE", "LE", "GT", "LO", "HS", "LS", "HI", "MI", "PL", "CBZ", "CBNZ", "CBZW", "CBNZW"}

func condition(c mach.Cond) mach.Operand { return named(condNames[c]) }

func branchOn(c mach.Cond, tested ...mach.Operand) *mach.Instr {
	return &mach.Instr{Op: mach.Branch, Cond: c, Operands: tested}
}

// Test implements mach.Selector.
func (s *selector) Test(v *ir.Value) *mach.Instr {
	switch {
	case !s.Recomputes(v):
		return branchOn(isNonZero, s.Reg(v))
	case v.Op == ir.MaskAny:
		return branchOn(isNonZero, s.squeeze(v))
	case (v.Op == ir.Eq || v.Op == ir.Ne) && v.Args[1].Is(0):
		cond := choose(v.Args[0].Type.Kind == ir.I64, isZero, isZeroWord)
		return branchOn(choose(v.Op == ir.Eq, cond, cond.Not()), s.extended(v.Args[0], false))
	}
	return branchOn(s.compare(v))
}

// Above implements mach.Selector.
func (*selector) Above() mach.Cond { return higher }

// flags sets the flags by the scalar Bool v, and returns the condition under which it is true.
func (s *selector) flags(v *ir.Value) mach.Cond {
	switch {
	case v.Op == ir.Not:
		return s.flags(v.Args[0]).Not()
	case s.Recomputes(v):
		return s.compare(v)
	}
	s.emit("CMPW", imm(0), s.Reg(v))
	return notEqual
}

// conds gives a comparison's condition, and for integers the one for exchanged operands.
var conds = map[ir.Op][2]mach.Cond{
	ir.Eq: {equal, equal}, ir.Ne: {notEqual, notEqual},
	ir.LtS: {less, greater}, ir.LeS: {lessEqual, greaterEqual},
	ir.LtU: {lower, higher}, ir.LeU: {lowerSame, higherSame},
	ir.FEq: {equal}, ir.FNe: {notEqual}, ir.FLt: {negative}, ir.FLe: {lowerSame},
}

// compare sets the flags by a comparison, a MaskAny or a MaskAll.
func (s *selector) compare(v *ir.Value) mach.Cond {
	switch v.Op {
	case ir.MaskAny:
		s.emit("CMP", imm(0), s.squeeze(v))
		return notEqual
	case ir.MaskAll:
		s.emit("CMN", imm(1), s.squeeze(v))
		return equal
	}
	return s.compareScalars(v.Op, v.Args[0], v.Args[1])
}

func (s *selector) compareScalars(op ir.Op, x, y *ir.Value) mach.Cond {
	k, cond, signed := x.Type.Kind, conds[op][0], op == ir.LtS || op == ir.LeS
	if k.IsFloat() {
		s.emit("FCMP"+precision(k), s.Reg(y), s.Reg(x))
		return cond
	}
	if x.Op == ir.Const {
		x, y, cond = y, x, conds[op][1]
	}
	c, constant := y.Int()
	if k.Size() < 4 && !signed {
		c = int64(k.Wrap(uint64(c)))
	}
	if constant && isAddend(c) {
		s.emit(sized(choose(c < 0, "CMN", "CMP"), k), imm(max(c, -c)), s.extended(x, signed))
	} else {
		s.emit(sized("CMP", k), s.extended(y, signed), s.extended(x, signed))
	}
	return cond
}

// pick returns x if c holds, else y.
func (s *selector) pick(c mach.Cond, x, y *ir.Value) mach.Operand {
	if k := x.Type.Kind; k.IsFloat() {
		return s.fp("FCSEL"+precision(k), condition(c), s.Reg(x), s.Reg(y))
	}
	return s.Bounded(s.gp("CSEL", condition(c), s.regOrZero(x), s.regOrZero(y)), max(s.BitsOf(x), s.BitsOf(y)))
}

func (s *selector) regOrZero(v *ir.Value) mach.Operand { return choose(v.Is(0), named("ZR"), s.Reg(v)) }
