package amd64

import (
	"math/bits"

	"github.com/lanes/lanes/gen/internal/backend/mach"
	"github.com/lanes/lanes/gen/internal/ir"
)

func (s *selector) shiftLeft(k ir.Kind, x *ir.Value, n int) mach.Operand {
	return s.Bounded(s.alu("SHL", k, s.Reg(x), mach.Imm(int64(n))), s.BitsOf(x)+n)
}

func (s *selector) shift(v *ir.Value) mach.Operand {
	k, x, y := v.Type.Kind, v.Args[0], v.Args[1]
	name := map[ir.Op]string{ir.Shl: "SHL", ir.ShrS: "SAR", ir.ShrU: "SHR"}[v.Op]
	last := uint64(k.Bits() - 1)
	n, constant := y.Bits()
	switch {
	case constant && n > last && v.Op != ir.ShrS:
		return s.Integer(0)
	case constant && v.Op == ir.Shl:
		return s.shiftLeft(k, x, int(n))
	case constant && v.Op == ir.ShrU && k < ir.I64 && s.Absorbs(x, ir.MulHiU): // a division by a constant, in one shift for two
		product := s.update("IMULQ", s.unsigned(x.Args[1]), s.unsigned(x.Args[0]))
		return s.Bounded(s.update("SHRQ", mach.Imm(int64(k.Bits())+int64(n)), product), k.Bits()-int(n))
	}
	from := s.whole(x)
	if v.Op != ir.Shl {
		from = s.extended(x, v.Op == ir.ShrS)
	}
	if constant {
		shifted := s.alu(name, k, from, mach.Imm(int64(min(n, last))))
		if v.Op == ir.ShrU {
			s.Bounded(shifted, max(min(s.BitsOf(x), k.Bits())-int(n), 0))
		}
		return shifted
	}
	count, inRange := s.ShiftCount(y)
	if !inRange && v.Op == ir.ShrS {
		count, inRange = s.Compute(ir.MinU, k, y, mach.Constant(k, last)), true
	}
	shifted := s.result(k, s.gp(name+"X"+wide(k), s.Reg(count), from))
	if inRange {
		return shifted
	}
	s.emit("CMP"+exact(k), s.Reg(y), mach.Imm(int64(last)))
	return s.choose(above, s.Integer(0), shifted)
}

func (s *selector) rotate(k ir.Kind, x, y *ir.Value) mach.Operand {
	n, constant := y.Bits()
	n %= uint64(k.Bits())
	switch {
	case constant && k.Size() >= 4:
		return s.result(k, s.gp("RORX"+wide(k), mach.Imm(int64(-n%uint64(k.Bits()))), s.rm(x)))
	case constant:
		return s.update("ROL"+exact(k), mach.Imm(int64(n)), s.Reg(x))
	}
	count := s.Reg(y)
	count.Fixed = cx
	return s.update("ROL"+exact(k), count, s.Reg(x))
}

func (s *selector) countBits(v *ir.Value) mach.Operand {
	k, x := v.Type.Kind, v.Args[0]
	spare := int64(max(32-k.Bits(), 0))
	var count mach.Operand
	switch v.Op {
	case ir.ByteSwap:
		if spare > 0 {
			return s.rotate(k, x, mach.Constant(k, 8))
		}
		return s.result(k, s.update("BSWAP"+wide(k), s.Reg(x)))
	case ir.PopCount:
		count = s.gp("POPCNT"+wide(k), s.extended(x, false))
	case ir.Clz:
		count = s.gp("LZCNT"+wide(k), s.extended(x, false))
		if spare > 0 {
			count = s.alu("ADD", k, count, mach.Imm(-spare))
		}
	default:
		from := s.whole(x)
		if spare > 0 {
			from = s.alu("OR", k, from, mach.Imm(1<<k.Bits()))
		}
		count = s.gp("TZCNT"+wide(k), from)
	}
	return s.Bounded(count, bits.Len(uint(k.Bits())))
}
