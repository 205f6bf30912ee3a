package amd64

import (
	"github.com/lanes/lanes/gen/internal/backend/mach"
	"github.com/lanes/lanes/gen/internal/ir"
)

func floatSuffix(k ir.Kind) string {
	if k == ir.F32 {
		return "SS"
	}
	return "SD"
}

var (
	scalarFloatOps  = map[ir.Op]string{ir.FAdd: "VADD", ir.FSub: "VSUB", ir.FMul: "VMUL", ir.FDiv: "VDIV", ir.FLesser: "VMIN", ir.FGreater: "VMAX"}
	scalarRoundings = map[ir.Op]int64{ir.FRoundEven: 8, ir.FFloor: 9, ir.FCeil: 10, ir.FTrunc: 11}
	scalarCompares  = map[ir.Op]int64{ir.FEq: 0, ir.FLt: 1, ir.FLe: 2, ir.FNe: 4}
)

func (s *selector) float(v *ir.Value) mach.Operand {
	k, x, y := v.Type.Kind, v.Args[0], v.Args[len(v.Args)-1]
	suffix := floatSuffix(k)
	sign := uint64(1) << (k.Bits() - 1)
	switch v.Op {
	case ir.FNeg:
		return s.vec("VXORPS", 16, s.Reg(mach.Constant(k, sign)), s.Reg(x))
	case ir.FAbs:
		return s.vec("VANDPS", 16, s.Reg(mach.Constant(k, ^sign)), s.Reg(x))
	case ir.FSqrt:
		return s.vec("VSQRT"+suffix, 16, s.Reg(x), s.Reg(x))
	case ir.FRoundEven, ir.FFloor, ir.FCeil, ir.FTrunc:
		return s.vec(either(s.evex, "VRNDSCALE", "VROUND")+suffix, 16, mach.Imm(scalarRoundings[v.Op]), s.Reg(x), s.Reg(x))
	case ir.FMin:
		return s.floatMin(k, s.Reg(x), s.Reg(y))
	case ir.FMax:
		negated := func(v *ir.Value) mach.Operand { return s.Reg(s.Compute(ir.FNeg, k, v)) }
		return negated(s.Wrap(k, s.floatMin(k, negated(x), negated(y))))
	case ir.FMA:
		negated, factors, subtracted, addend := s.FusedParts(v)
		name := map[bool]string{false: "VFM", true: "VFNM"}[negated] + map[bool]string{false: "ADD", true: "SUB"}[subtracted]
		return s.update(name+"231"+suffix, s.rm(factors[1]), s.rm(factors[0]), s.rm(addend))
	case ir.Select:
		if s.evex {
			return s.vec("VBLENDMP"+suffix[1:], 16, s.Reg(v.Args[1]), s.Reg(y), s.floatMask(k, x))
		}
		return s.vec("VBLENDVP"+suffix[1:], 16, s.floatMask(k, x), s.Reg(v.Args[1]), s.Reg(y))
	}
	return s.vec(scalarFloatOps[v.Op]+suffix, 16, s.rm(y), s.rm(x))
}

// floatMin is Go's min. Each order gives its second operand for a NaN or two zeros, and Or keeps a NaN and a sign.
func (s *selector) floatMin(k ir.Kind, x, y mach.Operand) mach.Operand {
	name := "VMIN" + floatSuffix(k)
	return s.vec("VORPS", 16, s.vec(name, 16, x, y), s.vec(name, 16, y, x))
}

// floatMask returns a k whose sign is set if cond holds, or a mask register with that in its first bit.
func (s *selector) floatMask(k ir.Kind, cond *ir.Value) mach.Operand {
	class := either(s.evex, mach.Mask, mach.Vector)
	if predicate, ok := scalarCompares[cond.Op]; ok && cond.Args[0].Type.Kind == k && s.Nearby(cond) {
		return s.produce("VCMP"+floatSuffix(k), s.Temp(class, 16), []mach.Operand{mach.Imm(predicate), s.Reg(cond.Args[1]), s.Reg(cond.Args[0])})
	}
	if s.evex {
		return s.produce("KMOVW", s.Temp(class, 8), []mach.Operand{s.Reg(cond)})
	}
	return s.vec("VMOVQ", 16, s.update("NEGQ", s.Reg(cond)))
}
