package amd64

import (
	"github.com/lanes/lanes/gen/internal/backend/mach"
	"github.com/lanes/lanes/gen/internal/ir"
)

const lock = "lock"

func (s *selector) atomic(v *ir.Value) mach.Operand {
	k, kind, at := v.Type.Kind, ir.AtomicKind(v.Aux), s.address(v)
	exchange := func(expected, next mach.Operand) mach.Operand {
		found := s.Tie(expected).Pinned(ax)
		s.emit(lock+"CMPXCHG"+exact(k), next, at, found)
		return found.Value()
	}
	var old mach.Operand
	switch op := mach.AtomicOp(v); {
	case kind == ir.AtomicCAS:
		old = exchange(s.AsWord(v.Args[3]), s.AsWord(v.Args[2]))
	case kind == ir.AtomicSwap:
		old = s.Tie(s.AsWord(v.Args[2]))
		s.emit("XCHG"+exact(k), old, at)
	case s.Unused(v) && twoAddress[op] != "":
		s.emit(lock+twoAddress[op]+exact(k), s.Reg(v.Args[2]), at)
		return s.Integer(0)
	case op == ir.Add:
		old = s.Tie(s.Reg(v.Args[2]))
		s.emit(lock+"XADD"+exact(k), old, at)
	default:
		old = s.UpdateByExchange(v, s.gp("MOV"+exact(k), at), func(seen, next mach.Operand) (mach.Operand, *mach.Instr) {
			return exchange(seen, next), branchOn(notEqual)
		})
	}
	return s.Reg(s.FromWord(k, old))
}
