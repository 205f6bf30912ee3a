package plan

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/recur"
	"github.com/lanes/lanes/gen/internal/ir"
)

// Needed returns the iterations that must be left for a vector iteration without a mask.
func (p *Plan) Needed(lanes int) int64 {
	if p.NeedsScalarEpilogue {
		return int64(lanes) + 1
	}
	return int64(lanes)
}

// GivesUpInVain reports whether a speculative pass may give a vector iteration up that a narrower one can take, and many after it.
func (p *Plan) GivesUpInVain() bool {
	return p.Speculates() && (len(p.Scans) > 0 || len(p.LateTests) > 0 || p.Checking != NoChecks || len(p.BudgetedAhead) > 0)
}

// Speculates reports whether a vector iteration first goes through the body without storing,
// to learn whether it must be left to the scalar loop, or what its lanes carry to one another.
func (p *Plan) Speculates() bool {
	return len(p.Scans) > 0 || p.TestsAhead()
}

// TestsAhead reports whether a speculative pass that knows all the carried values decides if a vector iteration is taken.
func (p *Plan) TestsAhead() bool {
	return len(p.LateTests) > 0 || p.Checking == ChecksAhead || p.mayExit() || p.Seldom != nil
}

func (p *Plan) mayExit() bool {
	return slices.ContainsFunc(p.exits, func(v *ir.Value) bool { return !p.Hoisted[v] })
}

// MasksTail reports whether the last vector loop takes fewer iterations than it has lanes, under a mask.
func (p *Plan) MasksTail() bool {
	return p.Target.MaskedTails && !p.SingleIteration && !p.hasHorner() && len(p.Periodic) == 0 && p.Updates == nil &&
		(!p.Speculates() || p.SearchExit() != nil) &&
		!p.NeedsScalarEpilogue && len(p.buffers) == 0 && !p.Recodes() &&
		!slices.ContainsFunc(p.Accesses, func(a *Access) bool { return a.Window != nil || p.isGatheredByLanes(a) })
}

// fewIterations take less time one by one than a load that waits for a masked store.
const fewIterations = 4

// MinIterations is the fewest iterations that go to the vector loops.
func (p *Plan) MinIterations() int {
	switch {
	case !p.MasksTail():
		return max(p.breakEven, p.Widths[len(p.Widths)-1])
	case p.StoresWhatItLoads():
		return max(p.breakEven, fewIterations)
	}
	return max(p.breakEven, 1)
}

// MayStepBack reports whether nothing but the memory that they touch could keep iterations from being run twice.
// An exit does not: those that have been run did not take it.
func (p *Plan) MayStepBack() bool {
	isUnchanged := func(r recur.Recurrence) bool {
		_, unchanged := r.(*recur.Unchanged)
		return unchanged
	}
	if !p.mayExit() {
		return len(p.Carried) == 0 && !p.MayGiveUp()
	}
	const fewLanes = 4 // are as fast one by one
	movesWithin := slices.ContainsFunc(p.Accesses, func(a *Access) bool {
		return a.Op == ir.Load && slices.ContainsFunc(p.stores, func(store *ir.Value) bool { return store.Args[0].Root() == a.Ptr().Root() })
	})
	return ir.All(p.Carried, isUnchanged) && p.Checking == NoChecks && !p.GivesUpInVain() &&
		p.SearchExit() == nil && !movesWithin && slices.Min(p.Widths) > fewLanes
}

// Recodes reports whether the loop looks groups of elements up in a table, and stores what they stand for.
// Such a loop exits only at bad input, and is fast only while it loads whole groups, as it does without a mask.
func (p *Plan) Recodes() bool {
	has := func(match func(*Access) bool) bool { return slices.ContainsFunc(p.Accesses, match) }
	return p.isLoop() && has((*Access).IsInterleaved) && has(func(a *Access) bool { return a.Table != nil }) && p.Body.Has(p.isVisibleStore)
}
