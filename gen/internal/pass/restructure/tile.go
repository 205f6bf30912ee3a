package restructure

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/deps"
	"github.com/lanes/lanes/gen/internal/ir"
)

// markTiles sends the outer loop of a nest across the lanes, where the inner one only accumulates:
//
//	for j := range n { s := c[j]; for k := range m { s += a[k] * b[k][j] }; c[j] = s }
//
// The sums then stay in registers and keep their order. It reports whether there is such a nest that needs its
// draft: one whose inner loop has changed, or does not walk along memory.
func (d *draft) markTiles(changed bool) (found bool) {
	n := deps.Analyze(d.Body)
	for _, outer := range n.Loops {
		if depthOf(outer) != 2 || !isTile(n, outer) {
			continue
		}
		offer(outer, true)
		for _, inner := range n.Loops {
			if outer.Body().Contains(inner) {
				offer(inner, false)
				found = found || changed || !ir.All(elementsIn(n, inner.Body()), func(a *deps.Access) bool { return isNear(n, a, inner) })
			}
		}
	}
	return found
}

func isTile(n *deps.Nest, outer *ir.Value) bool {
	body := outer.Body()
	isUnfit := func(v *ir.Value) bool {
		return v.IsLoop() && (v.Has(writes) || body.Contains(v.Start()) || body.Contains(v.End()))
	}
	if len(outer.Results) > 0 || !runsToItsEnd(outer) || body.Has(isUnfit) || !walksAlong(n, outer) {
		return false
	}
	return !slices.ContainsFunc(n.GraphOf(outer).Edges, func(e deps.Edge) bool { return e.Distance > 0 })
}

// walksAlong reports whether the lanes of loop would need no gather or scatter.
func walksAlong(n *deps.Nest, loop *ir.Value) bool {
	return ir.All(elementsIn(n, loop.Body()), func(a *deps.Access) bool { return isNear(n, a, loop) })
}
