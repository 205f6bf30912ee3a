package emit

import (
	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/analysis/recur"
	"github.com/lanes/lanes/gen/internal/ir"
)

// alternating has the same lanes in every vector iteration, since their number is even. Its state changes only in a masked tail.
type alternating struct {
	*recur.Alternating
	lanes *ir.Value
}

func (a *alternating) start(e *emitter, scalars []*ir.Value) []*ir.Value {
	first := affine.Substitute{Copier: e.Copier, Body: e.plan.Body, With: map[*ir.Value]*ir.Value{}}
	for k, param := range e.plan.Body.Params {
		first.With[param] = scalars[k]
	}
	odd := e.Lanes(ir.Bool.Vector(e.lanes), ir.Picks(e.lanes, 0, 1))
	a.lanes = e.Do(ir.Select, odd, e.Splat(first.Value(e.plan.Next(a.Slot)), e.lanes), e.Splat(scalars[a.Slot], e.lanes))
	return []*ir.Value{scalars[a.Slot]}
}

func (a *alternating) enter(e *emitter, _ []*ir.Value) { e.vectors[e.plan.Param(a.Slot)] = a.lanes }

func (a *alternating) advance(e *emitter, state []*ir.Value) []*ir.Value {
	if e.tail == nil {
		return state
	}
	return []*ir.Value{e.laneAt(e.plan.Next(a.Slot), e.lastSet(e.tail))}
}

func (a *alternating) finish(_ *emitter, state, scalars []*ir.Value) { scalars[a.Slot] = state[0] }
