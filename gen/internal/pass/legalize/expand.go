package legalize

import "github.com/lanes/lanes/gen/internal/ir"

// expander replaces the operations that a target lacks. What it adds is expanded in turn.
type expander struct {
	*Rewriter
	*Rules
}

// expansions holds the forms that are for vectors alone. What has none here or in ir.Compose is done lane by lane.
var expansions = map[ir.Op]func(expander, *ir.Value) *ir.Value{
	ir.Mul: expander.promote, ir.MulHiS: expander.mulHigh, ir.MulHiU: expander.mulHigh,
	ir.DivS: expander.divide, ir.DivU: expander.divide, ir.RemS: expander.remainder, ir.RemU: expander.remainder,
	ir.Shl: expander.shift, ir.ShrS: expander.shift, ir.ShrU: expander.shift, ir.RotL: expander.rotate,
	ir.MinS: expander.extreme, ir.MinU: expander.extreme, ir.MaxS: expander.extreme, ir.MaxU: expander.extreme,
	ir.Neg: expander.negate, ir.Abs: expander.absolute,
	ir.NarrowS: expander.narrow, ir.NarrowU: expander.narrow,

	ir.PopCount: expander.popCount, ir.Clz: expander.leadingZeros, ir.Ctz: expander.trailingZeros,
	ir.ByteSwap: expander.byteSwap, ir.BitReverse: expander.bitReverse,

	ir.CarrylessMul: expander.carryless, ir.GFMul: expander.fieldProduct, ir.GFInverse: expander.fieldInverse, ir.GFAffine: expander.affine,

	ir.FMin: expander.floatExtreme, ir.FMax: expander.floatExtreme,
	ir.FNeg: expander.floatSign, ir.FAbs: expander.floatSign,
	ir.SToF: expander.toFloat, ir.UToF: expander.toFloat, ir.FToS: expander.toInt, ir.FToU: expander.toInt,
	ir.FToSSat: expander.toIntClamped, ir.FToUSat: expander.toIntClamped,

	ir.Reduce: expander.reduce, ir.DotAdd: expander.dotAdd, ir.DotBF16: expander.dotBF16, ir.SumAbsDiff: expander.sumAbsDiff,
	ir.Permute: expander.permute, ir.Lookup: expander.lookup,
	ir.Compress: expander.compress, ir.Expand: expander.expandLanes, ir.StoreCompress: expander.storeCompress,
	ir.LoadMasked: expander.loadMasked, ir.StoreMasked: expander.storeMasked,
	ir.Gather: expander.gather, ir.Scatter: expander.scatter,
}

func (e expander) rule(v *ir.Value) *ir.Value {
	for _, step := range []func(*ir.Value) *ir.Value{e.ofMasks, e.identity, e.normalize, e.override} {
		if out := step(v); out != nil {
			return out
		}
	}
	if e.takes(v) {
		return nil
	}
	if expansion := expansions[v.Op]; expansion != nil {
		if out := expansion(e, v); out != nil {
			return out
		}
	}
	if out := ir.Compose(e, v.Op, v.Args[0], v.Args[len(v.Args)-1]); out != nil {
		return out
	}
	return e.laneByLane(v)
}

func (e expander) override(v *ir.Value) *ir.Value {
	if e.Expand == nil {
		return nil
	}
	return e.Expand(e.Rewriter, v)
}

func (e expander) takes(v *ir.Value) bool {
	switch v.Op {
	case ir.Load, ir.Store, ir.Splat, ir.Extract, ir.Insert, ir.Bitcast, ir.Shuffle, ir.Add, ir.Sub, ir.And, ir.Or, ir.Xor,
		ir.AndNot, ir.Not, ir.Select, ir.SExt, ir.ZExt, ir.Trunc, ir.MaskAny, ir.MaskAll, ir.MaskBits, ir.MaskFromBits:
		return true
	case ir.Reduce:
		if t := v.Args[0].Type; t.Size() > e.VectorBytes || t.Lanes != ceilPow2(t.Lanes) {
			return false
		}
	case ir.Permute, ir.Lookup:
		if t := v.Args[0].Type; t.Lanes > e.Tables.Part(t.Kind) {
			return false
		}
	case ir.Compress, ir.Expand, ir.StoreCompress:
		if v.Args[choose(v.Op == ir.StoreCompress, 2, 0)].Type.Size() > e.VectorBytes {
			return false
		}
	}
	return v.Op.IsCompare() || e.Has(e.Rewriter, v)
}

// would reports whether the target takes op on arguments of the given types, of which nothing more is known.
func (e expander) would(op ir.Op, t ir.Type, args ...ir.Type) bool {
	v := &ir.Value{Op: op, Type: t}
	for _, arg := range args {
		v.Args = append(v.Args, &ir.Value{Op: ir.Param, Type: arg})
	}
	return e.takes(v)
}

// ofMasks leaves masks only to the bitwise operations, Splat, Shuffle, SExt and what tests or obeys them.
func (e expander) ofMasks(v *ir.Value) *ir.Value {
	x, n := v.Args[0], v.Type.Lanes
	switch {
	case v.Op == ir.Select && isMask(v) && isMask(x):
		return e.Do(ir.Or, e.Do(ir.And, x, v.Args[1]), e.Do(ir.AndNot, v.Args[2], x))
	case !isMask(x):
		return nil
	}
	switch v.Op {
	case ir.Ne:
		return e.Do(ir.Xor, v.Args...)
	case ir.Eq:
		return e.Do(ir.Not, e.Do(ir.Xor, v.Args...))
	case ir.ZExt:
		return e.Do(ir.Sub, e.Const(v.Type, 0), e.Op(ir.SExt, v.Type, x))
	case ir.Extract:
		return e.Any(e.Slice(x, int(v.Aux), 1))
	case ir.Insert:
		place := e.Lanes(v.Type, table(n, func(i int) uint64 { return choose[uint64](i == int(v.Aux), 1, 0) }))
		return e.Do(ir.Select, place, e.Splat(v.Args[1], n), x)
	case ir.Reduce:
		if op := ir.Op(v.Aux); op != ir.Xor {
			return e.Op(choose(op == ir.And, ir.MaskAll, ir.MaskAny), v.Type, x)
		}
		fallthrough
	case ir.Permute, ir.Compress, ir.Expand:
		args := append([]*ir.Value{e.Convert(ir.SExt, ir.I8, x)}, v.Args[1:]...)
		return e.DoInt(ir.LtS, e.Like(v, v.Type.With(ir.I8), args...), 0)
	}
	return nil
}
