package restructure

import (
	"github.com/lanes/lanes/gen/internal/analysis/deps"
	"github.com/lanes/lanes/gen/internal/backend/target"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/restructure/versioning"
	"github.com/lanes/lanes/gen/internal/pass/simplify"
)

// draft is a clean nest on its way through the transformations.
type draft struct {
	*ir.Func
	costs *target.Costs
	needs deps.Needs // what they have relied on
}

// The lengths of the loop that is to fill the lanes, from which the tests pay.
const (
	leastIterations = 6
	leastOfRows     = 24 // where the tests take time for each row, or the gain is in the cache
)

func leastLength(loop *ir.Value, v *versioning.Version, d *draft) int64 {
	switch {
	case isUserMarked(loop):
		return 1
	case v.ComparesRows() && depthOf(loop) < 3, d.Body.Has(func(op *ir.Value) bool { return op.Transforms&ir.Tiled != 0 }):
		return leastOfRows
	}
	return leastIterations
}

// require adds to v what the draft rests on, and a least length for its marked loops. It reports whether that can be met.
func (d *draft) require(v *versioning.Version, least int64) bool {
	v.Require(d.needs)
	return !d.Body.Has(func(loop *ir.Value) bool { return loop.Mode == ir.Marked && !v.RequireLength(loop.Pos, least) })
}

// rewrite adds what takes the place of one loop.
type rewrite func(c *ir.Copier)

// transformation returns the rewrite of a loop, or nil if it does not apply.
type transformation func(d *draft, n *deps.Nest, loop *ir.Value) rewrite

// apply rewrites the loops of a depth, and reports whether there was one.
func (d *draft) apply(depth int, t transformation) bool {
	n, rewrites := deps.Analyze(d.Body), map[*ir.Value]rewrite{}
	for _, loop := range n.Loops {
		if depthOf(loop) != depth {
			continue
		}
		n.Needs = deps.Needs{}
		if r := t(d, n, loop); r != nil {
			rewrites[loop] = r
			d.needs.Add(n.Needs)
		}
	}
	if len(rewrites) == 0 {
		return false
	}
	c := simplify.NewCopier(d.Func)
	c.Visit = func(old *ir.Value) {
		if r := rewrites[old]; r != nil {
			r(c)
		} else {
			c.Copy(old)
		}
	}
	d.Func = ir.Prune(c.Run(d.Func))
	return true
}

// improveLoop transforms the one loop of a draft. A mark is enough for the vectoriser, unless a dependence is in its way.
func improveLoop(d *draft) bool {
	n := deps.Analyze(d.Body)
	if loop := n.Loops[0]; isUserMarked(loop) && !isBlocked(n.GraphOf(loop)) {
		return false
	}
	return d.improveInnermost(promote, common, reorder, distribute)
}

// improveInnermost transforms each innermost loop, and reports whether one has changed.
func (d *draft) improveInnermost(all ...transformation) (changed bool) {
	for _, t := range all {
		if d.apply(1, t) {
			d.Func, changed = simplify.Run(d.Func), true
		}
	}
	return changed
}

// improveNest transforms a draft of nests two deep, and reports whether that has changed more than their inner loops.
func improveNest(d *draft) bool {
	interchanged := d.apply(2, interchange)
	marked := d.markOuterLoops(2, d.improveInnermost(promote, common, reorder))
	tiled := d.apply(2, tile)
	d.improveInnermost(distribute)
	return interchanged || marked || tiled
}

// improveDeepNest is for three loops of which the outermost suits the lanes, as that over the pixels of a convolution does.
func improveDeepNest(d *draft) bool {
	d.improveInnermost(promote)
	return d.markOuterLoops(3, false)
}
