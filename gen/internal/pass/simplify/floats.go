package simplify

import (
	"math"

	"github.com/lanes/lanes/gen/internal/ir"
)

func floatConst(v *ir.Value) (float64, bool) {
	bits, ok := v.Bits()
	return v.Type.Kind.Float(bits), ok
}

func floatRules(b *ir.Builder, v *ir.Value) *ir.Value {
	x, y := operands(v)
	c, isConst := floatConst(y)
	switch v.Op {
	case ir.FNeg:
		if x.Op == ir.FNeg {
			return x.Args[0]
		}
	case ir.FAbs:
		if x.Op == ir.FNeg || x.Op == ir.FAbs {
			return b.Do(ir.FAbs, x.Args[0])
		}
	case ir.FAdd:
		if isConst && c == 0 && math.Signbit(c) {
			return x
		}
	case ir.FSub:
		if isConst && c == 0 && !math.Signbit(c) { // x - 0 = x, also for -0
			return x
		}
	case ir.FMul:
		if isConst && c == 1 {
			return x
		}
	case ir.FDiv:
		fraction, exponent := math.Frexp(c)
		// Only a power of two has an exact reciprocal.
		if isConst && exponent > -120 && exponent < 120 && math.Abs(fraction) == 0.5 {
			return b.Do(ir.FMul, x, b.Float(v.Type, 1/c))
		}
	case ir.FMin, ir.FMax:
		pick := map[ir.Op]ir.Op{ir.FMin: ir.FLesser, ir.FMax: ir.FGreater}[v.Op]
		// Against a constant that is neither zero nor NaN, only x's NaN needs to come through.
		if b.Func.Fast || isConst && (c < 0 || c > 0) {
			return b.Do(pick, y, x)
		}
	}
	return nil
}

// singleOf returns the float32 that a float64 holds exactly, or nil.
func singleOf(b *ir.Builder, v *ir.Value) *ir.Value {
	if v.Type.Kind != ir.F64 {
		return nil
	}
	if v.Op == ir.FToF {
		return v.Args[0]
	}
	if c, ok := floatConst(v); ok && float64(float32(c)) == c {
		return b.Float(v.Type.With(ir.F32), c)
	}
	return nil
}

// inSingle returns float32(v) computed without float64, or nil. One operation on float32 values
// rounds the same either way, since float64 has more than twice the precision.
func inSingle(b *ir.Builder, v *ir.Value) *ir.Value {
	if v.Op == ir.FToF {
		return v.Args[0]
	}
	if v.Op < ir.FAdd || v.Op > ir.FRoundEven || v.Op == ir.FMA {
		return nil
	}
	args := make([]*ir.Value, len(v.Args))
	for i, arg := range v.Args {
		args[i] = singleOf(b, arg)
		if args[i] == nil {
			return nil
		}
	}
	return b.Do(v.Op, args...)
}

func isLibraryExtreme(op ir.Op) bool { return op == ir.FMinInf || op == ir.FMaxInf }

// plainExtreme returns the builtin's operation for math.Min or math.Max, and the infinity that beats NaN in it.
func plainExtreme(b *ir.Builder, op ir.Op, t ir.Type) (ir.Op, *ir.Value) {
	if op == ir.FMinInf {
		return ir.FMin, b.Float(t, math.Inf(-1))
	}
	return ir.FMax, b.Float(t, math.Inf(1))
}

func libraryExtreme(b *ir.Builder, op ir.Op, x, y *ir.Value) *ir.Value {
	plain, infinity := plainExtreme(b, op, x.Type)
	return b.Do(ir.Select, b.Do(ir.Or, b.Do(ir.FEq, x, infinity), b.Do(ir.FEq, y, infinity)), infinity, b.Do(plain, x, y))
}

func libraryExtremeOfLanes(b *ir.Builder, op ir.Op, v *ir.Value) *ir.Value {
	plain, infinity := plainExtreme(b, op, v.Type)
	return b.Do(ir.Select, b.Any(b.Do(ir.FEq, v, infinity)), b.Extract(infinity, 0), b.Reduce(plain, v))
}
