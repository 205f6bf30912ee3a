package ranges

import (
	"math"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/ir"
)

// maxSubstitutions bounds the search of upperBound.
const maxSubstitutions = 5

// upperBound returns a number that l does not exceed, or MaxInt64. Unlike OfLinear it sees that terms nearly cancel, as in
// the remainder n - 8*(n/8), or in min(i+8, n) - i. It replaces one term at a time by a linear form that is no less.
// A form that has a bounded range has not wrapped, so each step holds in the integers.
func (rs *Analysis) upperBound(l affine.Linear, substitutions int) int64 {
	all := rs.OfLinear(l)
	if all == unbounded {
		return math.MaxInt64
	}
	least := all.Hi
	for _, t := range l.Terms {
		if substitutions == 0 || len(l.Terms) > maxSubstitutions {
			break
		}
		for _, more := range rs.atLeast(t) {
			excess := affine.Linear{Terms: []affine.Term{t}}.Minus(more)
			least = min(least, rs.upperBound(l.Minus(excess), substitutions-1))
		}
	}
	return least
}

// atLeast returns linear forms that are no less than t.
func (rs *Analysis) atLeast(t affine.Term) (forms []affine.Linear) {
	const small = 1 << 52 // with a scale up to MaxSlope/16, nothing below wraps
	// add offers (x - slack) * scale.
	add := func(x *ir.Value, slack, scale int64) {
		l := affine.Decompose(x)
		if rs.OfLinear(l).In(Range{-small, small}) && slack < small {
			forms = append(forms, l.Minus(affine.Linear{Const: slack}).Times(scale))
		}
	}
	v := t.Value
	if v.Type != ir.I64.Scalar() || t.Scale > affine.MaxSlope/16 || t.Scale < -affine.MaxSlope/16 {
		return nil
	}
	switch {
	case v.Op == ir.MinS && t.Scale > 0, v.Op == ir.MaxS && t.Scale < 0:
		add(v.Args[0], 0, t.Scale)
		add(v.Args[1], 0, t.Scale)
	case v.Op == ir.Length:
		if rs.Of(v.Args[0]).Hi < small {
			add(v.Args[0], 0, t.Scale)
		}
	case t.Scale > 0:
	case v.Op == ir.Result && v == v.Owner.Final && len(v.Owner.Exits()) == 0: // Final >= End
		add(v.Owner.End(), 0, t.Scale)
	default:
		if d := rs.divisorOf(v); d > 0 && t.Scale%d == 0 { // d*(x/d) >= x - (d-1)
			add(v.Args[0], d-1, t.Scale/d)
		}
	}
	return forms
}

// divisorOf returns d if v is its first operand over a constant d, rounded down or up. Otherwise it returns 0.
func (rs *Analysis) divisorOf(v *ir.Value) int64 {
	if len(v.Args) != 2 {
		return 0
	}
	c, constant := v.Args[1].Int()
	natural := rs.Of(v.Args[0]).Lo >= 0
	switch {
	case !constant || c <= 0:
	case v.Op == ir.DivS, v.Op == ir.DivU && natural:
		return c
	case (v.Op == ir.ShrS || v.Op == ir.ShrU && natural) && c < 32:
		return 1 << c
	}
	return 0
}
