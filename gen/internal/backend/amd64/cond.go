package amd64

import (
	"github.com/lanes/lanes/gen/internal/backend/mach"
)

// The conditions on the flags.
const (
	equal mach.Cond = iota // the zero flag
	notEqual
	less
	greaterEqual
	lessEqual
	greater
	below // the carry flag
	aboveEqual
	belowEqual
	above
	negative
	nonNegative
	overflow
	noOverflow
	unordered
	ordered
	floatEqual // equal and ordered: no instruction tests both
	floatNotEqual
)

var condNames = [...]string{"EQ", "NE", "LT", "GE", "LE", "GT", "CS", "CC", "LS", "HI", "MI", "PL", "OS", "OC", "PS", "PC"}

// choose returns x if c holds, else y, from general registers.
func (s *selector) choose(c mach.Cond, x, y mach.Operand) mach.Operand {
	switch c {
	case floatEqual:
		return s.choose(floatNotEqual, y, x)
	case floatNotEqual:
		return s.choose(unordered, x, s.choose(notEqual, x, y))
	}
	chosen := s.update("CMOVQ"+condNames[c], x.Value(), y.Value())
	return s.Bounded(chosen, max(s.Regs[x.Reg].Bits, s.Regs[y.Reg].Bits))
}

// boolean returns 1 if c holds, else 0.
func (s *selector) boolean(c mach.Cond) mach.Operand {
	if c >= floatEqual {
		return s.choose(c, s.Integer(1), s.Integer(0))
	}
	return s.Bounded(s.update("SET"+condNames[c], s.Integer(0)), 1)
}
