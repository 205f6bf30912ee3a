package vectorize

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/analysis/predicate"
	"github.com/lanes/lanes/gen/internal/ir"
)

// argExtreme is a group of values that are replaced together on some iterations: the best so far and what
// is kept beside it, or just the last to meet a condition.
type argExtreme struct {
	members uint64
	slots   []slot // the key first, if there is one
	keyed   bool
	order   predicate.Condition   // under which the key is replaced
	when    []predicate.Condition // all that must hold
	// recomputed holds what replaces each member that follows from the counter, and so needs no lanes of its own.
	recomputed map[slot]*ir.Value
}

func (p *plan) sees(c predicate.Condition, members uint64) bool {
	return p.dependsOf(c.X, c.Y)&members != 0
}

// asArgExtreme returns the group whose key is k, or nil.
func (p *plan) asArgExtreme(k slot) *argExtreme {
	key := p.param(k)
	when, value := predicate.Replacement(p.next(k), key)
	t := &argExtreme{members: 1 << k, slots: []slot{k}, keyed: true, when: when}
	for j := range slot(len(p.body.Params)) {
		if j != k && p.follows(p.next(j), k) {
			t.members, t.slots = t.members|1<<j, append(t.slots, j)
		}
	}
	isOrder := func(c predicate.Condition) bool { return c.Orders(key, value) || c.Orders(value, key) }
	i := slices.IndexFunc(when, isOrder)
	// An extreme alone is a plain reduction, except that strict floats must keep the first of two zeros.
	if i < 0 || len(t.slots) == 1 && (key.Type.Kind.IsInt() || p.Func.Fast) && p.asReduction(k) != nil || p.observed(t.members) {
		return nil
	}
	if len(t.slots) > 1 && key.Type.Kind.IsInt() {
		// An integer extreme does not say how it breaks ties. The first value beside it does, and the others must agree.
		own, _ := predicate.Replacement(p.next(t.slots[1]), p.param(t.slots[1]))
		if loose := (predicate.Condition{Op: predicate.Loosened(when[i].Op), X: when[i].X, Y: when[i].Y}); slices.Contains(own, loose) {
			when[i] = loose
		}
	}
	for _, j := range t.slots {
		own, value := predicate.Replacement(p.next(j), p.param(j))
		if j != k && !sameSet(own, when) || p.depends[value]&t.members != 0 || value.Type.Kind == ir.Ptr {
			return nil
		}
	}
	t.order = when[i]
	for _, c := range when {
		switch sameWay := c.Orders(t.order.X, t.order.Y) && predicate.Family(c.Op) == predicate.Family(t.order.Op); {
		case sameWay && c.IsStrict():
			t.order = c
		case !sameWay && p.sees(c, t.members):
			return nil
		}
	}
	return t
}

func sameSet(a, b []predicate.Condition) bool {
	lacks := func(list []predicate.Condition) func(predicate.Condition) bool {
		return func(c predicate.Condition) bool { return !slices.Contains(list, c) }
	}
	return !slices.ContainsFunc(a, lacks(b)) && !slices.ContainsFunc(b, lacks(a))
}

func (p *plan) asLastMatch(k slot) recurrence {
	when, value := predicate.Replacement(p.next(k), p.param(k))
	circular := p.follows(value, k) || slices.ContainsFunc(when, func(c predicate.Condition) bool { return p.sees(c, 1<<k) })
	if when == nil || circular || p.observed(1<<k) {
		return nil
	}
	return (&argExtreme{members: 1 << k, slots: []slot{k}, when: when}).vectorForm(p)
}

// vectorForm chooses between lanes and scalars. Stamps are 32 bits wide, which would waste most of a trip over narrower lanes.
func (x *argExtreme) vectorForm(p *plan) recurrence {
	ofCounter, inLanes := affine.OfCounter(p.body), []slot(nil)
	x.recomputed = map[slot]*ir.Value{}
	for i, k := range x.slots {
		if _, value := predicate.Replacement(p.next(k), p.param(k)); ofCounter(value) && (i > 0 || !x.keyed) {
			x.recomputed[k] = value
		} else {
			inLanes = append(inLanes, k)
		}
	}
	size := 0
	for _, c := range x.when {
		if c.Y == nil {
			size = max(size, p.maskBytes(c.X))
		} else {
			size = max(size, p.laneBytes(c.X), p.laneBytes(c.Y))
		}
	}
	if size < ir.I32.Size() {
		return &argExtremeScalar{x}
	}
	return &argExtremePerLane{argExtreme: x, inLanes: inLanes}
}

// open gives the members' parameters zeros, and keeps the conditions at hand for updated.
func (x *argExtreme) open(e *emitter) {
	for _, k := range x.slots {
		e.vectors[e.param(k)] = e.Const(e.wide(e.param(k).Type), 0)
	}
	for _, c := range x.when {
		e.export(c.X)
		e.export(c.Y)
	}
}

// updated returns the lanes in which this trip replaces the members.
func (x *argExtreme) updated(e *emitter) *ir.Value {
	return e.contribution(e.allHold(x.when), e.Const(ir.Bool.Vector(e.lanes), 0))
}

func (e *emitter) allHold(conditions []predicate.Condition) *ir.Value {
	mask := e.Const(ir.Bool.Vector(e.lanes), 1)
	for _, c := range conditions {
		mask = e.Do(ir.And, mask, e.holds(c))
	}
	return mask
}

// tiled repeats a register to fill the lanes, which takes no instruction.
func (e *emitter) tiled(v *ir.Value) *ir.Value {
	picks := make([]uint64, e.lanes)
	for lane := range picks {
		picks[lane] = uint64(lane % v.Type.Lanes)
	}
	return e.Shuffle(picks, v)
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

func (e *emitter) holds(c predicate.Condition) *ir.Value {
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

func (x *argExtreme) best(e *emitter, keys *ir.Value) *ir.Value {
	if x.order.X == e.param(x.slots[0]) {
		return e.Reduce(bestOf[x.order.Op][1], keys)
	}
	return e.Reduce(bestOf[x.order.Op][0], keys)
}

func (e *emitter) equalTo(keys, key *ir.Value) *ir.Value {
	if keys.Type.Kind.IsFloat() {
		return e.Do(ir.FEq, keys, e.Splat(key, e.lanes))
	}
	return e.Do(ir.Eq, keys, e.Splat(key, e.lanes))
}
