package restructure

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/deps"
	"github.com/lanes/lanes/gen/internal/ir"
)

// markOuterLoops sends the outer loop of a nest across the lanes, if its iterations are independent and walk along
// memory, and the inner loops only accumulate or do not walk along it:
//
//	for j := range n { s := c[j]; for k := range m { s += a[k] * b[k][j] }; c[j] = s }
//
// The sums then stay in registers and keep their order. It reports whether such a nest needs its draft: if its
// inner loops have changed or do not walk along memory. For any other the vectoriser's own tests will do.
func (d *draft) markOuterLoops(depth int, changed bool) (needed bool) {
	n := deps.Analyze(d.Body)
	for _, outer := range n.Loops {
		inner := slices.DeleteFunc(slices.Clone(n.Loops), func(v *ir.Value) bool { return !outer.Body().Contains(v) })
		strays := slices.ContainsFunc(inner, func(v *ir.Value) bool { return !walksAlong(n, v.Body(), v) })
		suits := func(v *ir.Value) bool {
			isRectangular := !outer.Body().Contains(v.Start()) && !outer.Body().Contains(v.End())
			return isRectangular && walksAlong(n, v.Body(), outer) && (!v.Has(writes) || !walksAlong(n, v.Body(), v))
		}
		n.Needs = deps.Needs{}
		if depthOf(outer) != depth || len(outer.Results) > 0 || !runsToItsEnd(outer) || !ir.All(inner, suits) || !isParallel(n, outer) {
			continue
		}
		d.needs.Add(n.Needs)
		offer(outer, true)
		for _, v := range inner {
			offer(v, false)
		}
		outer.Parallel, needed = true, needed || changed || strays
	}
	return needed
}

// isParallel reports whether all accesses that meet do so in one iteration of loop.
func isParallel(n *deps.Nest, loop *ir.Value) bool {
	return allDependences(n, n.In(loop.Body()), func(d deps.Dependence) bool { return d.In(loop) == deps.Distance{} })
}

// walksAlong reports whether the accesses in r would need no gather or scatter in the lanes of loop.
func walksAlong(n *deps.Nest, r *ir.Region, loop *ir.Value) bool {
	return ir.All(elementsIn(n, r), func(a *deps.Access) bool { return isNear(n, a, loop) })
}
