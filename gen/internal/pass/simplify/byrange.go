package simplify

import (
	"math/bits"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/analysis/predicate"
	"github.com/lanes/lanes/gen/internal/analysis/ranges"
	"github.com/lanes/lanes/gen/internal/ir"
)

// byRange returns a simpler value for old that its operands' ranges allow, or nil.
func (p *pass) byRange(old *ir.Value) *ir.Value {
	if !old.Op.Lanewise() || !old.Args[0].Type.Kind.IsInt() {
		return nil
	}
	arg := func(i int) *ir.Value { return p.Get(old.Args[i]) }
	k := old.Args[0].Type.Kind
	x, y := p.ranges.Of(old.Args[0]), p.ranges.Of(old.Args[len(old.Args)-1])
	if r := p.ranges.Of(old); r.Lo == r.Hi && old.Type.Kind.IsInt() {
		return p.Const(old.Type, r.Lo)
	}
	if wide := p.onWideCounter(old); wide != nil {
		return wide
	}
	switch old.Op {
	case ir.Eq, ir.Ne:
		if x.Hi < y.Lo || y.Hi < x.Lo {
			return p.truth(old, old.Op == ir.Ne)
		}
	case ir.LtS, ir.LeS, ir.LtU, ir.LeU:
		if p.ordered(old.Op, old.Args[0], old.Args[1]) {
			return p.truth(old, true)
		}
		if p.ordered(predicate.Inverse(old.Op), old.Args[1], old.Args[0]) {
			return p.truth(old, false)
		}
	case ir.MinS, ir.MaxS, ir.MinU, ir.MaxU:
		return p.extremeByRange(old)
	case ir.DivS, ir.RemS, ir.ShrS:
		if x.Lo >= 0 && (y.Lo >= 0 || old.Op == ir.ShrS) {
			unsigned, _ := old.Op.Unsigned()
			return p.Do(unsigned, arg(0), arg(1))
		}
	case ir.Abs:
		if x.Lo >= 0 {
			return arg(0)
		}
	case ir.And:
		if mask, ok := old.Args[1].Bits(); ok && x.Lo >= 0 && bits.TrailingZeros64(^mask) >= bits.Len64(uint64(x.Hi)) {
			return arg(0)
		}
	case ir.SExt, ir.ZExt:
		if cut := old.Args[0]; cut.Op == ir.Trunc {
			whole := p.ranges.Of(cut.Args[0])
			if old.Op == ir.SExt && whole.In(ranges.Full(k)) || old.Op == ir.ZExt && whole.In(ranges.FullUnsigned(k)) {
				return p.Resize(old.Op, old.Type.Kind, p.Get(cut.Args[0]))
			}
		}
	case ir.UToF:
		if x.Lo >= 0 {
			return p.Op(ir.SToF, old.Type, arg(0))
		}
	}
	return nil
}

// onWideCounter takes i/8, i%8 or i&7 of a marked loop's narrow counter in 64 bits, where the vectoriser sees that it is periodic.
func (p *pass) onWideCounter(old *ir.Value) *ir.Value {
	cut := old.Args[0]
	if cut.Op != ir.Trunc || len(old.Args) != 2 || cut.Args[0] != cut.Args[0].Region.Index || cut.Args[0].Region.Owner.Mode != ir.Marked {
		return nil
	}
	c, constant := old.Args[1].Bits()
	periodic := old.Op == ir.ShrU || old.Op == ir.And || old.Op == ir.Xor || (old.Op == ir.DivU || old.Op == ir.RemU) && bits.OnesCount64(c) == 1
	if !constant || !periodic || !p.ranges.Of(cut.Args[0]).In(ranges.FullUnsigned(cut.Type.Kind)) {
		return nil
	}
	return p.Convert(ir.Trunc, old.Type.Kind, p.DoInt(old.Op, p.Get(cut.Args[0]), int64(c)))
}

func (p *pass) truth(like *ir.Value, holds bool) *ir.Value {
	if holds {
		return p.Const(like.Type, -1)
	}
	return p.Const(like.Type, 0)
}

func (p *pass) extremeByRange(old *ir.Value) *ir.Value {
	order, isMax := ir.LeS, old.Op == ir.MaxS || old.Op == ir.MaxU
	if old.Op == ir.MinU || old.Op == ir.MaxU {
		order = ir.LeU
	}
	for i, x := range old.Args {
		if y := old.Args[1-i]; p.ordered(order, x, y) {
			if isMax {
				return p.Get(y)
			}
			return p.Get(x)
		}
	}
	return nil
}

// ordered reports whether x op y provably holds, where op is an ordering.
func (p *pass) ordered(op ir.Op, x, y *ir.Value) bool {
	xr, yr := p.ranges.Of(x), p.ranges.Of(y)
	strict := op == ir.LtS || op == ir.LtU
	if op == ir.LtU || op == ir.LeU {
		_, xHi := xr.Unsigned(x.Type.Kind)
		yLo, _ := yr.Unsigned(x.Type.Kind)
		if xHi < yLo || xHi == yLo && !strict {
			return true
		}
		if xr.Lo < 0 {
			return false
		}
	} else if xr.Hi < yr.Lo || xr.Hi == yr.Lo && !strict {
		return true
	}
	least := int64(0)
	if strict {
		least = 1
	}
	return x.Type == ir.I64.Scalar() && p.gapAtLeast(x, y, least)
}

// moderate holds the values whose sums and differences do not wrap.
var moderate = ranges.Range{Lo: -1 << 61, Hi: 1 << 61}

// gapAtLeast reports whether y - x is provably at least least.
// It knows that a For's counter is below its end, which holds wherever the counter is in scope.
func (p *pass) gapAtLeast(x, y *ir.Value, least int64) bool {
	if x.Op == ir.Param && x == x.Region.Index && x.Region.Owner.End() == y {
		return true
	}
	if !p.ranges.Of(x).In(moderate) || !p.ranges.Of(y).In(moderate) {
		return false
	}
	gap := affine.Decompose(y).Minus(affine.Decompose(x))
	for _, t := range gap.Terms {
		if i := t.Value; t.Scale == -1 && i == i.Region.Index && p.ranges.Of(i.Region.Owner.End()).In(moderate) {
			slack := affine.Decompose(i.Region.Owner.End()).Minus(affine.Decompose(i))
			slack.Const--
			if r := p.ranges.OfLinear(gap.Minus(slack)); r.Lo >= least && r.In(moderate) {
				return true
			}
		}
	}
	r := p.ranges.OfLinear(gap)
	return r.Lo >= least && r.In(moderate)
}
