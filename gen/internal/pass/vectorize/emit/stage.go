package emit

import (
	"math"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/vectorize/plan"
)

// stage adds one vector loop, which runs from the counter in state towards end, and returns the new state.
func (g *guard) stage(index, lanes int, state []*ir.Value, end *ir.Value) []*ir.Value {
	if exit := g.plan.SearchExit(); exit != nil {
		return g.searchStage(exit, index, state, end)
	}
	last := len(state) - 1
	start, final := state[last], index == len(g.plan.Widths)-1
	// A constant remainder is cheaper as straight code.
	if final && index > 0 && !g.plan.MasksTail() && g.mayRepeat() && (g.plan.Loop.Mode != ir.Items || g.Do(ir.Sub, end, start).Op != ir.Const) {
		return append(slices.Clone(state[:last]), g.stageThatStepsBack(lanes, state, end))
	}
	if index == 0 && !final {
		if store := g.misalignedStore(); store != nil && !g.plan.MayGiveUp() && g.mayRepeat() {
			return g.stageThatAligns(store, lanes, start, end)
		}
	}
	masked, least := final && g.plan.MasksTail(), g.plan.Needed(lanes)
	if masked {
		least = 1
	}
	if index == 0 && len(g.buffers) > 0 {
		least *= plan.BufferIterations
	}
	return g.If(g.hasIterations(index, least, start, end), func() []*ir.Value {
		e := g.newEmitter(lanes)
		e.guard = g
		var inits []*ir.Value
		var counts []int
		for _, c := range g.carried {
			own := c.start(e, state)
			inits, counts = append(inits, own...), append(counts, len(own))
		}
		loop, origin := e.vectorLoop(start, end, masked, inits, func(carried []*ir.Value) []*ir.Value { return e.iteration(carried, counts) })
		if index > 0 && !g.plan.GivesUpInVain() || g.plan.IsShort() && g.plan.Loop.Mode != ir.Items {
			loop.Mode = ir.Short
		}
		next := slices.Clone(state)
		switch {
		case !masked:
			next[last] = loop.Final
		case g.plan.MayGiveUp():
			next[last] = g.Do(ir.Add, origin, g.Do(ir.MinS, loop.Final, loop.End()))
		default:
			next[last] = end
		}
		for k, own := range splitByCounts(loop.Results, counts) {
			g.carried[k].finish(e, own, next)
		}
		return next
	}, func() []*ir.Value { return state })
}

// vectorLoop adds the loop of a stage, which has a vector iteration. It counts from origin. That is 0 unless the last, masked vector iteration
// could take the counter past MaxInt, and then it is end.
func (e *emitter) vectorLoop(start, end *ir.Value, masked bool, inits []*ir.Value, iteration func(carried []*ir.Value) []*ir.Value) (loop, origin *ir.Value) {
	origin, last := e.Int(0), end
	if !masked {
		last = e.DoInt(ir.Sub, end, e.plan.Needed(e.lanes)-1)
	} else if min(e.plan.Ranges.Of(e.plan.Loop.Start()).Hi, e.plan.Ranges.Of(e.plan.Loop.End()).Hi) > math.MaxInt64-ir.MaxLoopLanes {
		origin, start, last = end, e.Do(ir.Sub, start, end), e.Int(0)
	}
	loop = e.For(start, last, int64(e.lanes), inits, func(i *ir.Value, carried []*ir.Value) []*ir.Value {
		e.Set(e.plan.Body.Index, e.Do(ir.Add, origin, i))
		if masked {
			left := e.Do(ir.Sub, last, i)
			if e.plan.RepeatsMatch() { // a wider loop may have stopped at its match, any distance from the end
				left = e.DoInt(ir.MinU, left, int64(e.lanes))
			}
			e.tail = e.firstLanes(left)
		}
		return iteration(carried)
	})
	loop.Entered = true
	return loop, origin
}

// hasIterations tests that at least so many iterations are left for a stage. In a marked loop, stagesFrom has found one.
func (g *guard) hasIterations(index int, least int64, start, end *ir.Value) *ir.Value {
	if least == 1 && index > 0 && g.plan.Loop.Mode == ir.Marked {
		return g.Bool(true)
	}
	return g.Do(ir.LeU, g.Int(least), g.Do(ir.Sub, end, start))
}

