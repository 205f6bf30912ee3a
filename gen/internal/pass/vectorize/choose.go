package vectorize

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/backend/target"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/automark"
	"github.com/lanes/lanes/gen/internal/pass/simplify"
	"github.com/lanes/lanes/gen/internal/pass/vectorize/cost"
	"github.com/lanes/lanes/gen/internal/pass/vectorize/plan"
)

// Choose returns f with just those unmarked loops Marked and Auto that are to go across the lanes on t,
// and appends a report for each loop that is not to.
//
// It works from the inside of a nest outward. A loop takes the lanes if its plan beats scalar code, and also
// what the loops inside it would reach with the lanes to themselves.
func Choose(f *ir.Func, t *target.Target, reports *[]Report) *ir.Func {
	c := &chooser{plans: plan.NewFunction(f, t), quota: fullQuota, verdicts: map[*ir.Value]*verdict{}}
	if f.Kernel == nil {
		eachOutermost(f.Body, c.judge)
	}
	modes := map[*ir.Value]ir.LoopMode{}
	eachOutermost(f.Body, func(loop *ir.Value) { c.settle(loop, nil, modes, reports) })
	if len(modes) == 0 {
		return f
	}
	copier := simplify.NewCopier(f)
	copier.Visit = func(old *ir.Value) {
		copier.Copy(old)
		if mode, changed := modes[old]; changed {
			loop := copier.Get(old.Final).Owner
			loop.Mode, loop.Auto = mode, true
		}
	}
	return simplify.Run(copier.Run(f))
}

type chooser struct {
	plans    *plan.Function
	quota    quota
	verdicts map[*ir.Value]*verdict
}

// verdict is the best that can be done with a loop, if none around it takes the lanes.
type verdict struct {
	spreads bool
	cycles  float64     // of a typical run
	gathers int         // of its plan, if it spreads
	gain    float64     // of a plan that lost, or 0
	notes   []plan.Note // why it does not spread
}

// eachOutermost visits the loops of r that lie in no other loop of r.
func eachOutermost(r *ir.Region, visit func(loop *ir.Value)) {
	for _, v := range r.Ops {
		if v.IsLoop() {
			visit(v)
			continue
		}
		for _, inner := range v.Regions {
			eachOutermost(inner, visit)
		}
	}
}

func isUserMarked(v *ir.Value) bool { return v.Mode == ir.Marked && !v.Auto }

func (c *chooser) cyclesOf(loop *ir.Value) float64 { return c.verdicts[loop].cycles }

// judge gives loop, and all in it, a verdict.
func (c *chooser) judge(loop *ir.Value) {
	eachOutermost(loop.Body(), c.judge)
	v := &verdict{cycles: cost.Scalar(c.plans, loop, c.cyclesOf)}
	c.verdicts[loop] = v
	switch reason, excluded := c.exclusion(loop); {
	case isUserMarked(loop) || loop.Mode == ir.Bulk:
		c.judgeMarked(loop, v)
	case excluded:
		v.notes = []plan.Note{{Pos: loop.Pos, Kind: reason}}
	default:
		c.judgeCandidate(loop, v)
	}
}

// maxInnerDepth is the deepest nest that a loop takes across the lanes unasked. It bounds the time spent on planning.
const maxInnerDepth = 3

