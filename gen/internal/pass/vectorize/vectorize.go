// Package vectorize spreads the iterations of loops across lanes. Choose picks the loops, by what package
// cost predicts. Package plan decides how each is spread, and package emit does it.
package vectorize

import (
	"github.com/lanes/lanes/gen/internal/backend/target"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/hoistchecks"
	"github.com/lanes/lanes/gen/internal/pass/simplify"
	"github.com/lanes/lanes/gen/internal/pass/vectorize/cost"
	"github.com/lanes/lanes/gen/internal/pass/vectorize/emit"
	"github.com/lanes/lanes/gen/internal/pass/vectorize/plan"
)

// Run returns f without marked loops and Maps, and appends to reports.
// It refuses a marked loop by panicking with an *ir.Error.
//
// A loop becomes a guard, a few vector loops of falling width, and the scalar loop itself. The guard finds
// how many iterations the vector loops may take. Whatever they cannot do (a tail, overlapping slices,
// an early exit, a check that is about to fail) they leave undone, and the scalar loop goes on from there.
func Run(f *ir.Func, t *target.Target, reports *[]Report) *ir.Func {
	v := &vectorizer{Copier: simplify.NewCopier(f), plans: plan.NewFunction(f, t), reports: reports, quota: fullQuota}
	v.Visit = v.visit
	vectorized := v.Run(f)
	noteTies(*reports, f)
	return vectorized
}

type vectorizer struct {
	*ir.Copier
	plans   *plan.Function
	reports *[]Report
	quota   quota
	scalar  bool // inside the scalar copy of a spread loop, where inner marks mean nothing
}

func (v *vectorizer) visit(old *ir.Value) {
	switch {
	case old.Op == ir.Map:
		emit.Map(v.Copier, v.plans.PlanMap(old), old)
	case hoistchecks.Restore(v.Copier, old): // the scalar loop makes each check in its place
	case old.Op != ir.For:
		v.Copy(old)
	case !old.Spreads() || v.scalar:
		v.copyScalar(old)
	default:
		report := v.vectorizeLoop(old)
		if old.Mode != ir.Bulk {
			addReport(v.reports, report)
		}
	}
}

func (v *vectorizer) copyScalar(old *ir.Value) {
	v.SetLoop(old, v.scalarLoop(old, v.Get(old.Start()), v.Get(old.End()), v.GetAll(old.Carried())))
}

func (v *vectorizer) scalarLoop(old, start, end *ir.Value, inits []*ir.Value) *ir.Value {
	outer := v.scalar
	v.scalar = outer || old.Spreads()
	v.Pos = old.Pos
	loop := v.CopyFor(old, start, end, inits)
	v.scalar = outer
	if old.Mode != ir.Rows {
		loop.Mode = ir.Plain
	}
	return loop
}

func (v *vectorizer) vectorizeLoop(old *ir.Value) Report {
	report := Report{Pos: old.Pos, Items: old.Mode == ir.Items, Marked: isUserMarked(old), Lanes: 1, Transforms: old.Transforms}
	because := func(kind plan.NoteKind) []plan.Note { return []plan.Note{{Pos: old.Pos, Kind: kind}} }
	leaveScalar := func(why []plan.Note) Report {
		v.copyScalar(old)
		report.Notes = why
		return report
	}
	switch {
	case v.plans.Ranges.Trips(old) < plan.MinLanes:
		return leaveScalar(because(plan.TooShort))
	case !v.quota.takeLoop(old):
		return leaveScalar(because(plan.TooLarge))
	}
	p, err := v.plans.PlanLoop(old)
	switch {
	case err != nil && old.Mode != ir.Bulk && !old.Auto && old.Transforms&ir.UnitStride == 0: // the copy for any stride decides
		panic(err)
	case len(p.Widths) == 0:
		return leaveScalar(p.Notes)
	case !v.quota.takeTests(p):
		return leaveScalar(because(plan.TooLarge))
	}
	estimate := cost.Of(p)
	if old.Auto && estimate.Gain < 1 { // it has been simplified since it was chosen
		return leaveScalar(because(plan.NoGain))
	}
	if old.Auto {
		p.StartFrom(estimate.BreakEven, estimate.Prologue)
	}
	if !emit.Loop(v.Copier, p, v.scalarLoop) {
		report.Notes = because(plan.NeverAdmitted)
		return report
	}
	report.Lanes, report.Gain, report.MinIterations = p.Widths[0], estimate.Gain, p.MinIterations()
	report.Notes, report.Plan = p.Notes, p.String()
	return report
}
