// Package vectorize spreads the iterations of loops across lanes. Package plan decides how, and package emit does it.
package vectorize

import (
	"github.com/lanes/lanes/gen/internal/backend/target"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/hoistchecks"
	"github.com/lanes/lanes/gen/internal/pass/simplify"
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
	return v.Run(f)
}

type vectorizer struct {
	*ir.Copier
	plans   *plan.Function
	reports *[]Report
	quota   quota
	scalar  bool // inside the scalar copy of a spread loop, where inner marks mean nothing
}

func (v *vectorizer) visit(old *ir.Value) {
	if old.AskedLanes == 1 && !v.scalar {
		v.report(Report{Pos: old.Pos, Lanes: 1, Notes: []plan.Note{{Pos: old.Pos, Kind: plan.AskedScalar}}})
	}
	switch {
	case old.Op == ir.Map:
		emit.Map(v.Copier, v.plans.PlanMap(old), old)
	case hoistchecks.Restore(v.Copier, old): // the scalar loop makes each check in its place
	case old.Op != ir.For:
		v.Copy(old)
	case !old.Spreads() || v.scalar || v.plans.Ranges.Trips(old) < plan.MinLanes:
		v.SetLoop(old, v.scalarLoop(old, v.Get(old.Start()), v.GetAll(old.Carried())))
	case !v.quota.takeLoop(old):
		v.leaveScalar(old)
	default:
		v.vectorizeLoop(old)
	}
}

func (v *vectorizer) scalarLoop(old, start *ir.Value, inits []*ir.Value) *ir.Value {
	outer := v.scalar
	v.scalar = outer || old.Spreads()
	v.Pos = old.Pos
	loop := v.CopyFor(old, start, v.Get(old.End()), inits)
	v.scalar = outer
	if old.Mode != ir.Rows {
		loop.Mode = ir.Plain
	}
	return loop
}

func (v *vectorizer) vectorizeLoop(old *ir.Value) {
	p, err := v.plans.PlanLoop(old)
	switch {
	case err != nil && old.Mode != ir.Bulk && !old.Auto:
		panic(err)
	case err != nil:
		v.SetLoop(old, v.scalarLoop(old, v.Get(old.Start()), v.GetAll(old.Carried())))
	case !v.quota.takeTests(p):
		v.leaveScalar(old)
	default:
		emit.Loop(v.Copier, p, v.scalarLoop)
		if old.Mode != ir.Bulk {
			v.report(reportOf(p))
		}
	}
}
