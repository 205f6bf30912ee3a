// Package emit makes the code that a plan describes: a guard, vector loops of falling width, and the scalar loop.
package emit

import (
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/vectorize/plan"
)

// ScalarCopy adds a scalar copy of an old loop, which goes on from start with the carried values inits.
type ScalarCopy func(old, start *ir.Value, inits []*ir.Value) *ir.Value

// loopBuilder adds all that one old loop becomes. What comes from plan is the old IR; the Copier makes the new.
type loopBuilder struct {
	*ir.Copier
	plan       *plan.Plan
	scalarLoop ScalarCopy

	carried   []recurrence // one for each of the plan's
	scans     []*scan      // those of carried that a dry run resolves
	unchanged []*assumedUnchanged
	buffers   []*compressBuffer

	// What the guard's tests have folded to.
	guardAdmitsAll    bool // the guard gives the vector loops every iteration, if there are LeastTrips
	noScalarRemainder bool // the guard and what it holds leave no iteration undone
}

// Loop adds the guard, the vector loops and the scalar loop of p, and maps the old loop's results to theirs.
func Loop(c *ir.Copier, p *plan.Plan, scalarLoop ScalarCopy) {
	b, old := &loopBuilder{Copier: c, plan: p, scalarLoop: scalarLoop}, p.Loop
	b.addRecurrences()
	state := b.vectorLoops(append(c.GetAll(old.Carried()), c.Get(old.Start())))
	c.Func.LoosePanics = c.Func.LoosePanics || p.Checking == plan.ChecksPanic && len(p.Widths) > 0
	if b.noScalarRemainder {
		c.SetAll(old.Defs(), state)
		return
	}
	last := len(state) - 1
	tail := scalarLoop(old, state[last], state[:last])
	if b.guardAdmitsAll && !p.MayGiveUp() {
		tail.Mode = ir.Short
	} else if len(p.Widths) > 0 {
		tail.Mode = ir.Tail
	}
	c.SetLoop(old, tail)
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
