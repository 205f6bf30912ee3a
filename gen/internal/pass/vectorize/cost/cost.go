// Package cost predicts the cycles of a loop, as scalar code and under a plan, from the target's table.
//
// The core is taken to overlap all that is independent. An iteration then takes as long as the busiest of the decoder
// and the units, or as its longest carried chain. Data is in the cache, and branches are predicted, which favours scalar code.
package cost

import (
	"math"
	"slices"

	"github.com/lanes/lanes/gen/internal/backend/target"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/vectorize/plan"
)

// Estimate compares a plan with scalar code.
type Estimate struct {
	Cycles float64 // of a typical run of the loop under the plan
	// Gain is the speed of the plan over that of scalar code, in a long run if the loop may make one.
	Gain float64
	// WorstGain is the least gain on data that suits scalar code: branches that go one way, and inner loops that end at once or far apart.
	WorstGain float64
	// BreakEven is the fewest iterations from which the plan is never slower.
	BreakEven int
	// Prologue is how many iterations of a loop that may exit had better run as scalar code first.
	Prologue int
}

// The least gains that are outside the model's error.
const (
	leastGain      = 1.2
	leastWorstGain = 0.95
	// leastGainOfGathers is for a loop that gathers several values and may exit. All its lanes' addresses and values wait
	// for the test, and the model does not see them spill.
	leastGainOfGathers = 1.8
)

// handedBack is the gain of vector loops that leave nearly all iterations to the scalar one.
const handedBack = 0.85

// Pays reports whether the plan is to be preferred to scalar code.
func (e Estimate) Pays() bool { return e.Gain >= leastGain && e.WorstGain >= leastWorstGain }

// scenario is a guess at what the compiler cannot know.
type scenario struct {
	taken         float64 // the share of iterations that take the larger arm of a branch
	counted, open float64 // the iterations of an inner loop whose bounds are unknown, and of one that exits
	spread        float64 // how much longer the slowest lane stays in an inner loop, for each doubling of the lanes
	twoWay        float64 // the cycles lost at a scalar branch that goes each way half the time
	// guessesAddresses says that scalar code does not wait for a choice that steers its next load, since that is a branch again.
	guessesAddresses bool
}

var (
	typical = scenario{taken: 0.5, counted: 128, open: 16, spread: 0.15, twoWay: 1}
	adverse = []scenario{
		{taken: 0, counted: 4, open: 2, spread: 0.15},
		{taken: 1.0 / 16, counted: 128, open: 32, spread: 0.6, twoWay: 1},
		{taken: 1, counted: 128, open: 32, spread: 0.15},
	}
)

// longRun is the iterations at which a loop of unknown length is judged. Its break-even point takes care of short runs.
const longRun = 4096

type model struct {
	scenario
	function *plan.Function
	costs    *target.Costs
}

func newModel(f *plan.Function, s scenario) *model { return &model{s, f, f.Target.Costs} }

func (m *model) newBill() bill { return bill{costs: m.costs} }

// Scalar returns the cycles of a typical run of a loop that stays scalar, given those of the loops in it.
func Scalar(f *plan.Function, loop *ir.Value, inner func(*ir.Value) float64) float64 {
	m := newModel(f, typical)
	work, latency := m.scalarIteration(loop, inner)
	return loopCycles(m.iterations(loop), work, latency)
}

