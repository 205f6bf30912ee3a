package amd64

import (
	"github.com/lanes/lanes/gen/internal/backend/mach"
	"github.com/lanes/lanes/gen/internal/ir"
)

// division identifies what one instruction gives both the quotient and the remainder of.
type division struct {
	quotient    ir.Op
	first, x, y *ir.Value // first is x but in a DivWide
	region      *ir.Region
}

var quotientOps = map[ir.Op]ir.Op{
	ir.DivS: ir.DivS, ir.RemS: ir.DivS, ir.DivU: ir.DivU, ir.RemU: ir.DivU, ir.DivWide: ir.DivWide, ir.RemWide: ir.DivWide,
}

// divide returns a quotient or a remainder. The first of the two in a region computes both.
func (s *selector) divide(v *ir.Value) mach.Operand {
	n := len(v.Args)
	d := division{quotientOps[v.Op], v.Args[0], v.Args[n-2], v.Args[n-1], v.Region}
	if other, found := s.divided[d]; found && other.op != v.Op && v.Region != nil {
		return other.rest
	}
	var both []mach.Operand
	if d.quotient == ir.DivWide {
		both = s.divideWide(d, v.Type)
	} else {
		both = s.divideWord(d, v.Type)
	}
	own := either(v.Op == d.quotient, 0, 1)
	s.divided[d] = halfUsed{v.Op, both[1-own]}
	return both[own]
}

// halfUsed is the result of a division that op did not need.
type halfUsed struct {
	op   ir.Op
	rest mach.Operand
}

func (s *selector) emitDivide(name string, k ir.Kind, high, low, y mach.Operand) []mach.Operand {
	quotient, rest := s.Tie(low).Pinned(ax), s.Tie(high).Pinned(dx)
	s.emit(name+wide(k), y, quotient, rest)
	return []mach.Operand{s.result(k, quotient.Value()), s.result(k, rest.Value())}
}

// divideUnless returns what trapping gives if the flags say c, and otherwise what divide does.
func (s *selector) divideUnless(c mach.Cond, t ir.Type, trapping, divide func() []mach.Operand) []mach.Operand {
	both := s.Unlikely(branchOn(c), trapping, divide, t, t)
	return []mach.Operand{s.Reg(both[0]), s.Reg(both[1])}
}

func (s *selector) divideWord(d division, t ir.Type) []mach.Operand {
	k, signed := t.Kind, d.quotient == ir.DivS
	x, y := s.extended(d.x, signed), s.extended(d.y, signed)
	y.Load = nil
	if !signed {
		return s.emitDivide("DIV", k, s.Integer(0), x, y)
	}
	divide := func() []mach.Operand {
		high := s.Temp(mach.General, 8)
		s.emit(either(k == ir.I64, "CQO", "CDQ"), x.Pinned(ax), high.Pinned(dx))
		return s.emitDivide("IDIV", k, high, x, y)
	}
	if c, constant := d.y.Int(); k.Size() < 4 || constant && c != -1 || s.BitsOf(d.y) < k.Bits() {
		return divide()
	}
	// The least value over -1 would trap.
	s.emit("CMP"+wide(k), y, mach.Imm(-1))
	return s.divideUnless(equal, t, func() []mach.Operand {
		return []mach.Operand{s.result(k, s.update("NEG"+wide(k), x.Value())), s.Integer(0)}
	}, divide)
}

// divideWide is for I64s, as the front end makes them.
func (s *selector) divideWide(d division, t ir.Type) []mach.Operand {
	s.emit("CMPQ", s.Reg(d.first), s.Reg(d.y))
	return s.divideUnless(aboveEqual, t, func() []mach.Operand { return []mach.Operand{s.Integer(0), s.Integer(0)} }, func() []mach.Operand {
		return s.emitDivide("DIV", t.Kind, s.Reg(d.first), s.Reg(d.x), s.Reg(d.y))
	})
}
