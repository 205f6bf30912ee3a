package simplify

import (
	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/analysis/ranges"
	"github.com/lanes/lanes/gen/internal/ir"
)

// packed returns the truncation of vector x, whose range is r, as a saturating operation, or nil.
// Those take the clamps and the widening around them along.
func packed(b *ir.Builder, to ir.Kind, x *ir.Value, r ranges.Range) *ir.Value {
	if average := averageOf(b, to, x); average != nil {
		return average
	}
	op, extend, limits := ir.NarrowU, ir.ZExt, ranges.FullUnsigned(to)
	if r.Lo < 0 {
		op, extend, limits = ir.NarrowS, ir.SExt, ranges.Full(to)
	}
	if !r.In(limits) || x.Type.Kind == ir.I64 {
		return nil
	}
	for x.Op == ir.MinS && x.Args[1].Is(limits.Hi) || x.Op == ir.MaxS && x.Args[1].Is(limits.Lo) ||
		x.Op == ir.MinU && x.Args[1].Is(limits.Hi) && x.Args[0].Op == ir.Add && extendedFrom(b, ir.ZExt, to, x.Args[0].Args...) != nil {
		x = x.Args[0]
	}
	saturating := map[[2]ir.Op]ir.Op{
		{ir.Add, ir.ZExt}: ir.AddSatU, {ir.Sub, ir.ZExt}: ir.SubSatU, {ir.Add, ir.SExt}: ir.AddSatS, {ir.Sub, ir.SExt}: ir.SubSatS,
	}[[2]ir.Op{x.Op, extend}]
	if parts := extendedFrom(b, extend, to, x.Args...); saturating != ir.Invalid && to <= ir.I16 && parts != nil {
		return b.Do(saturating, parts...)
	}
	return b.Convert(op, to, x)
}

// extendedFrom returns the values of kind from that values are extensions of, or nil.
func extendedFrom(b *ir.Builder, extend ir.Op, from ir.Kind, values ...*ir.Value) []*ir.Value {
	var parts []*ir.Value
	for _, v := range values {
		if !v.Type.Kind.IsInt() || v.Type.Kind <= from {
			return nil
		}
		part := b.Convert(ir.Trunc, from, v)
		if b.Convert(extend, v.Type.Kind, part) != v {
			return nil
		}
		parts = append(parts, part)
	}
	return parts
}

// averageOf matches (x + y + 1) >> 1 of widened unsigned lanes.
func averageOf(b *ir.Builder, to ir.Kind, v *ir.Value) *ir.Value {
	if v.Op != ir.ShrU || !v.Args[1].Is(1) || to > ir.I16 {
		return nil
	}
	sum := affine.Decompose(v.Args[0])
	if sum.Const != 1 || len(sum.Terms) != 2 || sum.Terms[0].Scale != 1 || sum.Terms[1].Scale != 1 {
		return nil
	}
	if parts := extendedFrom(b, ir.ZExt, to, sum.Terms[0].Value, sum.Terms[1].Value); parts != nil {
		return b.Do(ir.AvgU, parts...)
	}
	return nil
}
