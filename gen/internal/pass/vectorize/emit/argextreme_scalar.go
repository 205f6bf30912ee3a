package emit

import (
	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/analysis/recur"
	"github.com/lanes/lanes/gen/internal/ir"
)

// argExtremeScalar is an argExtreme that stays as scalars. A vector iteration tests whether any lane would replace them, and only then finds the winner.
//
// Its state is the members, with the key repeated in a register.
type argExtremeScalar struct {
	argExtreme
	recomputed map[recur.Slot]*ir.Value
}

func (x *argExtremeScalar) start(e *emitter, scalars []*ir.Value) (state []*ir.Value) {
	for _, k := range x.Slots {
		state = append(state, scalars[k])
	}
	return x.spread(e, state)
}

func (x *argExtremeScalar) spread(e *emitter, members []*ir.Value) []*ir.Value {
	if x.Keyed {
		members[0] = e.Splat(members[0], min(e.lanes, e.perRegister(members[0].Type.Kind)))
	}
	return members
}

func (x *argExtremeScalar) enter(e *emitter, state []*ir.Value) {
	x.open(e)
	if x.Keyed {
		e.vectors[e.plan.Param(x.Slots[0])] = e.tiled(state[0])
	}
}

func (x *argExtremeScalar) advance(e *emitter, state []*ir.Value) []*ir.Value {
	candidates := x.updated(e)
	return e.Rarely(e.Any(candidates), func() (winners []*ir.Value) {
		var best *ir.Value
		if x.Keyed {
			key := x.Slots[0]
			keys := e.contribution(e.vector(e.plan.Next(key)), e.vector(e.plan.Param(key)))
			best = x.best(e, keys)
			candidates = e.Do(ir.And, candidates, e.equalTo(keys, best))
		}
		settle := e.lastSet
		if x.Order.IsStrict() { // the earliest of equal keys wins
			settle = e.firstSet
		}
		lane := settle(candidates)
		at := affine.At(e.Copier, e.plan.Body, e.Do(ir.Add, e.Get(e.plan.Body.Index), lane))
		for i, k := range x.Slots {
			switch value := x.recomputed[k]; {
			case value != nil:
				winners = append(winners, at.Value(value))
			case i == 0 && x.Keyed && best.Type.Kind.IsInt(): // equal floats may be zeros of either sign
				winners = append(winners, best)
			default:
				winners = append(winners, e.pick(e.vector(e.plan.Next(k)), lane))
			}
		}
		return x.spread(e, winners)
	}, func() []*ir.Value { return state })
}

func (x *argExtremeScalar) finish(e *emitter, state, scalars []*ir.Value) {
	for i, k := range x.Slots {
		scalars[k] = state[i]
	}
	if x.Keyed {
		scalars[x.Slots[0]] = e.Extract(state[0], 0)
	}
}
