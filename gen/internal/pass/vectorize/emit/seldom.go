package emit

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/recur"
	"github.com/lanes/lanes/gen/internal/ir"
)

// seldom takes its members as invariant. The vector loops stop at an iteration that would change one,
// the scalar loop makes a run of iterations, and they start again.
type seldom struct {
	*recur.Seldom
	values []*ir.Value // of all that the loop carries, where the vector loop being emitted starts
}

func (s *seldom) start(_ *emitter, scalars []*ir.Value) []*ir.Value {
	s.values = slices.Clone(scalars)
	return nil
}

func (s *seldom) enter(e *emitter, _ []*ir.Value) {
	for _, k := range s.Slots {
		e.vectors[e.plan.Param(k)] = e.Splat(s.values[k], e.lanes)
	}
}

func (s *seldom) advance(*emitter, []*ir.Value) []*ir.Value { return nil }

func (s *seldom) finish(*emitter, []*ir.Value, []*ir.Value) {}

// changes reports, after a speculative pass, whether any lane may replace a member. Conditions are cheaper to test than values.
func (s *seldom) changes(e *emitter) *ir.Value {
	none := e.Const(ir.Bool.Vector(e.lanes), 0)
	changed := none
	for _, k := range s.Slots {
		param := e.plan.Param(k)
		known := map[*ir.Value]*ir.Value{param: none}
		var differs func(v *ir.Value) *ir.Value
		differs = func(v *ir.Value) *ir.Value {
			switch {
			case known[v] != nil:
			case !e.plan.Follows(v, k):
				known[v] = e.Do(ir.Not, none)
			case v.Op == ir.Select:
				known[v] = e.Do(ir.Select, e.vector(v.Args[0]), differs(v.Args[1]), differs(v.Args[2]))
			default:
				known[v] = e.Do(ir.Ne, e.asBits(e.vector(v)), e.asBits(e.vector(param)))
			}
			return known[v]
		}
		changed = e.Do(ir.Or, changed, differs(e.plan.Next(k)))
	}
	return e.Any(changed)
}

// Starting the vector loops costs about as much as leastGain scalar iterations. Each time that they take fewer, the scalar
// loop's next run is longer by a factor, so where the values change all the time they start O(log n) times.
const (
	leastGain   = 32
	shortestRun = 16
	backOff     = 4
)

// inTurns adds a loop in which the vector loops and the scalar one take turns. It takes and returns the carried values and the counter.
func (b *loopBuilder) inTurns(state []*ir.Value) []*ir.Value {
	old, last := b.plan.Loop, len(state)-1
	end, least := b.Get(old.End()), b.Int(int64(max(shortestRun, b.plan.Widths[len(b.plan.Widths)-1])))
	turns := b.Loop(append(state, least), func(carried []*ir.Value) []*ir.Value {
		reached := b.vectorLoops(carried[:last+1])
		start, run := reached[last], carried[last+1]
		inVain := b.DoInt(ir.LtU, b.Do(ir.Sub, start, carried[last]), leastGain)
		run = b.Do(ir.Select, inVain, b.DoInt(ir.MinU, b.DoInt(ir.Mul, run, backOff), ir.MaxLength), least)
		left := b.Do(ir.Sub, b.Do(ir.MaxS, start, end), start)
		taken := b.aligning(start, run)
		stop := b.Do(ir.Add, start, b.Do(ir.MinU, taken, left))

		scalar := b.scalarLoop(old, start, stop, reached[:last])
		next := append(slices.Clone(scalar.Defs()), run)
		b.Exit(b.Do(ir.Or, b.Do(ir.LeU, left, taken), b.Do(ir.Ne, scalar.Final, stop)), next...) // it has ended, or taken an exit
		return next
	})
	return turns.Results[:last+1]
}

// unlessShort gives a run that is too short for the vector loops a scalar loop of its own, which makes none of the tests of a turn.
func (b *loopBuilder) unlessShort(state []*ir.Value, long func([]*ir.Value) []*ir.Value) []*ir.Value {
	if !b.plan.Loop.Auto {
		return long(state)
	}
	last := len(state) - 1
	start, end := state[last], b.Get(b.plan.Loop.End())
	short := b.DoInt(ir.LtU, b.Do(ir.Sub, b.Do(ir.MaxS, start, end), start), int64(b.plan.MinIterations()))
	return b.If(short, func() []*ir.Value {
		return b.scalarLoop(b.plan.Loop, start, end, state[:last]).Defs()
	}, func() []*ir.Value { return long(state) })
}