// stageThatStepsBack is the last stage of a loop whose carried values do not change, and returns its counter. If less than
// a vector iteration is left over, the loop runs once more from a vector iteration before the end,
// provided that repeating those iterations changes nothing.
func (g *guard) stageThatStepsBack(lanes int, state []*ir.Value, end *ir.Value) *ir.Value {
	start := state[len(state)-1]
	return g.If(g.Do(ir.LtS, start, end), func() []*ir.Value {
		e := g.newEmitter(lanes)
		e.guard = g
		for _, u := range g.unchanged {
			u.start(e, state)
		}
		passes := g.Loop([]*ir.Value{start}, func(from []*ir.Value) []*ir.Value {
			loop := g.For(from[0], g.DoInt(ir.Sub, end, int64(lanes-1)), int64(lanes), nil, func(i *ir.Value, _ []*ir.Value) []*ir.Value {
				g.Set(g.plan.Body.Index, i)
				return e.iteration(nil, make([]int, len(g.carried)))
			})
			loop.Mode = ir.Short
			isLeft := g.Do(ir.LtS, loop.Final, end)
			if g.plan.MayGiveUp() { // a whole vector iteration is then left
				isLeft = g.DoInt(ir.LtU, g.DoInt(ir.Sub, g.Do(ir.Sub, end, loop.Final), 1), int64(lanes-1))
			}
			again := g.Rarely(isLeft, func() []*ir.Value { return []*ir.Value{g.canRepeat(lanes)} }, just(g.Bool(false)))
			g.Exit(g.Do(ir.Not, again[0]), loop.Final)
			return []*ir.Value{g.DoInt(ir.Sub, end, int64(lanes))}
		})
		passes.Mode = ir.Short
		return passes.Results
	}, just(start))[0]
}

// just returns the arm of a branch that only yields v.
func just(v *ir.Value) func() []*ir.Value { return func() []*ir.Value { return []*ir.Value{v} } }

// splitByCounts cuts values into runs of the given lengths.
func splitByCounts(values []*ir.Value, counts []int) [][]*ir.Value {
	runs := make([][]*ir.Value, len(counts))
	for k, n := range counts {
		runs[k], values = values[:n], values[n:]
	}
	return runs
}

// iteration adds one iteration of a vector loop, and returns the next vector iteration's carried values.
func (e *emitter) iteration(carried []*ir.Value, counts []int) []*ir.Value {
	own := splitByCounts(carried, counts)
	e.undone = carried
	for k, c := range e.carried {
		c.enter(e, own[k])
	}
	if e.plan.Updates != nil {
		e.exportUpdateInputs()
	}
	if e.plan.Appends != nil {
		e.exportAppends()
	}
	for waiting := slices.Clone(e.scans); len(waiting) > 0; {
		e.unknown = 0
		for _, l := range waiting {
			e.unknown |= 1 << l.Slot
		}
		e.speculate(carried)
		waiting = slices.DeleteFunc(waiting, func(l *scan) bool { return l.resolve(e) })
	}
	e.unknown = 0
	if e.plan.TestsAhead() {
		e.speculate(carried)
	}
	for _, s := range e.unchanged {
		e.Exit(s.changes(e), carried...)
	}
	if e.seldom != nil {
		e.Exit(e.seldom.changes(e), carried...)
	}
	e.mask = e.tail
	if e.plan.Checking == plan.ChecksInOrder {
		e.startTrial(carried)
	}
	e.startForwarding()
	e.region(e.plan.Body)
	e.trial, e.forwarded = nil, nil
	e.Pos = e.plan.Loop.Pos
	if e.plan.Updates != nil {
		e.update()
	}
	if e.plan.Appends != nil {
		e.appendAll()
	}
	e.prefetchNextRow()
	var next []*ir.Value
	for k, c := range e.carried {
		next = append(next, c.advance(e, own[k])...)
	}
	return next
}
