package emit

import (
	"math"
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/analysis/predicate"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/vectorize/plan"
)

// guard works out, before the vector loops, how many iterations they may take.
type guard struct {
	*loopBuilder
	state      []*ir.Value // the carried values, then the counter
	start      *ir.Value
	first      affine.Substitute // the body's values in the first iteration
	iterations *ir.Value         // unsigned
	limits     []*ir.Value       // the old checks and exits that have limited iterations since the last load
	proven     []*ir.Value       // tests that hold wherever the vector loops run

	rivalsNear *ir.Value // so the Forwardings do not hold
}

// vectorLoops adds the guard and the vector loops. It takes and returns the carried values and the counter.
func (b *loopBuilder) vectorLoops(state []*ir.Value) []*ir.Value {
	start := state[len(state)-1]
	all := b.Do(ir.Sub, b.Do(ir.MaxS, start, b.Get(b.plan.Loop.End())), start)
	g := &guard{loopBuilder: b, state: state, start: start, first: affine.At(b.Copier, b.plan.Body, start), iterations: all}
	var steps []*ir.Value
	b.plan.Body.Walk(func(v *ir.Value) {
		if b.plan.Invariant[v] || b.plan.Hoisted[v] && v.Op != ir.Implied {
			steps = append(steps, v)
		}
	})
	// What the guard loads may not be there if the loop makes no iteration.
	loads := slices.ContainsFunc(steps, func(v *ir.Value) bool { return !v.IsPure() }) || slices.ContainsFunc(b.plan.Accesses, holdsTable)
	if b.plan.Loop.Mode == ir.Marked && b.plan.MinIterations() == 1 && b.plan.Probe == 0 && !loads {
		return g.run(steps, all) // each stage tests that it has a vector iteration
	}
	return g.ifWorthwhile(func() []*ir.Value { return g.run(steps, all) })
}

func (g *guard) ifWorthwhile(body func() []*ir.Value) []*ir.Value {
	return g.If(g.Do(ir.LeU, g.Int(int64(g.plan.MinIterations())), g.iterations), body, func() []*ir.Value { return g.state })
}

// run takes the invariants and hoisted tests in order. A load waits for the tests before it.
func (g *guard) run(steps []*ir.Value, tested *ir.Value) []*ir.Value {
	for i, v := range steps {
		g.Pos = v.Pos
		switch {
		case v.Op.IsCheck():
			g.limit(g.iterationsWhile(v.Args[0]))
			g.limits = append(g.limits, v)
		case v.Op == ir.Exit:
			g.limit(g.iterationsBefore(v.Cond()))
			g.limits = append(g.limits, v)
		case !v.IsPure() && g.iterations != tested:
			return g.ifWorthwhile(func() []*ir.Value { return g.run(steps[i:], g.iterations) })
		default:
			g.hoist(v)
			g.first.With[v] = g.Get(v)
		}
	}
	g.Pos = g.plan.Loop.Pos
	g.alignButterflies()
	for _, a := range g.plan.Assumed {
		g.limit(g.iterationsWithin(a))
	}
	for _, c := range g.carried {
		switch c.(type) {
		case *argExtremePerLane:
			g.limit(g.Int(math.MaxInt32))
		case *countInLanes:
			g.limit(g.Int(countInLanesIterations))
		}
	}
	if g.iterations != tested {
		return g.ifWorthwhile(g.unlessOverlapping)
	}
	return g.unlessOverlapping()
}

func (g *guard) unlessOverlapping() []*ir.Value {
	overlaps := g.Do(ir.Or, g.overlaps(), g.tablesCostMore())
	takesAll := g.iterations == g.Do(ir.Sub, g.Do(ir.MaxS, g.start, g.Get(g.plan.Loop.End())), g.start)
	g.guardAdmitsAll = takesAll && overlaps.Is(0)
	g.noScalarRemainder = takesAll && g.plan.MasksTail() && g.plan.MinIterations() == 1 && g.plan.Checking != plan.ChecksInOrder && !g.plan.RepeatsMatch()
	if !g.noScalarRemainder || overlaps.Op == ir.Const {
		g.noScalarRemainder = g.noScalarRemainder && g.guardAdmitsAll
		return g.Rarely(overlaps, func() []*ir.Value { return g.state }, g.stages)
	}
	// The vector loops come first, since the scalar one replaces the guard's copies of the invariants.
	vector := g.Build(ir.Branch, g.stages)
	return g.IfOf(overlaps, g.Build(ir.Cold, func() []*ir.Value {
		loop := g.scalarLoop(g.plan.Loop, g.start, g.Get(g.plan.Loop.End()), g.state[:len(g.state)-1])
		loop.Mode = ir.Tail
		return append(slices.Clone(loop.Results), loop.Final)
	}), vector).Results
}

