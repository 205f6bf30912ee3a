package restructure

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/deps"
	"github.com/lanes/lanes/gen/internal/ir"
)

// Vector code runs each operation for many iterations before the next, so every dependence must point forward in the body.
// If the graph has no cycle, a topological order of the body makes it so.

// farEnough is the distance from which a backward dependence leaves enough lanes.
const farEnough = 16

// isBlocked reports whether a dependence surely leaves a loop, as it stands, not even two lanes.
// Any other the vectoriser may test at run time, while it might refuse what a transformation makes of the loop.
func isBlocked(g *deps.Graph) bool {
	return slices.ContainsFunc(g.Edges, func(e deps.Edge) bool { return e.Sure && e.IsBackward() && e.Distance < 2 })
}

func reorder(_ *draft, n *deps.Nest, loop *ir.Value) rewrite {
	if !runsToItsEnd(loop) {
		return nil
	}
	g := n.GraphOf(loop)
	// The vectoriser sees to carried values in any order. A far dependence keeps its distance, whichever way it points.
	edges := slices.DeleteFunc(g.Edges, func(e deps.Edge) bool {
		return e.Kind == deps.Carried || e.From == e.To || e.Distance >= farEnough
	})
	order := topologicalOrder(loop.Body().Ops, edges)
	if order == nil || !slices.ContainsFunc(edges, deps.Edge.IsBackward) {
		return nil
	}
	return func(c *ir.Copier) { rebuild(c, loop, ir.Reordered, func() { c.VisitAll(order) }) }
}

// topologicalOrder moves an operation up only as far as another needs it. It returns nil if the edges have a cycle.
func topologicalOrder(ops []*ir.Value, edges []deps.Edge) (order []*ir.Value) {
	before := make([][]int, len(ops))
	for _, e := range edges {
		before[e.To] = append(before[e.To], e.From)
	}
	entered, placed := make([]bool, len(ops)), make([]bool, len(ops))
	var place func(node int) bool
	place = func(node int) bool {
		if entered[node] {
			return placed[node]
		}
		entered[node] = true
		slices.Sort(before[node])
		placed[node] = ir.All(before[node], place)
		order = append(order, ops[node])
		return placed[node]
	}
	for node := range ops {
		if !place(node) {
			return nil
		}
	}
	return order
}
