package emit

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/vectorize/plan"
)

// searchStage is stage for a loop with a searchExit.
func (g *guard) searchStage(exit *ir.Value, index int, state []*ir.Value, end *ir.Value) []*ir.Value {
	lanes, start := g.plan.Widths[index], state[len(state)-1]
	masked := index == len(g.plan.Widths)-1 && g.plan.MasksTail()
	needed := int64(lanes)
	if masked {
		needed = 1
	}
	return g.If(g.hasIterations(index, needed, start, end), func() []*ir.Value {
		e := g.newEmitter(lanes)
		e.guard, e.seeks = g, g.plan.MatchLanesType(exit.Cond(), lanes, masked)
		loop, origin := e.vectorLoop(start, end, masked, []*ir.Value{g.Const(e.seeks, 0)}, func(carried []*ir.Value) []*ir.Value {
			e.enterSearch()
			e.speculate(carried)
			return []*ir.Value{e.matchLanes}
		})
		if index > 0 {
			loop.Mode = ir.Short
		}
		reached := loop.Final
		if masked {
			reached = end
		}
		return g.Rarely(g.Do(ir.LtS, loop.Final, loop.End()), func() []*ir.Value {
			return e.matched(exit, g.Do(ir.Add, origin, loop.Final), loop.Results[0])
		}, func() []*ir.Value { return append(slices.Clone(state[:len(state)-1]), reached) })
	}, func() []*ir.Value { return state })
}

func (e *emitter) enterSearch() {
	e.mask = e.tail
	for _, s := range e.unchanged {
		s.start(e, e.guard.state)
		s.enter(e, nil)
	}
}

// matched returns the state after a search whose vector iteration at counter has found matchLanes.
func (e *emitter) matched(exit, counter, matchLanes *ir.Value) []*ir.Value {
	match := e.Do(ir.Add, counter, e.firstSet(e.found(matchLanes)))
	if e.plan.RepeatsMatch() {
		return append(slices.Clone(e.guard.state[:len(e.guard.state)-1]), match)
	}
	e.Set(e.plan.Body.Index, match)
	return append(e.GetAll(exit.Carried()), e.Get(e.plan.Loop.End()))
}

// afterProbe is the stages of a search that first makes one narrow vector iteration. Without a mask, the guard has admitted that many.
func (g *guard) afterProbe(end *ir.Value) []*ir.Value {
	e, probed := g.newEmitter(g.plan.Probe), g.Int(int64(g.plan.Probe))
	e.guard, e.seeks, e.probes = g, ir.Bool.Vector(e.lanes), true
	if g.plan.MasksTail() {
		probed = g.Do(ir.MinU, probed, g.iterations)
		e.tail = e.firstLanes(probed)
	}
	g.Set(g.plan.Body.Index, g.start)
	e.enterSearch()
	e.speculate(nil)
	return g.If(g.Any(e.matchLanes), func() []*ir.Value { return e.matched(g.plan.SearchExit(), g.start, e.matchLanes) }, func() []*ir.Value {
		return g.stagesFrom(0, append(slices.Clone(g.state[:len(g.state)-1]), g.Do(ir.Add, g.start, probed)), end)
	})
}

// seek leaves a search's loop if cond holds in any lane.
func (e *emitter) seek(cond *ir.Value) {
	if e.seeks.Kind == ir.Bool {
		e.matchLanes = e.contribution(e.vector(cond), e.Const(e.seeks, 0))
		if !e.probes {
			e.Exit(e.Any(e.matchLanes), e.matchLanes)
		}
		return
	}
	least, possible := e.difference(cond.Args[0], cond.Args[1])
	e.matchLanes = least
	for lanes := e.lanes / 2; lanes >= e.lanes/plan.XorMinRegisters; lanes /= 2 {
		least = e.Do(ir.MinU, e.Slice(least, 0, lanes), e.Slice(least, lanes, lanes))
	}
	e.Exit(e.Any(e.Do(ir.And, e.found(least), possible)), e.matchLanes)
}

func (e *emitter) found(matchLanes *ir.Value) *ir.Value {
	if matchLanes.Type.Kind == ir.Bool {
		return matchLanes
	}
	return e.DoInt(ir.Eq, matchLanes, 0)
}

// difference returns integers that are 0 where x == y, and a register's mask that is false if they are never equal.
// Of floats, one must be uniform.
func (e *emitter) difference(x, y *ir.Value) (difference, possible *ir.Value) {
	register := e.lanes / plan.XorMinRegisters
	if x.Type.Kind.IsInt() {
		return e.Do(ir.Xor, e.vector(x), e.vector(y)), e.Const(ir.Bool.Vector(register), 1)
	}
	if !e.plan.Uniform(y) {
		x, y = y, x
	}
	k, sought := ir.IntKind(x.Type.Kind.Bits()), e.Splat(e.Get(y), register)
	bits := func(old *ir.Value) *ir.Value { return e.Convert(ir.Bitcast, k, e.vector(old)) }
	// The sign of a zero does not count.
	counted := e.Do(ir.Select, e.Do(ir.FEq, sought, e.Float(sought.Type, 0)), e.Const(k.Vector(register), k.MaxInt()), e.Const(k.Vector(register), -1))
	counted = e.Shuffle(ir.Picks(e.lanes, 0, 1), slices.Repeat([]*ir.Value{counted}, plan.XorMinRegisters)...)
	return e.Do(ir.And, e.Do(ir.Xor, bits(x), bits(y)), counted), e.Do(ir.FEq, sought, sought)
}
