// Package automark marks the innermost counted loops that the user has left alone, so that the passes which
// prepare a marked loop prepare them too. The vectoriser then decides whether each pays.
package automark

import (
	"math"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/analysis/ranges"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/simplify"
)

// Run returns f with its candidates Marked and Auto, and counting by 1. A kernel's items fill the lanes already.
func Run(f *ir.Func) *ir.Func {
	if f.Kernel != nil || !f.Body.Has(isCandidate) {
		return f
	}
	c, intervals := simplify.NewCopier(f), ranges.Analyze(f)
	c.Visit = func(old *ir.Value) {
		if !isCandidate(old) || IsShortSearch(old, intervals) {
			c.Copy(old)
			return
		}
		loop := countByOne(c, old, intervals)
		loop.InheritMark(old)
		loop.Mode, loop.Auto = ir.Marked, true
	}
	return simplify.Run(c.Run(f))
}

// shortSearch is the most iterations of a loop that may also exit, such as a varint's, for which vectors come too late.
const shortSearch = 12

// IsShortSearch reports whether an innermost For is left unmarked because it has few iterations and may exit.
func IsShortSearch(loop *ir.Value, intervals *ranges.Analysis) bool {
	return len(loop.Exits()) > 0 && intervals.Trips(loop) <= shortSearch && !loop.Body().Has((*ir.Value).IsLoop)
}

func isCandidate(v *ir.Value) bool {
	return v.Op == ir.For && v.Mode == ir.Plain && v.AskedLanes == 0 && v.IsFree() && !v.Body().Has(func(op *ir.Value) bool {
		return op.IsLoop() || op.Op == ir.Atomic || op.Accessed().IsVector()
	})
}

// leastBlock is the fewest iterations that fill a register.
const leastBlock = 16

// blockLength returns the iterations of a fold such as one from 32*b to 32*(b+1). Counted from 0, they are plain to all passes.
func blockLength(loop *ir.Value, intervals *ranges.Analysis) (int64, bool) {
	length, constant := affine.Decompose(loop.End()).Distance(affine.Decompose(loop.Start()))
	return length, constant && length >= leastBlock && intervals.Trips(loop) == length && loop.Aux == 1 &&
		loop.Start().Op != ir.Const && len(loop.Results) > 0 && len(loop.Exits()) == 0
}

// countByOne copies a loop, with counter = start + step*t for t from 0.
func countByOne(c *ir.Copier, old *ir.Value, intervals *ranges.Analysis) *ir.Value {
	length, isBlock := blockLength(old, intervals)
	if old.Aux == 1 && !isBlock {
		c.Copy(old)
		return c.Get(old.Final).Owner
	}
	body, start, end := old.Body(), c.Get(old.Start()), c.Get(old.End())
	counter := func(t *ir.Value) *ir.Value { return c.Do(ir.Add, start, c.DoInt(ir.Mul, t, old.Aux)) }
	span := c.Do(ir.Sub, end, start)
	trips := c.DoInt(ir.DivU, c.DoInt(ir.MaxS, c.DoInt(ir.Add, span, old.Aux-1), 0), old.Aux)
	if intervals.Trips(old) > math.MaxInt64/2/old.Aux { // the span may need all 64 bits
		more := c.DoInt(ir.MinU, c.DoInt(ir.DivU, c.DoInt(ir.Sub, span, 1), old.Aux), math.MaxInt64-1)
		trips = c.Do(ir.Select, c.Do(ir.LtS, start, end), c.DoInt(ir.Add, more, 1), c.Int(0))
	}
	if isBlock {
		trips = c.Int(length)
	}
	loop := c.For(c.Int(0), trips, 1, c.GetAll(old.Carried()), func(t *ir.Value, carried []*ir.Value) []*ir.Value {
		c.Set(body.Index, counter(t))
		c.SetAll(body.Params, carried)
		return c.Inline(body)
	})
	c.SetAll(old.Results, loop.Results)
	c.Set(old.Final, counter(loop.Final))
	return loop
}
