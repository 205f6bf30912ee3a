package plan

import (
	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/analysis/ranges"
	"github.com/lanes/lanes/gen/internal/ir"
)

// Every lane makes as many iterations of "for j := i; j < i+limit; j++", unless a bound wraps from one lane to the next,
// as it does for a limit of MaxInt. The guard rules that out by keeping the bounds' inputs small.

// keepsFromWrapping reports whether the bounds of an inner loop cannot wrap, given the ranges that it passes to assume.
func (p *Plan) keepsFromWrapping(loop *ir.Value, assume func(*ir.Value, ranges.Range)) bool {
	return loop.Op != ir.For || ir.All(loop.Args[len(loop.Results):], func(bound *ir.Value) bool {
		return p.Shapes[bound].Stride == 0 || p.Ranges.Of(bound) != ranges.Full(ir.I64) || p.keepsWithin(bound, 62, assume)
	})
}

// leastBits is the narrowest range that an input is kept in. Larger inputs run in the scalar loop.
const leastBits = 12

// keepsWithin reports whether |v| <= 2^bits, given the ranges that it passes to assume.
func (p *Plan) keepsWithin(v *ir.Value, bits int, assume func(*ir.Value, ranges.Range)) bool {
	in := ranges.Range{Lo: -1 << bits, Hi: 1 << bits}
	each := func(args []*ir.Value, bits int) bool {
		return ir.All(args, func(arg *ir.Value) bool { return p.keepsWithin(arg, bits, assume) })
	}
	switch {
	case p.Ranges.Of(v).In(in):
		return true
	case bits < leastBits || p.Varies(v) || v.Op == ir.Const:
		return false
	case p.IsOfCounter(v):
		assume(v, in)
		return true
	case v == v.Region.Index:
		return each([]*ir.Value{v.Region.Owner.Start(), v.Region.Owner.End()}, bits)
	case v.Op == ir.Add || v.Op == ir.Sub:
		return each(v.Args, bits-1)
	case v.Op == ir.MinS || v.Op == ir.MaxS || v.Op == ir.Neg:
		return each(v.Args, bits)
	case v.Op == ir.Mul:
		return each(v.Args, bits/2)
	}
	factor, scales := affine.Factor(v)
	return scales && factor <= 1<<(bits/2) && each(v.Args[:1], bits/2)
}
