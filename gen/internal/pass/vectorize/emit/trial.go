package emit

import (
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/vectorize/plan"
)

// isBudgeted reports whether the iterations of an inner loop that is about to be emitted are counted.
func (e *emitter) isBudgeted(loop *ir.Value) bool {
	if e.speculation == nil {
		return e.plan.Budgeted[loop]
	}
	// A loop that starts unsure hands on whether the vector iteration has failed, so it is not pruned either.
	return e.plan.BudgetedAhead[loop] || e.isUnsure() && e.plan.NeedsBudget(loop)
}

// spend counts one iteration of an inner loop.
func (e *emitter) spend() {
	left := e.DoInt(ir.Sub, e.Load(ir.I64.Scalar(), e.trial.budget, e.Int(0)), 1)
	e.Store(e.trial.budget, e.Int(0), left)
	e.failIf(e.DoInt(ir.Eq, left, 0))
}

// trial is the state of a vector iteration that can still be given up, with nothing done.
type trial struct {
	failed *ir.Value // a Bool in the frame, since a check may lie deep in branches
	budget *ir.Value // an I64 in the frame
	// failed may be set, so a load, a store or a division has to look first. That ends where a loop can be left.
	unsure bool
	// leave exits the innermost loop being emitted, whose body is in, if a condition holds.
	leave func(cond *ir.Value)
	in    *ir.Region
}

// startTrial begins a vector iteration, or a speculative pass of it, with the values that the vector loop carries.
func (e *emitter) startTrial(carried []*ir.Value) {
	e.trial = &trial{failed: e.Alloca(1), budget: e.Alloca(ir.I64.Size()), in: e.Current()}
	e.trial.leave = func(cond *ir.Value) { e.Exit(cond, carried...) }
	e.Store(e.trial.failed, e.Int(0), e.Bool(false))
	e.Store(e.trial.budget, e.Int(0), e.Int(plan.InnerBudget))
}

// inInnerLoop emits one iteration of an inner loop, which leave exits.
func (e *emitter) inInnerLoop(loop *ir.Value, leave func(cond *ir.Value), iteration func()) {
	t := e.trial
	if t == nil {
		iteration()
		return
	}
	outerLeave, in, unsure, budgeted := t.leave, t.in, t.unsure, e.isBudgeted(loop)
	t.in, t.leave = e.Current(), func(cond *ir.Value) {
		leave(cond)
		unsure = true
	}
	e.settle()
	if budgeted {
		e.spend()
	}
	iteration()
	t.leave, t.in, t.unsure = outerLeave, in, unsure
}

func (e *emitter) hasFailed() *ir.Value { return e.Load(ir.Bool.Scalar(), e.trial.failed, e.Int(0)) }

// failIf gives the vector iteration up if cond holds.
func (e *emitter) failIf(cond *ir.Value) {
	if e.trial.unsure {
		cond = e.Do(ir.Or, e.hasFailed(), cond)
	}
	e.Store(e.trial.failed, e.Int(0), cond)
	e.trial.unsure = true
	e.settle()
}

// settle leaves the current loop if the vector iteration has failed, and if that can be done from here.
func (e *emitter) settle() {
	if t := e.trial; t != nil && t.unsure && t.in == e.Current() {
		t.leave(e.hasFailed())
		e.Store(t.failed, e.Int(0), e.Bool(false))
		t.unsure = false
	}
}

func (e *emitter) isUnsure() bool { return e.trial != nil && e.trial.unsure }

// unlessFailed computes what could fault, or be seen, after a check that has failed.
func (e *emitter) unlessFailed(t ir.Type, compute func() *ir.Value) *ir.Value {
	if !e.isUnsure() {
		return compute()
	}
	if t.Kind == ir.Void {
		e.If(e.hasFailed(), nil, func() []*ir.Value {
			compute()
			return nil
		})
		return nil
	}
	return e.If(e.hasFailed(), just(e.Const(t, 0)), func() []*ir.Value { return []*ir.Value{compute()} })[0]
}

// raise ends the vector iteration for a check unless ok holds. Value gives its numbers.
func (e *emitter) raise(check, ok *ir.Value, value func(arg *ir.Value) *ir.Value) {
	if e.trial != nil {
		e.failIf(e.Do(ir.Not, ok))
		return
	}
	args := []*ir.Value{ok}
	for _, arg := range check.Args[1:] {
		args = append(args, value(arg))
	}
	e.OpAux(ir.Check, ir.Type{}, check.Aux, args...)
}
