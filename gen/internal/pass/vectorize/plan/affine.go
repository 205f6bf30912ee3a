package plan

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/ir"
)

// AffineAccess is an access whose offset is linear, with invariant factors, in the counter and in those of
// inner loops with invariant bounds: a walk along rows or columns.
type AffineAccess struct {
	*Access
	Inner  []*ir.Value // the inner loops whose counters it follows
	Across bool        // it follows the marked loop's counter
}

// AffineAccessOf returns nil if a is no affineAccess.
func (p *Plan) AffineAccessOf(a *Access) *AffineAccess {
	m := &AffineAccess{Access: a}
	seen := Set{}
	var linear func(v *ir.Value) bool
	linear = func(v *ir.Value) bool {
		if p.isInvariant(v) || seen[v] {
			return true
		}
		seen[v] = true
		_, scales := affine.Factor(v)
		switch loop := v.Region.Owner; {
		case v == p.Body.Index || p.ofCounter[v] && !p.Varies(v):
			m.Across = true
			return true
		case v == v.Region.Index:
			m.Inner = append(m.Inner, loop)
			return p.isInvariant(loop.Start()) && p.isInvariant(loop.End())
		case v.Op == ir.Mul:
			return slices.ContainsFunc(v.Args, p.isInvariant) && ir.All(v.Args, linear)
		}
		return (scales || v.Op == ir.Add || v.Op == ir.Sub) && ir.All(v.Args, linear)
	}
	if !p.isInvariant(a.Ptr().Root()) || !linear(a.Args[1]) {
		return nil
	}
	return m
}
