package emit

import (
	"github.com/lanes/lanes/gen/internal/analysis/recur"
	"github.com/lanes/lanes/gen/internal/ir"
)

// reduction lets each lane reduce its own iterations, and combines the lanes after the loop.
type reduction struct{ *recur.Reduction }

func (r *reduction) start(e *emitter, _ []*ir.Value) []*ir.Value {
	k, lanes := e.plan.Param(r.Slot).Type.Kind, e.lanes
	if e.plan.SharesRegister(r.Reduction) && !e.plan.SingleIteration && e.lanes > 2*e.perRegister(k) {
		lanes = e.perRegister(k)
	}
	return []*ir.Value{r.identity(e, lanes)}
}

func (r *reduction) identity(e *emitter, lanes int) *ir.Value {
	k := e.plan.Param(r.Slot).Type.Kind
	return e.Bits(k.Vector(lanes), ir.Identity(r.Op, k))
}

func (r *reduction) enter(e *emitter, state []*ir.Value) {
	e.vectors[e.plan.Param(r.Slot)] = state[0]
	if state[0].Type.Lanes < e.lanes {
		e.vectors[e.plan.Param(r.Slot)] = r.identity(e, e.lanes)
	}
}

func (r *reduction) advance(e *emitter, state []*ir.Value) []*ir.Value {
	next := e.vector(e.plan.Next(r.Slot))
	if next.Type == state[0].Type {
		return []*ir.Value{e.contribution(next, state[0])}
	}
	next = e.contribution(next, r.identity(e, e.lanes))
	for next.Type != state[0].Type {
		next = e.halvesCombined(r.Op, next)
	}
	return []*ir.Value{e.Do(r.Op, state[0], next)}
}

func (r *reduction) finish(e *emitter, state, scalars []*ir.Value) {
	var total *ir.Value
	switch v := state[0]; {
	case v.Type.Kind != ir.Bool:
		total = e.Reduce(r.Op, v)
	case r.Op == ir.Or:
		total = e.Any(v)
	case r.Op == ir.And:
		total = e.All(v)
	default:
		total = e.DoInt(ir.Ne, e.DoInt(ir.And, e.countSet(v), 1), 0)
	}
	scalars[r.Slot] = e.Do(r.Op, total, scalars[r.Slot])
}