// exclusion tells whether an unmarked loop is no candidate, and why.
func (c *chooser) exclusion(loop *ir.Value) (reason plan.NoteKind, excluded bool) {
	has := loop.Body().Has
	switch {
	case loop.AskedLanes == 1:
		return plan.AskedScalar, true
	case has(func(v *ir.Value) bool { return v.Accessed().IsVector() }):
		return plan.HasVecs, true
	case has(func(v *ir.Value) bool { return isUserMarked(v) || v.AskedLanes == 1 }):
		return plan.MarkInside, true
	case slices.ContainsFunc(loop.Exits(), func(exit *ir.Value) bool { return exit.Cond().Is(1) }):
		return plan.TooShort, true
	case loop.Op != ir.For:
		return plan.NotCounted, true
	case has(ir.Atomic.Is):
		return plan.HasAtomics, true
	case has(ir.AliasScope.Is):
		return plan.TestedInside, true
	case loop.Mode == ir.Plain && automark.IsShortSearch(loop, c.plans.Ranges):
		return plan.TooShort, true
	case depthOf(loop) > maxInnerDepth+1, depthOf(loop) > 1 && loop.Aux != 1:
		return plan.OuterShape, true
	case loop.Mode != ir.Marked && (loop.Mode != ir.Plain || !has((*ir.Value).IsLoop) || isCold(loop)):
		return plan.FirstIterations, true
	}
	return 0, false
}

func depthOf(loop *ir.Value) (depth int) {
	eachOutermost(loop.Body(), func(inner *ir.Value) { depth = max(depth, depthOf(inner)) })
	return depth + 1
}

func isCold(v *ir.Value) bool {
	for r := v.Region; r != nil; r = r.Parent {
		if r.Role == ir.Cold {
			return true
		}
	}
	return false
}

// judgeMarked lets a mark stand. Only of two marks, one inside the other, the cheaper takes the lanes.
func (c *chooser) judgeMarked(loop *ir.Value, v *verdict) {
	v.spreads = true
	if loop.Region.Loop() == nil && !loop.Body().Has(isUserMarked) || !c.quota.takeLoop(loop) {
		return // nothing is compared with it
	}
	p, err := c.plans.PlanLoop(loop)
	if err != nil || len(p.Widths) == 0 {
		v.notes = p.Notes
		return
	}
	cycles := cost.Of(p).Cycles
	innerFails := loop.Body().Has(func(inner *ir.Value) bool { return isUserMarked(inner) && c.verdicts[inner].notes != nil })
	if loop.AskedLanes == 0 && loop.Body().Has(isUserMarked) && !innerFails && v.cycles < cycles {
		v.spreads, v.notes = false, []plan.Note{{Pos: loop.Pos, Kind: plan.OuterMark}}
		return
	}
	v.cycles = cycles
}

func (c *chooser) judgeCandidate(loop *ir.Value, v *verdict) {
	reject := func(reason plan.NoteKind) { v.notes = append(v.notes, plan.Note{Pos: loop.Pos, Kind: reason}) }
	if !c.quota.takeLoop(loop) {
		reject(plan.TooLarge)
		return
	}
	p, err := c.plans.PlanLoop(loop)
	if err != nil || len(p.Widths) == 0 {
		v.notes = c.obstacles(p)
		return
	}
	estimate := cost.Of(p)
	// A pass that has marked an outer loop has shaped the nest for it.
	shaped := loop.Mode == ir.Marked && depthOf(loop) > 1 && estimate.Gain >= 1
	switch {
	case !shaped && depthOf(loop) > 1 && p.ExpectsOverlap():
		reject(plan.Dependence)
	case !shaped && !estimate.Pays():
		v.gain = min(estimate.Gain, estimate.WorstGain)
		reject(plan.NoGain)
		v.notes = append(v.notes, p.Notes...)
	case !shaped && depthOf(loop) > 1 && estimate.Cycles*c.margin(p) >= v.cycles:
		reject(plan.OuterLoop)
	default:
		v.spreads, v.cycles = true, min(v.cycles, estimate.Cycles)
		v.gathers = p.ScatteredIn(loop)
	}
}

// margin returns the factor by which an outer loop must beat the loops inside it. Their lanes are filled
// even if it is short, and never wait for one another.
func (c *chooser) margin(p *plan.Plan) float64 {
	switch {
	case !p.Body.Has(c.takesLanes):
		return 1
	case p.Body.Has(func(v *ir.Value) bool { return v.IsLoop() && p.BoundsDiverge(v) }):
		return 2
	case p.Body.Has(func(v *ir.Value) bool { return c.isBlockSum(p, v) }):
		return 4
	case !p.Body.Has(func(v *ir.Value) bool { return c.takesLanes(v) && !c.isLocalFold(p, v) }):
		return 0.5
	}
	return 1.25
}

