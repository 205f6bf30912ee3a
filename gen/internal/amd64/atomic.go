package amd64

import (
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/mach"
)

const lock = "lock"

func (s *selector) atomic(v *ir.Value) mach.Operand {
	k, kind, at := v.Type.Kind, ir.AtomicKind(v.Aux), s.address(v)
	word := ir.IntKind(k.Bits())
	bits := func(x *ir.Value) mach.Operand { return s.Reg(s.Compute(ir.Bitcast, word, s.Wrap(k, s.Reg(x)))) }
	exchange := func(expected, next mach.Operand) mach.Operand {
		found := s.Tie(expected).Pinned(ax)
		s.emit(lock+"CMPXCHG"+exact(k), next, at, found)
		return found.Value()
	}
	var old mach.Operand
	switch op := mach.AtomicOp(v); {
	case kind == ir.AtomicCAS:
		old = exchange(bits(v.Args[3]), bits(v.Args[2]))
	case kind == ir.AtomicSwap:
		old = s.Tie(bits(v.Args[2]))
		s.emit("XCHG"+exact(k), old, at)
	case s.Unused(v) && twoAddress[op] != "":
		s.emit(lock+twoAddress[op]+exact(k), s.Reg(v.Args[2]), at)
		return s.Integer(0)
	case op == ir.Add:
		old = s.Tie(s.Reg(v.Args[2]))
		s.emit(lock+"XADD"+exact(k), old, at)
	default:
		old = s.Retry(s.gp("MOV"+exact(k), at), func(seen mach.Operand) (mach.Operand, *mach.Instr) {
			next := s.Compute(op, k, s.Compute(ir.Bitcast, k, s.Wrap(word, seen)), v.Args[2])
			return exchange(seen, bits(next)), branchOn(notEqual)
		})
	}
	return s.Reg(s.Compute(ir.Bitcast, k, s.Wrap(word, old)))
}
