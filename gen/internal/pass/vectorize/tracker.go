package vectorize

import (
	"math"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/ir/shapes"
)

// tracker is a group of values that are replaced together on some iterations: the best so far and what
// is kept beside it, or just the last to meet a condition. Each lane tracks its own iterations and stamps
// its latest update with the counter; after the loop the stamps settle ties as the source would.
type tracker struct {
	members uint64
	slots   []slot // the key first, if there is one
	keyed   bool
	order   shapes.Condition   // under which the key is replaced
	when    []shapes.Condition // all that must hold
}

func (p *plan) sees(c shapes.Condition, members uint64) bool {
	return p.dependsOf(c.X, c.Y)&members != 0
}

var loosened = map[ir.Op]ir.Op{ir.LtS: ir.LeS, ir.LtU: ir.LeU}

// asTracker returns the group whose key is k, or nil.
func (p *plan) asTracker(k slot) *tracker {
	key := p.param(k)
	when, value := shapes.Replacement(p.next(k), key)
	t := &tracker{members: 1 << k, slots: []slot{k}, keyed: true, when: when}
	for j := range slot(len(p.body.Params)) {
		if j != k && p.follows(p.next(j), k) {
			t.members, t.slots = t.members|1<<j, append(t.slots, j)
		}
	}
	isOrder := func(c shapes.Condition) bool { return c.Orders(key, value) || c.Orders(value, key) }
	i := slices.IndexFunc(when, isOrder)
	// An extreme alone is a plain reduction, except that strict floats must keep the first of two zeros.
	if i < 0 || len(t.slots) == 1 && (key.Type.Kind.IsInt() || p.Func.Fast) && p.asReduction(k) != nil || p.observed(t.members) {
		return nil
	}
	for _, j := range t.slots {
		own, value := shapes.Replacement(p.next(j), p.param(j))
		if j != k && slices.Contains(own, shapes.Condition{Op: loosened[when[i].Op], X: when[i].X, Y: when[i].Y}) {
			// An integer extreme does not say how it breaks ties, so what is kept beside it does.
			when[i].Op = loosened[when[i].Op]
		}
		if j != k && !sameSet(own, when) || p.depends[value]&t.members != 0 || value.Type.Kind == ir.Ptr {
			return nil
		}
	}
	t.order = when[i]
	others := slices.DeleteFunc(slices.Clone(when), isOrder)
	if slices.ContainsFunc(others, func(c shapes.Condition) bool { return p.sees(c, t.members) }) {
		return nil
	}
	return t
}

func sameSet(a, b []shapes.Condition) bool {
	lacks := func(list []shapes.Condition) func(shapes.Condition) bool {
		return func(c shapes.Condition) bool { return !slices.Contains(list, c) }
	}
	return !slices.ContainsFunc(a, lacks(b)) && !slices.ContainsFunc(b, lacks(a))
}

func (p *plan) asLastChoice(k slot) carrier {
	when, value := shapes.Replacement(p.next(k), p.param(k))
	circular := p.follows(value, k) || slices.ContainsFunc(when, func(c shapes.Condition) bool { return p.sees(c, 1<<k) })
	if when == nil || circular || p.observed(1<<k) {
		return nil
	}
	return &tracker{members: 1 << k, slots: []slot{k}, when: when}
}

const neverUpdated = -1

// The state is the members, then the stamps, then the stamps that this trip would give.
func (t *tracker) start(e *emitter, scalars []*ir.Value) []*ir.Value {
	var state []*ir.Value
	for _, k := range t.slots {
		state = append(state, e.Const(e.wide(e.param(k).Type), 0))
	}
	if t.keyed {
		state[0] = e.Splat(scalars[t.slots[0]], e.lanes)
	}
	stamps := ir.I32.Vector(e.lanes)
	return append(state, e.Const(stamps, neverUpdated), e.Steps(stamps, 1))
}

func (t *tracker) enter(e *emitter, state []*ir.Value) {
	for i, k := range t.slots {
		e.vectors[e.param(k)] = state[i]
	}
	for _, c := range t.when {
		e.export(c.X)
		e.export(c.Y)
	}
}

