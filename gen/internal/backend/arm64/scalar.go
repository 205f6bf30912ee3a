package arm64

import (
	"github.com/lanes/lanes/gen/internal/backend/mach"
	"github.com/lanes/lanes/gen/internal/ir"
)

func (s *selector) scalar(v *ir.Value) mach.Operand {
	switch {
	case v.Op == ir.Atomic:
		return s.atomic(v)
	case v.Op == ir.Select:
		return s.pick(s.flags(v.Args[0]), v.Args[1], v.Args[2])
	case v.Op.IsConvert() || v.Op == ir.Bitcast:
		return s.convert(v)
	case v.Type.Kind.IsFloat():
		return s.float(v)
	}
	return s.integer(v)
}

// precision returns the suffix of the instructions on floats as wide as k.
func precision(k ir.Kind) string { return choose(k.Bits() == 32, "S", "D") }

// floatMnemonics serves scalars in upper case and vectors in lower.
var floatMnemonics = map[ir.Op]string{
	ir.FAdd: "FADD", ir.FSub: "FSUB", ir.FMul: "FMUL", ir.FDiv: "FDIV", ir.FMin: "FMIN", ir.FMax: "FMAX",
	ir.FNeg: "FNEG", ir.FAbs: "FABS", ir.FSqrt: "FSQRT",
	ir.FFloor: "FRINTM", ir.FCeil: "FRINTP", ir.FTrunc: "FRINTZ", ir.FRoundEven: "FRINTN",
	ir.SToF: "SCVTF", ir.UToF: "UCVTF", ir.FToSSat: "FCVTZS", ir.FToUSat: "FCVTZU",
}

func (s *selector) float(v *ir.Value) mach.Operand {
	suffix, x, y := precision(v.Type.Kind), v.Args[0], v.Args[len(v.Args)-1]
	switch {
	case v.Op == ir.FLesser:
		return s.pick(s.compareScalars(ir.FLt, x, y), x, y)
	case v.Op == ir.FGreater:
		return s.pick(s.compareScalars(ir.FLt, y, x), x, y)
	case v.Op == ir.FMA:
		negated, factors, subtracted, addend := s.FusedParts(v)
		name := choose(subtracted, "FNM", "FM") + choose(negated == subtracted, "ADD", "SUB")
		return s.fp(name+suffix, s.Reg(factors[1]), s.Reg(addend), s.Reg(factors[0]))
	case len(v.Args) == 1:
		return s.fp(floatMnemonics[v.Op]+suffix, s.Reg(x))
	}
	return s.fp(floatMnemonics[v.Op]+suffix, s.Reg(y), s.Reg(x))
}

func (s *selector) convert(v *ir.Value) mach.Operand {
	x := v.Args[0]
	from, to := x.Type.Kind, v.Type.Kind
	switch v.Op {
	case ir.Trunc:
		return s.Reg(x)
	case ir.ZExt, ir.SExt:
		if from == ir.Bool && v.Op == ir.SExt {
			return s.gp("NEG", s.Reg(x))
		}
		return s.widened(x, v.Op == ir.SExt)
	case ir.Bitcast:
		if from.IsFloat() == to.IsFloat() {
			return s.Reg(x)
		}
		return s.Bounded(s.into(mach.ClassOf(v.Type), "FMOV"+precision(to), s.Reg(x)), to.Bits())
	case ir.SToF, ir.UToF:
		return s.fp(sized(floatMnemonics[v.Op], from)+precision(to), s.Reg(x))
	case ir.FToSSat, ir.FToUSat:
		return s.alu(floatMnemonics[v.Op]+precision(from), to, s.Reg(x))
	case ir.FToF:
		return s.fp("FCVT"+precision(from)+precision(to), s.Reg(x))
	case ir.F16ToF32:
		return s.fp("FCVTHS", s.fp("FMOVS", s.Reg(x)))
	case ir.F32ToF16:
		return s.Bounded(s.gp("FMOVS", s.fp("FCVTSH", s.Reg(x))), 16)
	}
	return s.Reg(s.Expand(v))
}
