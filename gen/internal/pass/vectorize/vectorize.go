package vectorize

import (
	"github.com/lanes/lanes/gen/internal/analysis/ranges"
	"github.com/lanes/lanes/gen/internal/backend/target"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/hoistchecks"
	"github.com/lanes/lanes/gen/internal/pass/simplify"
)

// Run returns f without marked loops and Maps, and appends to reports.
// It refuses a marked loop by panicking with an *ir.Error.
//
// A loop becomes a guard, a few vector loops of falling width, and the scalar loop itself. The guard finds
// how many iterations the vector loops may take. Whatever they cannot do (a tail, overlapping slices,
// an early exit, a check that is about to fail) they leave undone, and the scalar loop goes on from there.
func Run(f *ir.Func, t *target.Target, reports *[]Report) *ir.Func {
	v := &vectorizer{Copier: simplify.NewCopier(f), target: t, ranges: ranges.Analyze(f), uses: f.Uses(), reports: reports, quota: fullQuota}
	v.Visit = v.visit
	return v.Run(f)
}

type vectorizer struct {
	*ir.Copier
	target  *target.Target
	ranges  *ranges.Analysis
	uses    []int
	reports *[]Report
	quota   quota
	scalar  bool // inside the scalar copy of a spread loop, where inner marks mean nothing
}

func (v *vectorizer) visit(old *ir.Value) {
	if old.AskedLanes == 1 && !v.scalar {
		v.report(Report{Pos: old.Pos, Lanes: 1, Notes: []Note{{old.Pos, AskedScalar}}})
	}
	switch {
	case old.Op == ir.Map:
		v.mapLanes(old)
	case hoistchecks.Restore(v.Copier, old): // the scalar loop makes each check in its place
	case old.Op != ir.For:
		v.Copy(old)
	case !old.Spreads() || v.scalar || v.ranges.Trips(old) < minLanes:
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
	p, err := v.planLoop(old)
	if err != nil && old.Mode != ir.Bulk && !old.Auto {
		panic(err)
	}
	if err == nil && !v.quota.takeTests(p) {
		v.leaveScalar(old)
		return
	}
	state := append(v.GetAll(old.Carried()), v.Get(old.Start()))
	if err == nil {
		state = p.vectorLoops(state)
		v.Func.LoosePanics = v.Func.LoosePanics || p.checking == checksPanic && len(p.widths) > 0
		if old.Mode != ir.Bulk {
			v.report(p.report())
		}
		if p.noScalarRemainder {
			v.SetAll(old.Defs(), state)
			return
		}
	}
	last := len(state) - 1
	tail := v.scalarLoop(old, state[last], state[:last])
	if err == nil && p.guardAdmitsAll && !p.mayGiveUp() {
		tail.Mode = ir.Short
	} else if err == nil && len(p.widths) > 0 {
		tail.Mode = ir.Tail
	}
	v.SetLoop(old, tail)
}

// mapLanes applies the region of a Map to whole vectors.
func (v *vectorizer) mapLanes(old *ir.Value) {
	p := v.newPlan(old.Body())
	p.findShapes()
	p.refuseUnspreadable()
	p.findAccesses()
	p.planAccesses()
	e := p.newEmitter(old.Type.Lanes)
	for k, param := range p.body.Params {
		e.vectors[param] = v.Get(old.Args[k])
	}
	e.region(p.body)
	v.Set(old, e.vector(p.body.Out[0]))
}