// Of estimates a plan that has vector loops.
func Of(p *plan.Plan) Estimate {
	m := newModel(p.Function, typical)
	c, judged := m.compare(p), m.likelyIterations(p.Loop, longRun)
	e := Estimate{Cycles: c.vector(m.iterations(p.Loop)), Gain: c.gain(judged), BreakEven: c.breakEven(judged)}
	e.Prologue, e.WorstGain = c.prologue(), e.Gain
	if len(p.Loop.Exits()) > 0 && p.ScatteredIn(p.Loop) > 1 && e.Gain < leastGainOfGathers {
		e.WorstGain = min(e.WorstGain, e.Gain/leastGainOfGathers*leastWorstGain)
	}
	if changesOften(p) {
		e.WorstGain = min(e.WorstGain, handedBack)
	}
	if p.Updates != nil && p.Updates.Fold == nil {
		e.WorstGain *= updatesAtWorst
	}
	if !p.Body.Has(func(v *ir.Value) bool { return v.Regions != nil }) {
		return e
	}
	e.BreakEven = max(e.BreakEven, breakEvenIfLearnt(p, judged))
	for _, s := range adverse {
		c := newModel(p.Function, s).compare(p)
		e.WorstGain = min(e.WorstGain, c.gain(judged))
		if s.spread > typical.spread && p.Body.Has((*ir.Value).IsLoop) && c.gain(judged) >= leastGain {
			e.BreakEven = max(e.BreakEven, c.breakEven(judged))
		}
	}
	return e
}

// breakEvenIfLearnt is for a core that has learnt even the branches that go both ways, as it does over a short run that is repeated.
func breakEvenIfLearnt(p *plan.Plan, judged float64) int {
	const short, memorable = 32, 512
	learnt := typical
	learnt.twoWay, learnt.guessesAddresses = 0, true
	c := newModel(p.Function, learnt).compare(p)
	if judged > memorable && c.gain(memorable) < 1 {
		return memorable
	}
	return c.breakEven(min(judged, short-1))
}

// iterations returns those that a run of loop is taken to make.
func (m *model) iterations(loop *ir.Value) float64 {
	if len(loop.Exits()) > 0 {
		return m.likelyIterations(loop, m.open)
	}
	return m.likelyIterations(loop, m.counted)
}

// likelyIterations returns guess, unless the loop is known to be shorter or has constant bounds.
func (m *model) likelyIterations(loop *ir.Value, guess float64) float64 {
	if loop.Op != ir.For {
		return guess
	}
	if isTriedEverywhere(loop) {
		guess = 2
	}
	most, exact := m.function.Iterations(loop)
	if exact && len(loop.Exits()) == 0 {
		return float64(most)
	}
	if exact || loop.End().Op == ir.MinS { // all blocks but the last are full
		return min(float64(most), guess)
	}
	return min(math.Ceil(float64(most)/2), guess)
}

// shares returns how often each arm of a branch runs.
func (m *model) shares(branch *ir.Value) [2]float64 {
	then, otherwise := branch.Regions[0], branch.Regions[1]
	switch {
	case then.Role == ir.Cold:
		return [2]float64{0, 1}
	case otherwise.Role == ir.Cold:
		return [2]float64{1, 0}
	case then.Size() < otherwise.Size():
		return [2]float64{1 - m.taken, m.taken}
	}
	return [2]float64{m.taken, 1 - m.taken}
}

// loopCycles returns the time of a run of iterations. The start of its chain overlaps with the code in front of it.
func loopCycles(iterations, work, latency float64) float64 {
	const entry, overlapped = 1, 20
	return entry + max(iterations*work, iterations*latency-overlapped)
}

// comparison holds the cycles of the parts of a plan.
type comparison struct {
	plan                  *plan.Plan
	scalar, scalarLatency float64 // of an iteration
	guard                 float64
	stages                []stage
}

// stage is one vector loop.
type stage struct{ lanes, iteration, finish float64 }

func (m *model) compare(p *plan.Plan) *comparison {
	c := &comparison{plan: p, guard: m.guard(p)}
	c.scalar, c.scalarLatency = m.scalarIteration(p.Loop, m.scalarCycles)
	for _, lanes := range p.Widths {
		l := m.newVectorLoop(p, lanes)
		c.stages = append(c.stages, stage{float64(lanes), l.iteration(), l.finish()})
	}
	return c
}

