package cost

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/vectorize/plan"
)

// This file tells what the loop around a loop says about its runs.

// resumes reports whether the loop around an inner one waits for its result to know where the next run starts,
// as one that cuts text into words does. The whole latency of a vector search then counts, while a scalar one's exit is predicted.
func resumes(loop *ir.Value) bool {
	outer := loop.Region.Loop()
	if outer == nil {
		return false
	}
	follows := map[*ir.Value]bool{}
	for _, def := range loop.Defs() {
		follows[def] = true
	}
	isFollower := func(v *ir.Value) bool {
		return follows[v] || slices.ContainsFunc(ir.Choices(v), func(x *ir.Value) bool { return follows[x] })
	}
	outer.Walk(func(v *ir.Value) { follows[v] = v.IsPure() && slices.ContainsFunc(v.Args, isFollower) })
	return outer.Owner.Op == ir.Loop && slices.ContainsFunc(outer.Out, isFollower)
}

// isTriedEverywhere reports whether a For with an exit looks at x[i+j], where i counts the loop around it, as the comparison
// in a search for a substring does. Most of its runs end at once, or the nest would take quadratic time.
func isTriedEverywhere(loop *ir.Value) bool {
	outer := loop.Region.Loop()
	return outer != nil && outer.Index != nil && len(loop.Exits()) > 0 && slices.ContainsFunc(loop.Body().Ops, func(v *ir.Value) bool {
		if v.Op != ir.Load {
			return false
		}
		counters, _ := affine.Decompose(v.Args[1]).Split(func(x *ir.Value) bool { return x == outer.Index || x == loop.Body().Index })
		return len(counters.Terms) == 2 && counters.Terms[0].Scale == counters.Terms[1].Scale
	})
}

// loadsFreshScalars reports whether the loop around p's stores single elements close to what p's loop loads next, as a
// recursive filter does. Each run of the vector loop then starts with a stall.
func loadsFreshScalars(p *plan.Plan) bool {
	outer := p.Loop.Region.Loop()
	if outer == nil {
		return false
	}
	return slices.ContainsFunc(outer.Ops, func(store *ir.Value) bool {
		if store.Op != ir.Store {
			return false
		}
		return outer.Contains(store.Args[1]) && slices.ContainsFunc(p.Accesses, func(a *plan.Access) bool {
			return a.Op == ir.Load && p.Varies(a.Value) && a.Ptr().Root() == store.Args[0].Root()
		})
	})
}
