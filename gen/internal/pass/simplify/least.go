package simplify

import (
	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/ir"
)

// shifted is a length plus a constant, which cannot overflow. Without a length it is the constant alone.
type shifted struct {
	length *ir.Value
	by     int64
}

func asShifted(v *ir.Value) (s shifted, ok bool) {
	if v.Type != ir.I64.Scalar() {
		return s, false
	}
	sum := affine.Decompose(v)
	s.by = sum.Const
	if len(sum.Terms) == 1 && sum.Terms[0].Scale == 1 && sum.Terms[0].Value.Op == ir.Length {
		s.length = sum.Terms[0].Value
	}
	return s, (s.length != nil || len(sum.Terms) == 0) && -ir.MaxLength <= s.by && s.by <= ir.MaxLength
}

// ordering reads cond as x + gap <= y, if both are shifted.
func ordering(cond *ir.Value) (x, y shifted, gap int64, ok bool) {
	switch cond.Op {
	case ir.LtS, ir.LtU:
		gap = 1
	case ir.LeS, ir.LeU:
	default:
		return x, y, 0, false
	}
	x, isShifted := asShifted(cond.Args[0])
	y, ok = asShifted(cond.Args[1])
	return x, y, gap, ok && isShifted
}

// lowerBound says that a length is at least so much, because cond holds.
type lowerBound struct {
	least int64
	cond  *ir.Value
}

func (f *facts) lowerBoundOf(length *ir.Value) lowerBound {
	if bounds := f.lower[length]; len(bounds) > 0 {
		return bounds[len(bounds)-1]
	}
	return lowerBound{}
}

func (f *facts) learnLowerBound(cond *ir.Value) {
	if len(cond.Args) != 2 || cond.Args[1].Op != ir.Length {
		return
	}
	length := cond.Args[1]
	if x, _, gap, ok := ordering(cond); ok && x.length == nil && x.by >= 0 && x.by+gap > f.lowerBoundOf(length).least {
		f.lower[length] = append(f.lower[length], lowerBound{x.by + gap, cond})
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
	bound := f.lowerBoundOf(s.length)
	return bound.least + s.by, f.known[bound.cond].reason
}

// followsFromLeast reports whether cond holds because a length is long enough, and how that is known.
func (f *facts) followsFromLeast(cond *ir.Value) (reason, bool) {
	x, y, gap, ok := ordering(cond)
	if !ok {
		return reason{}, false
	}
	least, why := f.least(x)
	switch {
	case (cond.Op == ir.LtU || cond.Op == ir.LeU) && least < 0:
		return why, false
	case x.length == nil:
		least, why = f.least(y)
		return why, x.by+gap <= least
	}
	return why, x.length == y.length && x.by+gap <= y.by
}
