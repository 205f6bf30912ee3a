package simplify

import (
	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/analysis/predicate"
	"github.com/lanes/lanes/gen/internal/ir"
)

// shifted is a base plus a constant, which cannot overflow. Without a base it is the constant alone.
//
//	a Length:   0 <= base <= MaxLength, and |by| <= MaxLength
//	any other:  0 <= base by a fact, and -MaxLength <= by <= 0
type shifted struct {
	base *ir.Value
	by   int64
}

func (f *facts) asShifted(v *ir.Value) (s shifted, ok bool) {
	if v.Type != ir.I64.Scalar() {
		return s, false
	}
	sum := affine.Decompose(v)
	s.by = sum.Const
	switch {
	case s.by < -ir.MaxLength || s.by > ir.MaxLength:
		return s, false
	case len(sum.Terms) == 0:
		return s, true
	}
	s.base = sum.Terms[0].Value
	return s, len(sum.Terms) == 1 && sum.Terms[0].Scale == 1 && (s.base.Op == ir.Length || s.by <= 0 && len(f.lower[s.base]) > 0)
}

// gapOf reads an ordering as x + gap <= y.
func gapOf(cond *ir.Value) (gap int64, ok bool) {
	if cond.Op == ir.LtS || cond.Op == ir.LtU {
		gap = 1
	}
	return gap, predicate.IsOrdering(cond.Op)
}

// lowerBound says that a value is at least so much, because cond holds.
type lowerBound struct {
	least int64
	cond  *ir.Value
}

func (f *facts) lowerBoundOf(base *ir.Value) lowerBound {
	if bounds := f.lower[base]; len(bounds) > 0 {
		return bounds[len(bounds)-1]
	}
	return lowerBound{}
}

// learnLowerBound learns from c <= v. Unsigned, that also holds for a negative v, which only a Length cannot be.
func (f *facts) learnLowerBound(cond *ir.Value) {
	gap, ok := gapOf(cond)
	if !ok {
		return
	}
	base, signed := cond.Args[1], cond.Op == ir.LtS || cond.Op == ir.LeS
	x, ok := f.asShifted(cond.Args[0])
	if ok && x.base == nil && x.by >= 0 && x.by+gap > f.lowerBoundOf(base).least && (signed || base.Op == ir.Length) {
		f.lower[base] = append(f.lower[base], lowerBound{x.by + gap, cond})
	}
}

// forgetLowerBound undoes learnLowerBound, for the latest fact.
func (f *facts) forgetLowerBound(cond *ir.Value) {
	if len(cond.Args) == 2 && f.lowerBoundOf(cond.Args[1]).cond == cond {
		bounds := f.lower[cond.Args[1]]
		f.lower[cond.Args[1]] = bounds[:len(bounds)-1]
	}
}

// least returns the least that s can be on this path, as after a test like len(x) >= 8.
func (f *facts) least(s shifted) (least int64, why reason) {
	bound := f.lowerBoundOf(s.base)
	return bound.least + s.by, f.known[bound.cond].reason
}

// followsFromLeast reports whether cond holds because a value is large enough, and how that is known.
func (f *facts) followsFromLeast(cond *ir.Value) (reason, bool) {
	gap, ok := gapOf(cond)
	if !ok {
		return reason{}, false
	}
	x, xIsShifted := f.asShifted(cond.Args[0])
	y, yIsShifted := f.asShifted(cond.Args[1])
	if !xIsShifted || !yIsShifted {
		return reason{}, false
	}
	least, why := f.least(x)
	switch {
	case (cond.Op == ir.LtU || cond.Op == ir.LeU) && least < 0:
		return why, false
	case x.base == nil:
		least, why = f.least(y)
		return why, x.by+gap <= least
	}
	return why, x.base == y.base && x.by+gap <= y.by
}
