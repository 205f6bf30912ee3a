package arm64

import (
	"github.com/lanes/lanes/gen/internal/backend/mach"
	"github.com/lanes/lanes/gen/internal/ir"
)

// Each of these is a whole loop, since a spill between an exclusive load and its store could make it fail for ever.
const (
	exclusiveUpdate = "update" // (memory, old, x, mnemonic)
	exclusiveSwap   = "swap"   // (memory, old, new, expected) sets the flags to equal if it stored
)

func (s *selector) atomic(v *ir.Value) mach.Operand {
	k, at := v.Type.Kind, s.bare(v)
	at.Size = k.Size()
	loop := func(name string, x, y mach.Operand) mach.Operand {
		old := s.Temp(mach.General, 8).As(mach.Early)
		s.emit(name, at, old, x, y)
		return old.Value()
	}
	var old mach.Operand
	switch op, x := mach.AtomicOp(v), s.AsWord(v.Args[2]); {
	case ir.AtomicKind(v.Aux) == ir.AtomicCAS:
		old = loop(exclusiveSwap, x, s.AsWord(v.Args[3]))
	case op == ir.Invalid:
		old = loop(exclusiveUpdate, x, named(""))
	case op == ir.Add || logical[op] != "":
		old = loop(exclusiveUpdate, x, named(choose(op == ir.Add, "ADD", logical[op])))
	default:
		old = s.UpdateByExchange(v, s.gp(integerLoads[k.Size()], at), func(seen, next mach.Operand) (mach.Operand, *mach.Instr) {
			return loop(exclusiveSwap, next, seen), branchOn(notEqual)
		})
	}
	return s.Reg(s.FromWord(k, old))
}

func (p *printer) exclusive(in *mach.Instr) {
	at, old, x, last := in.Operands[0], in.Operands[1], in.Operands[2], in.Operands[3]
	k, back := ir.IntKind(8*at.Size), "-2(PC)"
	p.emit(sized("LDAXR", k), at, old)
	switch {
	case in.Op == exclusiveSwap:
		p.emit(sized("CMP", k), last, old)
		p.emit("BNE", named("3(PC)"))
		back = "-4(PC)"
	case last.Symbol != "":
		p.emit(last.Symbol, x, old, temp)
		x, back = temp, "-3(PC)"
	}
	p.emit(sized("STLXR", k), x, at, status)
	p.emit("CBNZW", status, named(back))
}