func (g *guard) stages() []*ir.Value {
	end := g.Do(ir.Add, g.start, g.iterations)
	g.rivalsNear = g.rivalsAreNear()
	return g.byTables(func() []*ir.Value {
		if g.plan.Probe > 0 {
			return g.afterProbe(end)
		}
		return g.stagesFrom(0, g.state, end)
	})
}

// stagesFrom adds the vector loops from the one at index on. In a marked loop, one branch skips all that remain.
func (g *guard) stagesFrom(index int, state []*ir.Value, end *ir.Value) []*ir.Value {
	state = g.stage(index, g.plan.Widths[index], state, end)
	index++
	if index == len(g.plan.Widths) {
		return state
	}
	if g.plan.Loop.Mode != ir.Marked {
		return g.stagesFrom(index, state, end)
	}
	unfinished := g.Do(ir.LtS, state[len(state)-1], end)
	if g.plan.Checking == plan.ChecksInOrder && !g.plan.Speculates() || g.plan.RepeatsMatch() {
		// If a whole vector iteration is left then it was given up, and the scalar loop is to take over.
		left := g.Do(ir.Sub, end, state[len(state)-1])
		unfinished = g.DoInt(ir.LtU, g.DoInt(ir.Sub, left, 1), g.plan.Needed(g.plan.Widths[index-1])-1)
	}
	next := g.If(unfinished, func() []*ir.Value { return g.stagesFrom(index, state, end) }, func() []*ir.Value { return state })
	if g.plan.MasksTail() && !g.plan.MayGiveUp() {
		return append(slices.Clone(next[:len(next)-1]), end)
	}
	return next
}

func (g *guard) limit(iterations *ir.Value) {
	if iterations.Op == ir.Select && iterations.Args[1].Is(0) && iterations.Args[2].Is(affine.Forever) {
		g.iterations = g.Do(ir.Select, iterations.Args[0], g.Int(0), g.iterations)
		return
	}
	g.iterations = g.Do(ir.MinU, g.iterations, iterations)
}

func (g *guard) foreverIf(cond *ir.Value) *ir.Value {
	return g.Do(ir.Select, cond, g.Int(affine.Forever), g.Int(0))
}

func (g *guard) iterationsWhile(ok *ir.Value) *ir.Value {
	switch {
	case g.plan.Uniform(ok):
		return g.foreverIf(g.first.Value(ok))
	case ok.Op.IsCompare() && slices.ContainsFunc(ok.Args, g.plan.Varies):
		return g.iterationsInPattern(ok)
	case ok.Op == ir.And:
		return g.Do(ir.MinU, g.iterationsWhile(ok.Args[0]), g.iterationsWhile(ok.Args[1]))
	case ok.Op == ir.Or:
		return g.Do(ir.MaxU, g.iterationsWhile(ok.Args[0]), g.iterationsWhile(ok.Args[1]))
	}
	return g.iterationsOrdered(ok.Op, ok.Args[0], ok.Args[1])
}

func (g *guard) iterationsBefore(cond *ir.Value) *ir.Value {
	if g.plan.Uniform(cond) {
		return g.foreverIf(g.Do(ir.Not, g.first.Value(cond)))
	}
	return g.iterationsOrdered(predicate.Inverse(cond.Op), cond.Args[1], cond.Args[0])
}

func (g *guard) iterationsOrdered(op ir.Op, x, y *ir.Value) *ir.Value {
	return affine.TripsWhile(g.Builder, op, g.first.Value(x), g.first.Value(y), g.plan.Shapes[x].Stride, g.plan.Shapes[y].Stride)
}

func (g *guard) iterationsWithin(a plan.Assumption) *ir.Value {
	above := g.DoInt(ir.Sub, g.first.Value(a.Value), a.In.Lo)
	return affine.TripsWhile(g.Builder, ir.LeU, above, g.Int(a.In.Hi-a.In.Lo), g.plan.Shapes[a.Value].Stride, 0)
}
