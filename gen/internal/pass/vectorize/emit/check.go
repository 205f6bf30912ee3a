package emit

import (
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/vectorize/plan"
)

// check tests the active lanes. Where the lanes that pass are adjacent, it tests the two outermost as scalars.
func (e *emitter) check(v *ir.Value) {
	ok := v.Args[0]
	if e.plan.Checking == plan.ChecksAhead && e.speculation == nil && !e.plan.DependsOnData(v) {
		return // the speculative pass has made it, and no race can change that
	}
	if e.plan.IsIndirectCheck(v) {
		return
	}
	if c := e.plan.CompressIndexOf(v, ok); c != nil {
		e.compressIndex(c).check(e, v)
		return
	}
	if e.checkTable(v) || e.checkButterfly(v) || e.checkCursor(v) {
		return
	}
	if !e.plan.IsLinearTest(ok, func(*ir.Value) bool { return true }) || !e.plan.Uniform(ok) && !plan.ComparesWithLength(v) {
		e.checkLanes(v)
		return
	}
	first, last := e.inOneLane(ok, 0), e.inOneLane(ok, e.lanes-1)
	switch {
	case e.mask != nil:
		e.Rarely(e.Do(ir.Not, e.Do(ir.And, first, last)), func() []*ir.Value {
			e.checkLanes(v)
			return nil
		}, nil)
	case e.trial != nil:
		e.failIf(e.Do(ir.Not, e.Do(ir.And, first, last)))
	default:
		e.raise(v, first, func(arg *ir.Value) *ir.Value { return e.lane(arg, 0) })
		e.raise(v, last, func(arg *ir.Value) *ir.Value { return e.lane(arg, e.lanes-1) })
	}
}

// inOneLane evaluates a linear test. A bound that moves must not be negative, or it would pass as unsigned.
func (e *emitter) inOneLane(ok *ir.Value, lane int) *ir.Value {
	switch {
	case e.plan.Uniform(ok):
		return e.Get(ok)
	case ok.Op == ir.And || ok.Op == ir.Or:
		return e.Do(ok.Op, e.inOneLane(ok.Args[0], lane), e.inOneLane(ok.Args[1], lane))
	}
	bound := e.lane(ok.Args[1], lane)
	holds := e.Do(ok.Op, e.lane(ok.Args[0], lane), bound)
	if !e.plan.Uniform(ok.Args[1]) && (ok.Op == ir.LtU || ok.Op == ir.LeU) {
		holds = e.Do(ir.And, holds, e.Do(ir.LeS, e.Int(0), bound))
	}
	return holds
}

func (e *emitter) checkLanes(v *ir.Value) {
	bad := e.Do(ir.AndNot, e.active(), e.vector(v.Args[0]))
	if e.trial != nil {
		e.failIf(e.Any(bad))
		return
	}
	e.Rarely(e.Any(bad), func() []*ir.Value {
		lane := e.firstSet(bad)
		e.raise(v, e.Bool(false), func(arg *ir.Value) *ir.Value { return e.laneAt(arg, lane) })
		return nil
	}, nil)
}