// isBlockSum reports whether an inner loop folds a block of fixed size that the outer plan p, itself a fold, would gather.
// Its estimate has a reduction for each block, which pass scaledsums will most likely move out.
func (c *chooser) isBlockSum(p *plan.Plan, inner *ir.Value) bool {
	return c.takesLanes(inner) && inner.ConstTrips() > 0 && len(inner.Results) > 0 && len(p.Loop.Results) > 0 &&
		p.ScatteredIn(inner) > c.verdicts[inner].gathers
}

// isLocalFold reports whether an inner loop of unknown length only folds values, and gathers no more under the outer plan p than
// under its own. Such loops, over a scene's lights or a sum's octaves, are often too short to fill the lanes, while p fills them anyway.
func (c *chooser) isLocalFold(p *plan.Plan, inner *ir.Value) bool {
	_, exact := c.plans.Iterations(inner)
	stores := inner.Has(func(v *ir.Value) bool { return v.Op.Writes() })
	return !exact && !stores && len(inner.Exits()) == 0 && p.ScatteredIn(inner) <= c.verdicts[inner].gathers
}

// obstacles returns why a plan has no vector loops. It advises fast only if the loop would then be vectorised.
func (c *chooser) obstacles(p *plan.Plan) []plan.Note {
	notes := slices.DeleteFunc(slices.Clone(p.Notes), func(n plan.Note) bool { return !n.Kind.IsObstacle() })
	if len(notes) != 1 || notes[0].Kind != plan.NeedsFast {
		return notes
	}
	fast, err := c.plans.WithFast().PlanLoop(p.Loop)
	if err != nil || len(fast.Widths) == 0 || !cost.Of(fast).Pays() {
		notes[0].Kind = plan.FloatOrder
	}
	return notes
}

func (c *chooser) takesLanes(v *ir.Value) bool {
	if verdict := c.verdicts[v]; verdict != nil {
		return verdict.spreads && v.Mode != ir.Bulk
	}
	return v.Mode == ir.Marked || v.Mode == ir.Items
}

// settle follows the verdicts from the outside in. It notes the modes that change, and reports the loops that do not spread.
// Around is the loop further out that has the lanes, or nil.
func (c *chooser) settle(loop, around *ir.Value, modes map[*ir.Value]ir.LoopMode, reports *[]Report) {
	v := c.verdicts[loop]
	if v == nil { // in a kernel
		v = &verdict{spreads: loop.Spreads()}
	}
	report := Report{Pos: loop.Pos, Marked: isUserMarked(loop), Lanes: 1, Transforms: loop.Transforms}
	switch {
	case around != nil && report.Marked:
		report.Notes = []plan.Note{{Pos: loop.Pos, Kind: plan.InnerMark}}
	case around != nil:
		report.Notes = []plan.Note{{Pos: loop.Pos, Kind: plan.WithinLanes}}
	case v.spreads:
		around = loop
	case loop.AskedLanes == 1:
		report.Notes = []plan.Note{{Pos: loop.Pos, Kind: plan.AskedScalar}}
	case !report.Marked && loop.Body().Has(c.takesLanes):
		report.Notes = []plan.Note{{Pos: loop.Pos, Kind: plan.LanesInside}}
	default:
		report.Gain, report.Notes = v.gain, v.notes
	}
	switch {
	case around == loop && !loop.Spreads():
		modes[loop] = ir.Marked
	case around != loop && loop.Mode == ir.Marked && (loop.Auto || around == nil):
		modes[loop] = ir.Plain
	}
	if around != loop && loop.Mode != ir.Bulk && loop.Mode != ir.Rows && loop.Mode != ir.Items && !isCold(loop) {
		addReport(reports, report)
	}
	eachOutermost(loop.Body(), func(inner *ir.Value) { c.settle(inner, around, modes, reports) })
}
