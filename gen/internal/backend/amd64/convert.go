package amd64

import (
	"math"

	"github.com/lanes/lanes/gen/internal/backend/mach"
	"github.com/lanes/lanes/gen/internal/ir"
)

func (s *selector) convert(v *ir.Value) mach.Operand {
	x := v.Args[0]
	from, to := x.Type.Kind, v.Type.Kind
	switch v.Op {
	case ir.Trunc:
		return s.Reg(x)
	case ir.ZExt:
		return s.unsigned(x)
	case ir.SExt:
		if from == ir.Bool {
			return s.update("NEGQ", s.Reg(x))
		}
		return s.signed(x)
	case ir.Bitcast:
		return s.reinterpret(x, to)
	case ir.SToF:
		return s.toFloat(to, from, s.rm(x))
	case ir.UToF:
		return s.unsignedToFloat(to, x)
	case ir.FToS:
		return s.truncate(to, x)
	case ir.FToU:
		return s.truncateUnsigned(to, x)
	case ir.FToSSat, ir.FToUSat:
		return s.truncateClamped(v)
	case ir.FToF:
		return s.vec("VCVT"+floatSuffix(from)+"2"+floatSuffix(to), 16, s.Reg(x), s.Reg(x))
	case ir.F16ToF32:
		return s.vec("VCVTPH2PS", 16, s.vec("VMOVD", 16, s.Reg(x)))
	case ir.F32ToF16:
		return s.Bounded(s.gp("VMOVD", s.vec("VCVTPS2PH", 16, mach.Imm(0), s.Reg(x))), 32)
	}
	return s.Reg(s.Expand(v))
}

func (s *selector) reinterpret(x *ir.Value, to ir.Kind) mach.Operand {
	name := map[int]string{4: "VMOVD", 8: "VMOVQ"}[to.Size()]
	switch load := s.FoldableLoad(x); {
	case x.Type.Kind.IsFloat() == to.IsFloat():
		return s.Reg(x)
	case to.IsFloat():
		return s.vec(name, 16, s.rm(x))
	case load != nil:
		return s.result(to, s.gp("MOV"+exact(to), s.address(load)))
	}
	return s.result(to, s.gp(name, s.Reg(x)))
}

// toFloat merges into a zero, so that the result waits for no earlier one.
func (s *selector) toFloat(to, from ir.Kind, x mach.Operand) mach.Operand {
	return s.vec("VCVTSI2"+floatSuffix(to)+wide(from), 16, x, s.Reg(mach.Constant(to, 0)))
}

func (s *selector) unsignedToFloat(to ir.Kind, x *ir.Value) mach.Operand {
	direct := func() []mach.Operand { return []mach.Operand{s.toFloat(to, ir.I64, s.unsigned(x))} }
	if x.Type.Kind == ir.I32 || s.BitsOf(x) < 64 {
		return direct()[0]
	}
	s.emit("TESTQ", s.Reg(x), s.Reg(x))
	return s.Reg(s.Either(branchOn(negative), func() []mach.Operand {
		// Halving keeps the lowest bit, so that it still decides a tie.
		one := mach.Constant(ir.I64, 1)
		half := s.Compute(ir.Or, ir.I64, s.Compute(ir.ShrU, ir.I64, x, one), s.Compute(ir.And, ir.I64, x, one))
		f := s.toFloat(to, ir.I64, s.Reg(half))
		return []mach.Operand{s.vec("VADD"+floatSuffix(to), 16, f, f)}
	}, direct, to.Scalar())[0])
}

// truncate gives the least integer for a value out of range.
func (s *selector) truncate(to ir.Kind, x *ir.Value) mach.Operand {
	name := "VCVTT" + floatSuffix(x.Type.Kind) + "2SI"
	if to == ir.I64 {
		name += "Q"
	}
	return s.result(to, s.gp(name, s.Reg(x)))
}

func powerOfTwo(k ir.Kind, exponent int) *ir.Value {
	return mach.Constant(k, k.FloatBits(math.Ldexp(1, exponent)))
}

func (s *selector) truncateUnsigned(to ir.Kind, x *ir.Value) mach.Operand {
	low := s.truncate(ir.I64, x)
	if to == ir.I32 {
		return low
	}
	high := s.truncate(ir.I64, s.Compute(ir.FSub, x.Type.Kind, x, powerOfTwo(x.Type.Kind, 63)))
	overflowed := s.update("SARQ", mach.Imm(63), low)
	return s.update("ORQ", s.update("ANDQ", overflowed, high), low)
}

func (s *selector) truncateClamped(v *ir.Value) mach.Operand {
	x := v.Args[0]
	from, to := x.Type.Kind, v.Type.Kind
	compare := "VUCOMI" + floatSuffix(from)
	if v.Op == ir.FToUSat {
		x = s.Compute(ir.FGreater, from, x, mach.Constant(from, 0))
		n := s.truncateUnsigned(to, x)
		s.emit(compare, s.Reg(powerOfTwo(from, to.Bits())), s.Reg(x))
		return s.choose(aboveEqual, s.Integer(-1), n)
	}
	n := s.truncate(to, x)
	s.emit(compare, s.Reg(powerOfTwo(from, to.Bits()-1)), s.Reg(x))
	return s.choose(unordered, s.Integer(0), s.choose(aboveEqual, s.Integer(to.MaxInt()), n))
}
