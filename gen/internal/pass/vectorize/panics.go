package vectorize

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// Lanes make each check for all their iterations at once, so a panic among them could come before an earlier
// iteration's stores or panic, and after a later one's stores. So vector code raises none. It tests a trip
// before that stores anything, and leaves a trip that fails to the scalar loop.

// checking says when a trip learns whether one of its checks fails.
type checking uint8

const (
	noChecks      checking = iota // the guard answers for them all
	checksInOrder                 // on its way, since they all come before its stores
	checksAhead                   // in a dry run
	checksPanic                   // too late: it panics where it stands
)

// mayFail reports whether v is a check that is left in the loop.
func (p *plan) mayFail(v *ir.Value) bool {
	return (v.Op == ir.Check || v.Op == ir.Precheck) && !p.hoisted[v]
}

func (p *plan) isVisibleStore(v *ir.Value) bool { return v.Op.Writes() && !p.isPrivate(v.Args[0]) }

func (p *plan) findChecking() checking {
	if !p.body.Has(p.mayFail) {
		return noChecks
	}
	if p.Func.Kernel != nil || p.loop == nil || p.ignoresPanics {
		return checksPanic
	}
	mode, stored, storedInLoop := checksInOrder, false, false
	p.body.Walk(func(v *ir.Value) {
		switch {
		case v.IsLoop() && v.Has(p.isVisibleStore):
			// Its stores come before all in it, from its second trip on. A copy or a clear is no loop of the source.
			stored, storedInLoop = true, storedInLoop || v.Mode != ir.Bulk
		case p.isVisibleStore(v):
			stored = true
		case !p.mayFail(v):
		case storedInLoop && p.testsData(v): // a dry run would have to keep all that the inner loop stores
			mode = checksPanic
		case stored:
			mode = max(mode, checksAhead)
		}
	})
	return mode
}

// testsData reports whether the condition of a check follows from what the loop loads. A Precheck is judged by
// the source's checks that it stands for, since its own condition also has the bounds of their loops in it.
func (p *plan) testsData(check *ir.Value) bool {
	if check.Op != ir.Precheck {
		return p.readsMemory(p.closure(p.operandsOf, check.Args[0]))
	}
	return p.body.Has(func(v *ir.Value) bool {
		return v.Op == ir.Implied && slices.ContainsFunc(v.Guards, func(g ir.Guard) bool { return g.At == check }) && p.testsData(v)
	})
}

// restoresChecks reports whether each Precheck that is left in the loop gives way to the checks that it stands for.
// It tells that one of them fails, but not which or on what trip, so it can give a trip up and cannot raise the panic.
func (e *emitter) restoresChecks() bool { return e.checking == checksPanic && e.dry == nil }

// isRestored reports whether v is an Implied that has to be made after all.
func (e *emitter) isRestored(v *ir.Value) bool {
	return v.Op == ir.Implied && e.restoresChecks() &&
		slices.ContainsFunc(v.Guards, func(g ir.Guard) bool { return g.At.Op == ir.Precheck && e.mayFail(g.At) })
}

// dependsOnData reports whether a load in the loop has a say in whether a check is reached, or fails.
func (p *plan) dependsOnData(check *ir.Value) bool { return p.readsMemory(p.backwardSlice(check)) }

func (p *plan) readsMemory(values set) bool {
	for v := range values {
		if v.Op.Reads() && !p.invariant[v] {
			return true
		}
	}
	return false
}

// checks returns the checks that are left in the loop.
func (p *plan) checks() (checks []*ir.Value) {
	p.body.Walk(func(v *ir.Value) {
		if p.mayFail(v) {
			checks = append(checks, v)
		}
	})
	return checks
}

// mayGiveUp reports whether a trip may be left to the scalar loop.
func (p *plan) mayGiveUp() bool { return p.hasDryRun() || p.checking == checksInOrder }