func (c *comparison) gain(n float64) float64 {
	return loopCycles(n, c.scalar, c.scalarLatency) / c.vector(n)
}

// prologue spends on scalar iterations what starting the vector loops would waste if one of them exited, so that no run
// takes much over twice the best time. A search starts cheaply by itself.
func (c *comparison) prologue() int {
	const usual, most = 4, 16
	iterations := int((c.guard + c.stages[0].iteration) / c.scalar)
	switch {
	case resumes(c.plan.Loop):
		return most
	case loadsFreshScalars(c.plan):
		return min(iterations, most)
	case c.plan.SearchExit() != nil, c.plan.Recodes():
		return 0
	}
	return min(iterations, usual)
}

// breakEven returns the least length from which no run of up to so many iterations loses noticeably.
func (c *comparison) breakEven(most float64) int {
	const unnoticed = 2 // cycles
	for n := min(4*c.stages[0].lanes, most); n > 0; n-- {
		if c.vector(n) > loopCycles(n, c.scalar, c.scalarLatency)+unnoticed {
			return int(n) + 1
		}
	}
	return 1
}

// vector returns the cycles of n iterations under the plan.
func (c *comparison) vector(n float64) float64 {
	const stageTest = 1
	if c.plan.SingleIteration {
		return c.guard + c.stages[0].iteration + c.stages[0].finish
	}
	cycles := c.guard
	stepsBack := len(c.stages) > 1 && c.plan.MayStepBack() && !c.plan.StoresWhatItLoads()
	takesAll := c.plan.MasksTail() || stepsBack && n >= c.stages[len(c.stages)-1].lanes
	for k, s := range c.stages {
		iterations := math.Floor(n / s.lanes)
		if k == len(c.stages)-1 && takesAll {
			iterations = math.Ceil(n / s.lanes)
		}
		cycles += stageTest
		if iterations > 0 {
			cycles += iterations*s.iteration + s.finish
		}
		n = max(n-iterations*s.lanes, 0)
	}
	return cycles + loopCycles(n, c.scalar, c.scalarLatency)
}

// guard returns the cycles of the tests in front of the vector loops, and of filling registers with invariants.
func (m *model) guard(p *plan.Plan) float64 {
	const (
		limit       = 4  // instructions to cut the iterations down to those that pass a check
		inStep      = 5  // to test the distance of two accesses that move in step
		extents     = 14 // to test whether two extents meet
		invariant   = 1
		mostCounted = 16 // the tests of neighbouring accesses merge
	)
	b := m.newBill()
	b.scalar(target.Simple, limit*float64(1+len(p.Assumed)))
	p.Body.Walk(func(v *ir.Value) {
		switch {
		case p.Hoisted[v] && v.Op != ir.Implied:
			b.scalar(target.Simple, limit)
		case p.Invariant[v]:
			b.scalar(target.Simple, invariant)
		}
	})
	held := map[*ir.Value]bool{}
	for _, a := range p.Accesses {
		if a.Table != nil && a.Table.Held && !held[a.Ptr().Root()] {
			held[a.Ptr().Root()] = true
			b.vector(target.Store, float64(a.Table.Instructions/3)) // its parts are prepared, and may find no register
			if p.TestsTable(a) {
				b.vector(target.Simple, float64(5*a.Table.Entries/p.Target.VectorBytes))
			}
		}
	}
	var pairs [][2]*ir.Value
	for _, t := range p.Tests {
		pair := [2]*ir.Value{t.A.Ptr().Root(), t.B.Ptr().Root()}
		if slices.Contains(pairs, pair) || len(pairs) == mostCounted {
			continue
		}
		pairs = append(pairs, pair)
		if t.Ranges != nil {
			b.scalar(target.Simple, inStep)
		} else {
			b.scalar(target.Simple, extents)
		}
	}
	if loadsFreshScalars(p) {
		b.apart += 2 * stallCycles
	}
	return b.cycles()
}
