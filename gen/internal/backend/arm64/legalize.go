package arm64

import (
	"github.com/lanes/lanes/gen/internal/backend/target"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/legalize"
	"github.com/lanes/lanes/internal/isa"
)

// tableBytes is the four registers that TBL takes at most.
const tableBytes = 4 * vectorBytes

var tables = target.Tables{Bytes: [4]int{tableBytes, tableBytes, tableBytes, tableBytes}, Whole: [4]bool{0: true}, FindsZero: true}

func (l level) legalize(f *ir.Func) *ir.Func {
	return legalize.Run(f, legalize.Rules{
		VectorBytes: vectorBytes, ShuffleBytes: vectorBytes, Structures: true, WidensHalves: true, SlowMaskBits: true,
		Tables: tables, Has: l.has, Expand: l.expand,
	})
}

func (l level) has(r *legalize.Rewriter, v *ir.Value) bool {
	k, from := v.Type.Kind, v.Args[0].Type.Kind
	switch v.Op {
	case ir.Mul, ir.Shl, ir.ShrS, ir.ShrU, ir.Neg, ir.Abs, ir.PopCount, ir.AddSatS, ir.AddSatU, ir.SubSatS, ir.SubSatU,
		ir.NarrowS, ir.NarrowU, ir.FMA, ir.FToF, ir.F16ToF32, ir.F32ToF16, ir.SumAbsDiff, ir.Lookup:
		return true
	case ir.MinS, ir.MinU, ir.MaxS, ir.MaxU, ir.MulHiS, ir.MulHiU, ir.AvgU, ir.Clz:
		return k != ir.I64
	case ir.CarrylessMul, ir.CarrylessMulBytes:
		return from == ir.I8 || l.features.Has(isa.PMULL)
	case ir.BitReverse, ir.Permute:
		return k == ir.I8
	case ir.RotL:
		n, constant := v.Args[1].Bits()
		return constant && n%8 != 0
	case ir.FLesser, ir.FGreater:
		// FMINNM and FMAXNM skip a quiet NaN as a running extreme does. They differ at zeros and at a signalling NaN.
		return r.Func.Fast && v.Args[1].Op == ir.Param
	case ir.Reduce:
		t := v.Args[0].Type
		return acrossMnemonics[ir.Op(v.Aux)] != "" && t.Lanes >= 4 && t.Size() >= 8
	case ir.DotAdd:
		x, y := v.Args[1].Type, v.Args[2].Type
		return x == y && x.Size() == v.Type.Size() && (v.Aux == 0 || v.Aux == ir.DotSignedX|ir.DotSignedY || l.mixesSigns(v))
	}
	return floatMnemonics[v.Op] != "" && k.Bits() == from.Bits()
}

func (l level) expand(r *legalize.Rewriter, v *ir.Value) *ir.Value {
	k, x, y := v.Type.Kind, v.Args[0], v.Args[len(v.Args)-1]
	switch from := x.Type.Kind; v.Op {
	case ir.SExt, ir.ZExt:
		// A step at a time, so that the pieces share the early ones.
		if from.IsInt() && from+1 < k {
			return r.Convert(v.Op, k, r.Convert(v.Op, from+1, x))
		}
	case ir.NarrowS, ir.NarrowU:
		if r.Width(x).As(v.Op == ir.NarrowS) <= k.Bits() {
			return r.Convert(ir.Trunc, k, x)
		}
	case ir.SToF, ir.UToF:
		if from == ir.I32 && k == ir.F64 {
			return r.Convert(v.Op, k, r.Convert(choose(v.Op == ir.SToF, ir.SExt, ir.ZExt), ir.I64, x))
		}
	case ir.FToS, ir.FToU:
		return ir.FromSaturating(r, v.Op, v.Type, x, func(op ir.Op) *ir.Value { return r.Convert(op, k, x) })
	case ir.FToSSat, ir.FToUSat:
		return expandToInt(r, v)
	case ir.Shl, ir.ShrS, ir.ShrU:
		return prepareShift(r, v)
	case ir.DotAdd:
		return l.alikeFactors(r, v)
	case ir.CarrylessMul:
		return alikeHalves(r, v)
	case ir.Store:
		if y.Op == ir.Bitcast && y.Args[0].Op == ir.Shuffle { // which may be for ST2 to ST4
			r.Like(v, v.Type, x, v.Args[1], y.Args[0])
			return r.Done()
		}
	case ir.Mul:
		return narrowFactors(r, v)
	case ir.FLesser, ir.FGreater:
		if bits, ok := x.Bits(); ok && (k.Float(bits) < 0 || k.Float(bits) > 0 || k.Float(bits) == 0 && r.Func.Fast) {
			return r.Do(choose(v.Op == ir.FLesser, ir.FMin, ir.FMax), y, x)
		}
	}
	return nil
}

