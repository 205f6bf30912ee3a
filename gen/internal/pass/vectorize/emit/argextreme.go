package emit

import (
	"github.com/lanes/lanes/gen/internal/analysis/predicate"
	"github.com/lanes/lanes/gen/internal/analysis/recur"
	"github.com/lanes/lanes/gen/internal/ir"
)

// argExtreme is what the two forms of a recur.ArgExtreme share.
type argExtreme struct{ *recur.ArgExtreme }

// open gives the members' parameters zeros, and keeps the conditions at hand for updated.
func (x *argExtreme) open(e *emitter) {
	for _, k := range x.Slots {
		e.vectors[e.plan.Param(k)] = e.Const(e.wide(e.plan.Param(k).Type), 0)
	}
	for _, c := range x.When {
		e.export(c.X)
		e.export(c.Y)
	}
}

// updated returns the lanes in which this vector iteration replaces the members.
func (x *argExtreme) updated(e *emitter) *ir.Value {
	return e.contribution(e.allHold(x.When), e.Const(ir.Bool.Vector(e.lanes), 0))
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
	if v != nil && v.Region.Depth > e.plan.Body.Depth && !e.plan.Invariant[v] && e.exports[v] == nil {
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
	if x.Order.X == e.plan.Param(x.Slots[0]) {
		return e.Reduce(bestOf[x.Order.Op][1], keys)
	}
	return e.Reduce(bestOf[x.Order.Op][0], keys)
}

func (e *emitter) equalTo(keys, key *ir.Value) *ir.Value {
	if keys.Type.Kind.IsFloat() {
		return e.Do(ir.FEq, keys, e.Splat(key, e.lanes))
	}
	return e.Do(ir.Eq, keys, e.Splat(key, e.lanes))
}
