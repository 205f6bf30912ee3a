package emit

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/vectorize/plan"
)

// ScalarCopy adds a scalar copy of an old loop, which runs from start to end with the carried values inits.
type ScalarCopy func(old, start, end *ir.Value, inits []*ir.Value) *ir.Value

// loopBuilder adds all that one old loop becomes. What comes from plan is the old IR; the Copier makes the new.
type loopBuilder struct {
	*ir.Copier
	plan       *plan.Plan
	scalarLoop ScalarCopy

	carried   []recurrence // one for each of the plan's
	scans     []*scan      // those of carried that a speculative pass resolves
	unchanged []*assumedUnchanged
	seldom    *seldom
	buffers   []*compressBuffer
	tables    map[*plan.Access]lookUpFunc // those that are Held

	// What the guard's tests have folded to.
	hasVectorLoop     bool
	guardAdmitsAll    bool // the guard gives the vector loops every iteration, if there are MinIterations
	noScalarRemainder bool // the guard and what it holds leave no iteration undone
}

// Loop adds all that the loop of p becomes, and maps its results. It reports whether any vector loop was left after folding.
func Loop(c *ir.Copier, p *plan.Plan, scalarLoop ScalarCopy) bool {
	b, old := &loopBuilder{Copier: c, plan: p, scalarLoop: scalarLoop}, p.Loop
	b.addRecurrences()
	c.Func.LoosePanics = c.Func.LoosePanics || p.Checking == plan.ChecksPanic
	state := append(c.GetAll(old.Carried()), c.Get(old.Start()))
	if first := b.aligning(c.Get(old.Start()), c.Int(int64(p.Prologue))); first.Is(0) {
		c.SetAll(old.Defs(), b.rest(state))
	} else if old.Region.Loop() != nil && p.Alignment == 0 {
		c.SetAll(old.Defs(), b.afterInnerPrologue(state, first))
	} else {
		c.SetAll(old.Defs(), b.afterPrologue(state, first))
	}
	return b.hasVectorLoop
}

// afterPrologue runs the first iterations one by one, or all of them if they are few, and then the rest unless one has exited.
func (b *loopBuilder) afterPrologue(state []*ir.Value, first *ir.Value) []*ir.Value {
	last := len(state) - 1
	start, end := state[last], b.Get(b.plan.Loop.End())
	long := b.Do(ir.LeU, b.DoInt(ir.Add, first, int64(b.plan.MinIterations())), b.Do(ir.Sub, b.Do(ir.MaxS, start, end), start))
	reached := b.Do(ir.Add, start, first)
	head := b.scalarLoop(b.plan.Loop, start, b.Do(ir.Select, long, reached, end), state[:last])
	head.Mode = ir.Short
	goesOn := b.Do(ir.And, long, b.Do(ir.Eq, head.Final, reached))
	return b.restIf(goesOn, head, reached, state)
}

// afterInnerPrologue is afterPrologue for a loop in another, where most runs exit early and pay for each test in front of them.
// If start + first wraps, the prologue makes no iteration, and the rest makes them all.
func (b *loopBuilder) afterInnerPrologue(state []*ir.Value, first *ir.Value) []*ir.Value {
	last := len(state) - 1
	start, end := state[last], b.Get(b.plan.Loop.End())
	reached := b.Do(ir.Add, start, first)
	head := b.scalarLoop(b.plan.Loop, start, b.Do(ir.MinS, reached, end), state[:last])
	head.Mode = ir.Short
	return b.restIf(b.Do(ir.LeS, reached, head.Final), head, b.Do(ir.MaxS, start, reached), state)
}

// restIf goes on from the iteration after a prologue, whose own inputs were state.
func (b *loopBuilder) restIf(goesOn, head, counter *ir.Value, state []*ir.Value) []*ir.Value {
	next := append(slices.Clone(head.Results), counter)
	for _, u := range b.unchanged {
		if b.plan.IsUnchanged(u.Slot) {
			next[u.Slot] = state[u.Slot] // which may be a constant
		}
	}
	return b.If(goesOn, func() []*ir.Value { return b.rest(next) }, head.Defs)
}

// rest adds the guard, the vector loops and the scalar loop. It takes and returns the carried values and the counter.
func (b *loopBuilder) rest(state []*ir.Value) []*ir.Value {
	if b.seldom != nil {
		return b.unlessShort(state, b.inTurns)
	}
	state = b.vectorLoops(state)
	if b.noScalarRemainder {
		return state
	}
	last := len(state) - 1
	tail := b.scalarLoop(b.plan.Loop, state[last], b.Get(b.plan.Loop.End()), state[:last])
	switch {
	case b.guardAdmitsAll && !b.plan.MayGiveUp():
		tail.Mode = ir.Short
	case !b.plan.Loop.Auto: // unasked, it must be as fast as any scalar loop wherever the guard refuses
		tail.Mode = ir.Tail
	}
	return tail.Defs()
}

// Map applies the region of an old Map, which p is the plan of, to whole vectors.
func Map(c *ir.Copier, p *plan.Plan, old *ir.Value) {
	e := (&loopBuilder{Copier: c, plan: p}).newEmitter(old.Type.Lanes)
	for k, param := range p.Body.Params {
		e.vectors[param] = c.Get(old.Args[k])
	}
	e.region(p.Body)
	c.Set(old, e.vector(p.Body.Out[0]))
}
