package parallel

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/analysis/deps"
	"github.com/lanes/lanes/gen/internal/ir"
)

// nearby is the most iterations between two accesses that are taken to meet. Further apart, the range may be shorter than that.
const nearby = 64

// refuseDependences refuses a loop in which a store is sure to meet an access of another iteration.
func (n *nest) refuseDependences(tables []*table) {
	for _, store := range n.accesses {
		if !store.Op.Writes() || slices.ContainsFunc(tables, func(t *table) bool { return t.has(store) }) {
			continue
		}
		for _, level := range n.levels {
			if !level.Body().Contains(store) || n.ranges.Trips(level) <= 1 {
				continue
			}
			if !n.follows(store.Args[0].Root(), level) && !n.follows(store.Args[1], level) && store.Op != ir.Scatter {
				n.refuseSharedStore(store, level)
			}
			for _, other := range n.accesses {
				if level.Body().Contains(other) && n.isShifted(store, other, level) {
					panic(&ir.Error{Pos: store.Pos, Other: other.Pos, OtherMessage: "another iteration " + verbOf(other) + " it here",
						Message: "the iterations of this parallel loop depend on each other through " + ir.Subject + ": write to another slice, or mark another loop"})
				}
			}
		}
	}
}

func verbOf(access *ir.Value) string {
	if access.Op.Writes() {
		return "writes"
	}
	return "reads"
}

func (n *nest) refuseSharedStore(store, level *ir.Value) {
	advice := "declare it in the loop, or keep it in a local variable that is only summed, compared or set"
	if store.Op == ir.Store && !n.old.Fast && store.Args[2].Type.Kind.IsFloat() && n.updateOf(store) != ir.Invalid {
		advice = "add fast to the directive, which lets floats be added in another order"
	}
	other, verb := level.Pos, "this loop is parallel"
	for _, load := range n.accesses {
		if !load.Op.Writes() && load.Pos != store.Pos && level.Body().Contains(load) && n.same(load.Args[0].Root(), store.Args[0].Root()) && load.Type.Kind != ir.Ptr {
			other, verb = load.Pos, "another iteration reads it here"
		}
	}
	panic(&ir.Error{Pos: store.Pos, Other: other, OtherMessage: verb,
		Message: "every iteration of this parallel loop stores to the same part of " + ir.Subject + ": " + advice})
}

// follows reports whether v may differ between the iterations of a loop.
func (n *nest) follows(v, loop *ir.Value) bool { return n.sourceOf(v)&n.bitOf(loop) != 0 }

// isShifted reports whether b touches what a does a few iterations of loop earlier or later, in one slice or in the rows of one table.
func (n *nest) isShifted(a, b, loop *ir.Value) bool {
	x, y := a.Args[0].Root(), b.Args[0].Root()
	if n.same(x, y) {
		return !n.follows(x, loop) && isShifted(a.Args[1], b.Args[1], loop)
	}
	x, y = deps.HeaderOf(x), deps.HeaderOf(y)
	moves := func(v *ir.Value) bool {
		if v == v.Region.Index && v != loop.Body().Index { // rows of different lengths still have their first columns in common
			v = v.Region.Owner.Start()
		}
		return n.follows(v, loop)
	}
	return x != nil && y != nil && a.Args[1] == b.Args[1] && !expand(a.Args[1]).Has(moves) &&
		n.same(x.Args[0].Root(), y.Args[0].Root()) && isShifted(x.Args[1], y.Args[1], loop)
}

func isShifted(x, y, loop *ir.Value) bool {
	step, rest := affine.Expand(x).Around(loop.Body().Index)
	gap := affine.Expand(y).Minus(affine.Expand(x))
	varies := func(v *ir.Value) bool { return loop.Body().Contains(v) && v != v.Region.Index && v.Op != ir.Load }
	if len(step) == 0 || len(gap) == 0 || rest.Has(varies) {
		return false
	}
	distance := gap[0].Scale / step[0].Scale
	return max(distance, -distance) <= nearby && gap.Equal(step.Times(affine.Constant(distance)))
}
