package plan

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// Lanes make each check for all their iterations at once, so a panic among them could come before an earlier
// iteration's stores or panic, and after a later one's stores. So vector code raises none. It tests a vector iteration
// before that stores anything, and leaves a vector iteration that fails to the scalar loop.

// Checking says when a vector iteration learns whether one of its checks fails.
type Checking uint8

// The times at which checks are made.
const (
	NoChecks      Checking = iota // the guard answers for them all
	ChecksInOrder                 // on its way, since they all come before its stores
	ChecksAhead                   // in a speculative pass
	ChecksPanic                   // too late: it panics where it stands
)

// MayFail reports whether v is a check that is left in the loop.
func (p *Plan) MayFail(v *ir.Value) bool {
	return (v.Op == ir.Check || v.Op == ir.Precheck) && !p.Hoisted[v]
}

func (p *Plan) isVisibleStore(v *ir.Value) bool {
	return v.Op.Writes() && !p.IsPrivate(v.Args[0]) && !p.IsUpdate(v)
}

func (p *Plan) findChecking() Checking {
	if !p.Body.Has(p.MayFail) {
		return NoChecks
	}
	if p.source.Kernel != nil || p.Loop == nil || p.ignoresPanics {
		return ChecksPanic
	}
	mode, stored, storedInLoop := ChecksInOrder, false, false
	p.Body.Walk(func(v *ir.Value) {
		switch {
		case v.IsLoop() && v.Has(p.isVisibleStore):
			// Its stores come before all in it, from its second iteration on. A copy or a clear is no loop of the source.
			stored, storedInLoop = true, storedInLoop || v.Mode != ir.Bulk
		case p.isVisibleStore(v):
			stored = true
		case !p.MayFail(v):
		case storedInLoop && p.testsData(v): // a speculative pass would have to keep all that the inner loop stores
			mode = ChecksPanic
		case stored:
			mode = max(mode, ChecksAhead)
		}
	})
	return mode
}

// testsData reports whether the condition of a check follows from what the loop loads. A Precheck is judged by
// the source's checks that it stands for, since its own condition also has the bounds of their loops in it.
func (p *Plan) testsData(check *ir.Value) bool {
	if check.Op != ir.Precheck {
		return p.readsMemory(p.closure(p.operandsOf, check.Args[0]))
	}
	return p.Body.Has(func(v *ir.Value) bool {
		return v.Op == ir.Implied && slices.ContainsFunc(v.Guards, func(g ir.Guard) bool { return g.At == check }) && p.testsData(v)
	})
}

// DependsOnData reports whether a load in the loop has a say in whether a check or an exit is reached, and how it goes.
func (p *Plan) DependsOnData(check *ir.Value) bool { return p.readsMemory(p.backwardSlice(check)) }

func (p *Plan) readsMemory(values Set) bool {
	for v := range values {
		if v.Op.Reads() && !p.Invariant[v] {
			return true
		}
	}
	return false
}

// checks returns the checks that are left in the loop.
func (p *Plan) checks() (checks []*ir.Value) {
	p.Body.Walk(func(v *ir.Value) {
		if p.MayFail(v) {
			checks = append(checks, v)
		}
	})
	return checks
}

// MayGiveUp reports whether a vector iteration may be left to the scalar loop.
func (p *Plan) MayGiveUp() bool { return p.Speculates() || p.Checking == ChecksInOrder }

// ComparesWithLength tells the check of an index or a slice, which reports its numbers, from the others. Those may
// have a bound so large that two lanes pass though the value wraps, and fails, between them.
func ComparesWithLength(check *ir.Value) bool {
	return check.Args[1].Op != ir.Const || check.Args[2].Op != ir.Const
}
