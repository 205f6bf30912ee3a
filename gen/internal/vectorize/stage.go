package vectorize

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// stage adds one vector loop, which runs from the counter in state towards end, and returns the new state.
func (g *guard) stage(index, lanes int, state []*ir.Value, end *ir.Value) []*ir.Value {
	last := len(state) - 1
	start, final := state[last], index == len(g.widths)-1
	masked, repeats := final && g.masksTail(), g.Bool(false)
	if final && index > 0 {
		// The last trip may step back over iterations that are done, to end exactly at the end.
		repeats = g.Do(ir.And, g.canRepeat(), g.Do(ir.LeU, g.Int(int64(lanes)), g.trips))
	}
	least := int64(lanes)
	if g.needsSlack {
		least++
	}
	needed := g.Do(ir.Select, g.Bool(masked), g.Int(1), g.Int(least))
	if !repeats.Is(0) {
		needed = g.neededWhenRagged(repeats, lanes)
	}
	return g.If(g.Do(ir.LeU, needed, g.Do(ir.Sub, end, start)), func() []*ir.Value {
		e := g.newEmitter(lanes)
		e.guard = g
		var inits []*ir.Value
		var counts []int
		for _, c := range g.carried {
			own := c.start(e, state)
			inits, counts = append(inits, own...), append(counts, len(own))
		}
		loop := g.For(start, g.DoInt(ir.Add, g.Do(ir.Sub, end, needed), 1), int64(lanes), inits, func(i *ir.Value, carried []*ir.Value) []*ir.Value {
			if !repeats.Is(0) {
				i = g.Do(ir.MinS, i, g.DoInt(ir.Sub, end, int64(lanes)))
			}
			g.Set(g.body.Index, i)
			if masked {
				e.tail = e.firstLanes(g.Do(ir.Sub, end, i))
			}
			return e.trip(carried, counts)
		})
		if index > 0 && !g.hasDryRun() {
			loop.Mode = ir.Short
		}
		next := slices.Clone(state)
		next[last] = loop.Final
		if masked {
			next[last] = end
		} else if !repeats.Is(0) {
			next[last] = g.Do(ir.MinS, loop.Final, end)
		}
		for k, own := range apportion(loop.Results, counts) {
			g.carried[k].finish(e, own, next)
		}
		return next
	}, func() []*ir.Value { return state })
}

// neededWhenRagged returns how many iterations must be left for a trip. It tests repeats only if the last would be partial.
func (g *guard) neededWhenRagged(repeats *ir.Value, lanes int) *ir.Value {
	ragged := g.DoInt(ir.Ne, g.DoInt(ir.And, g.trips, int64(lanes-1)), 0)
	just := func(n int) func() []*ir.Value { return func() []*ir.Value { return []*ir.Value{g.Int(int64(n))} } }
	return g.Rarely(g.Do(ir.And, ragged, repeats), just(1), just(lanes))[0]
}

// apportion cuts values into runs of the given lengths.
func apportion(values []*ir.Value, counts []int) [][]*ir.Value {
	runs := make([][]*ir.Value, len(counts))
	for k, n := range counts {
		runs[k], values = values[:n], values[n:]
	}
	return runs
}

// hasDryRun reports whether a trip first goes through the body without storing,
// to learn whether it must be left to the scalar loop, or what its lanes carry to one another.
func (p *plan) hasDryRun() bool {
	return len(p.ahead) > 0 || len(p.lateTests) > 0 || p.mayExit()
}

func (p *plan) mayExit() bool {
	return slices.ContainsFunc(p.body.Ops, func(v *ir.Value) bool { return v.Op == ir.Exit && !p.hoisted[v] })
}

func (p *plan) masksTail() bool {
	return p.target.MaskedTails && !p.whole && !p.hasDryRun() && !p.needsSlack
}

// trip adds one trip of a vector loop, and returns the next trip's carried values.
func (e *emitter) trip(carried []*ir.Value, counts []int) []*ir.Value {
	own := apportion(carried, counts)
	for k, c := range e.carried {
		c.enter(e, own[k])
	}
	for waiting := slices.Clone(e.ahead); len(waiting) > 0; {
		e.unknown = 0
		for _, l := range waiting {
			e.unknown |= 1 << l.slot
		}
		e.dryRun(carried)
		waiting = slices.DeleteFunc(waiting, func(l *lookahead) bool { return l.resolve(e) })
	}
	e.unknown = 0
	if e.mayExit() || len(e.lateTests) > 0 {
		e.dryRun(carried)
	}
	for _, s := range e.steadies {
		e.Exit(s.changes(e), carried...)
	}
	e.mask = e.tail
	e.ops(e.body)
	e.Pos = e.loop.Pos
	var next []*ir.Value
	for k, c := range e.carried {
		next = append(next, c.advance(e, own[k])...)
	}
	return next
}
