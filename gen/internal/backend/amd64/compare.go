package amd64

import (
	"github.com/lanes/lanes/gen/internal/backend/mach"
	"github.com/lanes/lanes/gen/internal/ir"
)

// Test implements mach.Selector.
func (s *selector) Test(v *ir.Value) *mach.Instr { return branchOn(s.flags(v)) }

// Above implements mach.Selector.
func (*selector) Above() mach.Cond { return above }

// flags sets the flags by the scalar Bool v, and returns the condition under which it is true.
func (s *selector) flags(v *ir.Value) mach.Cond {
	switch {
	case v.Op == ir.Not:
		return s.flags(v.Args[0]).Not()
	case v.Op.IsCompare() && s.Recomputes(v):
		return s.compare(v)
	}
	s.emit("TESTL", s.Reg(v), s.Reg(v))
	return notEqual
}

// integerConds gives a comparison's condition, and the one for exchanged operands.
var integerConds = map[ir.Op][2]mach.Cond{
	ir.Eq: {equal, equal}, ir.Ne: {notEqual, notEqual},
	ir.LtS: {less, greater}, ir.LeS: {lessEqual, greaterEqual},
	ir.LtU: {below, above}, ir.LeU: {belowEqual, aboveEqual},
}

// floatConds is for comparing the second operand with the first, which makes NaN come out false.
var floatConds = map[ir.Op]mach.Cond{ir.FEq: floatEqual, ir.FNe: floatNotEqual, ir.FLt: above, ir.FLe: aboveEqual}

func (s *selector) compare(v *ir.Value) mach.Cond {
	x, y := v.Args[0], v.Args[1]
	k := x.Type.Kind
	if k.IsFloat() {
		s.emit("VUCOMI"+floatSuffix(k), s.rm(x), s.Reg(y))
		if x == y && v.Op == ir.FNe {
			return unordered
		}
		return floatConds[v.Op]
	}
	cond := integerConds[v.Op][0]
	if x.Op == ir.Const {
		x, y, cond = y, x, integerConds[v.Op][1]
	}
	c, constant := y.Int()
	switch {
	case constant && c == 0 && k.Size() >= 4 && s.Absorbs(x, ir.And):
		s.emit("TEST"+exact(k), s.source(x.Args[1]), s.rm(x.Args[0]))
	case constant && c == 0 && s.FoldableLoad(x) == nil:
		s.emit("TEST"+exact(k), s.Reg(x), s.Reg(x))
	case constant && mach.FitsInt32(c):
		s.emit("CMP"+exact(k), s.rm(x), mach.Imm(c))
	default:
		s.emit("CMP"+exact(k), s.rm(x), s.rm(y))
	}
	return cond
}