func (t *tracker) advance(e *emitter, state []*ir.Value) []*ir.Value {
	var next []*ir.Value
	for i, k := range t.slots {
		next = append(next, e.orElse(e.tail, e.vector(e.next(k)), state[i]))
	}
	updated := e.orElse(e.tail, e.Const(ir.Bool.Vector(e.lanes), 1), e.Const(ir.Bool.Vector(e.lanes), 0))
	for _, c := range t.when {
		updated = e.Do(ir.And, updated, e.holds(c))
	}
	stamps, now := state[len(t.slots)], state[len(t.slots)+1]
	return append(next, e.Do(ir.Select, updated, now, stamps), e.DoInt(ir.Add, now, int64(e.lanes)))
}

// export arranges for a value that is computed inside a branch to be had after it, as zero if the branch is skipped.
func (e *emitter) export(v *ir.Value) {
	if v != nil && v.Region.Depth > e.body.Depth && !e.invariant[v] && e.exports[v] == nil {
		t := e.wide(v.Type)
		e.exports[v] = e.Alloca(t.Size())
		e.Store(e.exports[v], e.Int(0), e.Const(t, 0))
	}
}

func (e *emitter) exported(v *ir.Value) *ir.Value {
	if cell := e.exports[v]; cell != nil {
		return e.Load(e.wide(v.Type), cell, e.Int(0))
	}
	return e.vector(v)
}

func (e *emitter) holds(c shapes.Condition) *ir.Value {
	switch c.Op {
	case ir.Invalid:
		return e.exported(c.X)
	case ir.Not:
		return e.Do(ir.Not, e.exported(c.X))
	}
	return e.Do(c.Op, e.exported(c.X), e.exported(c.Y))
}

// bestOf gives, for an ordering, the reductions that find the least and the greatest key.
var bestOf = map[ir.Op][2]ir.Op{
	ir.LtS: {ir.MinS, ir.MaxS}, ir.LeS: {ir.MinS, ir.MaxS}, ir.LtU: {ir.MinU, ir.MaxU}, ir.LeU: {ir.MinU, ir.MaxU},
	ir.FLt: {ir.FLesser, ir.FGreater}, ir.FLe: {ir.FLesser, ir.FGreater},
}

func (t *tracker) finish(e *emitter, state, scalars []*ir.Value) {
	stamps := state[len(t.slots)]
	candidates := e.DoInt(ir.Ne, stamps, neverUpdated)
	var before []*ir.Value
	for _, k := range t.slots {
		before = append(before, scalars[k])
	}
	after := e.If(e.Any(candidates), func() []*ir.Value {
		if t.keyed {
			candidates = e.Do(ir.And, candidates, t.isBest(e, state[0]))
		}
		settle, loser := ir.MaxS, int64(neverUpdated)
		if t.order.IsStrict() { // the earliest of equal keys wins
			settle, loser = ir.MinS, math.MaxInt32
		}
		stamp := e.Reduce(settle, e.Do(ir.Select, candidates, stamps, e.Const(stamps.Type, loser)))
		lane := e.Convert(ir.ZExt, ir.I64, e.DoInt(ir.And, stamp, int64(e.lanes-1)))
		var winners []*ir.Value
		for i := range t.slots {
			winners = append(winners, e.pick(state[i], lane))
		}
		return winners
	}, func() []*ir.Value { return before })
	for i, k := range t.slots {
		scalars[k] = after[i]
	}
}

func (t *tracker) isBest(e *emitter, keys *ir.Value) *ir.Value {
	best, equal := bestOf[t.order.Op][0], ir.Eq
	if t.order.X == e.param(t.slots[0]) {
		best = bestOf[t.order.Op][1]
	}
	if keys.Type.Kind.IsFloat() {
		equal = ir.FEq
	}
	return e.Do(equal, keys, e.Splat(e.Reduce(best, keys), e.lanes))
}
