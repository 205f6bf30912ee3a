package ptx

import (
	"maps"
	"math"
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/analysis/predicate"
	"github.com/lanes/lanes/gen/internal/analysis/ranges"
	"github.com/lanes/lanes/gen/internal/ir"
)

// dropImpliedChecks removes the checks that enclosing conditions and earlier checks imply, such as that of
// tile[l+64] under l < 64. The shared ranges cannot use conditions, which do not hold in a vector's inactive lanes.
func dropImpliedChecks(f *ir.Func) *ir.Func {
	implied := map[*ir.Value]bool{}
	path{ranges.Analyze(f), map[*ir.Value]ranges.Range{}}.findImplied(f.Body, implied)
	c := ir.NewCopier(f)
	c.Visit = func(old *ir.Value) {
		if !implied[old] {
			c.Copy(old)
		}
	}
	return ir.Prune(c.Run(f))
}

// path is what is known of I64 values at one place.
type path struct {
	ranges *ranges.Analysis
	learnt map[*ir.Value]ranges.Range
}

func (p path) findImplied(r *ir.Region, implied map[*ir.Value]bool) {
	for _, v := range r.Ops {
		switch v.Op {
		case ir.Check:
			implied[v] = p.holds(v.Args[0])
			p.learn(v.Args[0], true)
		case ir.Exit:
			p.learn(v.Cond(), false)
		}
		for i, inner := range v.Regions {
			within := path{p.ranges, maps.Clone(p.learnt)}
			if v.Op == ir.If {
				within.learn(v.Cond(), i == 0)
			}
			within.findImplied(inner, implied)
		}
	}
}

func intersect(r, s ranges.Range) ranges.Range {
	return ranges.Range{Lo: max(r.Lo, s.Lo), Hi: min(r.Hi, s.Hi)}
}

func (p path) known(v *ir.Value) ranges.Range {
	if r, ok := p.learnt[v]; ok {
		return r
	}
	return p.ranges.Of(v)
}

func (p path) rangeOf(v *ir.Value) ranges.Range {
	linear := affine.Decompose(v)
	sum := ranges.Exactly(linear.Const)
	for _, t := range linear.Terms {
		sum = sum.Plus(p.known(t.Value).Times(ranges.Exactly(t.Scale)))
	}
	return intersect(sum, p.known(v))
}

// ordering takes apart a comparison that says x + gap <= y.
func ordering(cond *ir.Value) (x, y *ir.Value, gap int64, unsigned, ok bool) {
	if !predicate.IsOrdering(cond.Op) || cond.Args[0].Type != i64 {
		return nil, nil, 0, false, false
	}
	if cond.Op == ir.LtS || cond.Op == ir.LtU {
		gap = 1
	}
	return cond.Args[0], cond.Args[1], gap, cond.Op == ir.LtU || cond.Op == ir.LeU, true
}

func (p path) holds(cond *ir.Value) bool {
	switch cond.Op {
	case ir.And:
		return p.holds(cond.Args[0]) && p.holds(cond.Args[1])
	case ir.Or:
		return p.holds(cond.Args[0]) || p.holds(cond.Args[1])
	}
	x, y, gap, unsigned, ok := ordering(cond)
	if !ok {
		return false
	}
	below, above := p.rangeOf(x), p.rangeOf(y)
	return (!unsigned || below.Lo >= 0) && (below.Hi < above.Lo || gap == 0 && below.Hi == above.Lo)
}

func (p path) learn(cond *ir.Value, truth bool) {
	switch {
	case cond.Op == ir.Not:
		p.learn(cond.Args[0], !truth)
	case cond.Op == ir.And && truth, cond.Op == ir.Or && !truth:
		p.learn(cond.Args[0], truth)
		p.learn(cond.Args[1], truth)
	}
	x, y, gap, unsigned, ok := ordering(cond)
	if !ok {
		return
	}
	if !truth {
		x, y, gap = y, x, 1-gap
	}
	below, above := p.rangeOf(x), p.rangeOf(y)
	if unsigned {
		if above.Lo < 0 {
			return
		}
		below.Lo = max(below.Lo, 0)
	}
	if above.Hi > math.MinInt64 && below.Lo < math.MaxInt64 {
		below.Hi, above.Lo = min(below.Hi, above.Hi-gap), max(above.Lo, below.Lo+gap)
	}
	// An empty range means that this place is never reached, and would upset the arithmetic.
	if below.Lo <= below.Hi && above.Lo <= above.Hi {
		p.learnt[x], p.learnt[y] = below, above
	}
}

// raiseChecks moves each check, in place, ahead of the loads and stores since the check before it. The driver's compiler
// moves no load above a branch, so a check between two loads would make the second wait for the first one's use.
func raiseChecks(f *ir.Func) *ir.Func {
	raiseIn(f.Body)
	f.Body.Walk(func(v *ir.Value) {
		for _, r := range v.Regions {
			raiseIn(r)
		}
	})
	return f
}

func raiseIn(r *ir.Region) {
	fence := 0 // nothing moves above it
	for i, v := range r.Ops {
		if v.Op == ir.Check {
			if raised, rest, ok := withOperands(r.Ops[fence : i+1]); ok {
				copy(r.Ops[fence:], slices.Concat(raised, rest))
				fence += len(raised)
				continue
			}
		}
		if v.Regions != nil || v.Op == ir.Exit || v.Op == ir.Atomic || v.Op.HasEffect() && !v.Op.Writes() {
			fence = i + 1
		}
	}
}

// withOperands parts ops into the last with those that it is computed from, and the rest. It fails unless those are pure.
func withOperands(ops []*ir.Value) (needed, rest []*ir.Value, ok bool) {
	last := ops[len(ops)-1]
	wanted := map[*ir.Value]bool{last: true}
	for _, v := range slices.Backward(ops) {
		switch {
		case !wanted[v]:
			rest = append(rest, v)
			continue
		case v != last && !v.IsPure():
			return nil, nil, false
		}
		needed = append(needed, v)
		for _, arg := range v.Args {
			wanted[arg] = true
		}
	}
	slices.Reverse(needed)
	slices.Reverse(rest)
	return needed, rest, true
}