func expandToInt(r *legalize.Rewriter, v *ir.Value) *ir.Value {
	k, x := v.Type.Kind, v.Args[0]
	switch {
	case k.Bits() == x.Type.Kind.Bits():
		return nil
	case k == ir.I64:
		return r.Convert(v.Op, k, r.Convert(ir.FToF, ir.F64, x))
	case v.Op == ir.FToSSat:
		return r.Convert(ir.NarrowS, k, r.Convert(v.Op, ir.I64, x))
	}
	return r.Convert(ir.NarrowU, k, r.Convert(ir.FToSSat, ir.I64, x))
}

// prepared is the Aux of a shift whose count is below 128, as the instructions need.
const prepared = 1

// prepareShift leaves to the builder, which hoists it, the work on the count. A shift to the right takes
// the count's negative, so that is computed here and the selector drops the second negation.
func prepareShift(r *legalize.Rewriter, v *ir.Value) *ir.Value {
	count := v.Args[1]
	if v.Aux == prepared || count.Op == ir.Const {
		return nil
	}
	if r.Width(count).Unsigned > 7 {
		count = r.DoInt(ir.MinU, count, int64(v.Type.Kind.Bits()))
	}
	if v.Op != ir.Shl {
		count = r.Do(ir.Neg, r.Do(ir.Neg, count))
	}
	return r.OpAux(v.Op, v.Type, prepared, v.Args[0], count)
}

// narrowFactors turns a product of I64s, for which there is no instruction, into a shift or a widening one if it can.
func narrowFactors(r *legalize.Rewriter, v *ir.Value) *ir.Value {
	x, y := v.Args[0], v.Args[1]
	if c, ok := y.Bits(); ok && c != 0 && c&(c-1) == 0 && int(c) > 0 {
		return r.DoInt(ir.Shl, x, int64(log2(int(c))))
	}
	for _, extend := range []ir.Op{ir.ZExt, ir.SExt} {
		if v.Type.Kind != ir.I64 || max(r.Width(x).As(extend == ir.SExt), r.Width(y).As(extend == ir.SExt)) > 32 {
			continue
		}
		factor := func(x *ir.Value) *ir.Value {
			if x.Op == extend {
				return x
			}
			return r.Convert(extend, ir.I64, r.Convert(ir.Trunc, ir.I32, x))
		}
		if p, q := factor(x), factor(y); v.Aux != prepared && (p != x || q != y) {
			return r.OpAux(ir.Mul, v.Type, prepared, p, q)
		}
		break
	}
	return nil
}

// alikeFactors rewrites a DotAdd of signed by unsigned lanes, for which only I8MM has an instruction, with the unsigned ones first.
func (l level) alikeFactors(r *legalize.Rewriter, v *ir.Value) *ir.Value {
	const bothSigned = ir.DotSignedX | ir.DotSignedY
	sum, signed, unsigned := v.Args[0], v.Args[1], v.Args[2]
	if v.Aux == ir.DotSignedY {
		signed, unsigned = unsigned, signed
	}
	switch {
	case v.Aux == 0 || v.Aux == bothSigned || signed.Type != unsigned.Type:
		return nil
	case r.NonNegative(unsigned):
		return r.OpAux(ir.DotAdd, v.Type, bothSigned, v.Args...)
	case r.NonNegative(signed):
		return r.OpAux(ir.DotAdd, v.Type, 0, v.Args...)
	case l.mixesSigns(v) && v.Aux == ir.DotSignedY:
		return nil
	case l.mixesSigns(v):
		return r.OpAux(ir.DotAdd, v.Type, ir.DotSignedY, sum, unsigned, signed)
	case l.sumsFours(v):
		return r.FlipFactor(v, bothSigned&^v.Aux)
	case signed.Type.Kind != ir.I8 || v.Type.Kind != ir.I32 || signed.Type.Size() != v.Type.Size():
		return nil
	}
	// The product of two bytes fits 16 bits. The even ones are summed in pairs, and then the odd.
	x, y := r.As(ir.I16, signed), r.As(ir.I16, unsigned)
	for _, products := range []*ir.Value{
		r.Do(ir.Mul, r.DoInt(ir.ShrS, r.DoInt(ir.Shl, x, 8), 8), r.DoInt(ir.And, y, 0xff)),
		r.Do(ir.Mul, r.DoInt(ir.ShrS, x, 8), r.DoInt(ir.ShrU, y, 8)),
	} {
		sum = r.OpAux(ir.DotAdd, v.Type, bothSigned, sum, products, r.Const(x.Type, 1))
	}
	return sum
}
