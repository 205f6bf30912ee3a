package vectorize

import (
	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/ir"
)

// argExtremeScalar is an argExtreme that stays as scalars. A trip tests whether any lane would replace them, and only then finds the winner.
//
// Its state is the members, with the key repeated in a register.
type argExtremeScalar struct{ *argExtreme }

func (x *argExtremeScalar) start(e *emitter, scalars []*ir.Value) (state []*ir.Value) {
	for _, k := range x.slots {
		state = append(state, scalars[k])
	}
	return x.spread(e, state)
}

func (x *argExtremeScalar) spread(e *emitter, members []*ir.Value) []*ir.Value {
	if x.keyed {
		members[0] = e.Splat(members[0], min(e.lanes, e.perRegister(members[0].Type.Kind)))
	}
	return members
}

func (x *argExtremeScalar) enter(e *emitter, state []*ir.Value) {
	x.open(e)
	if x.keyed {
		e.vectors[e.param(x.slots[0])] = e.tiled(state[0])
	}
}

func (x *argExtremeScalar) advance(e *emitter, state []*ir.Value) []*ir.Value {
	candidates := x.updated(e)
	return e.Rarely(e.Any(candidates), func() (winners []*ir.Value) {
		var best *ir.Value
		if x.keyed {
			key := x.slots[0]
			keys := e.contribution(e.vector(e.next(key)), e.vector(e.param(key)))
			best = x.best(e, keys)
			candidates = e.Do(ir.And, candidates, e.equalTo(keys, best))
		}
		settle := e.lastSet
		if x.order.IsStrict() { // the earliest of equal keys wins
			settle = e.firstSet
		}
		lane := settle(candidates)
		at := affine.At(e.Copier, e.body, e.Do(ir.Add, e.Get(e.body.Index), lane))
		for i, k := range x.slots {
			switch value := x.recomputed[k]; {
			case value != nil:
				winners = append(winners, at.Value(value))
			case i == 0 && x.keyed && best.Type.Kind.IsInt(): // equal floats may be zeros of either sign
				winners = append(winners, best)
			default:
				winners = append(winners, e.pick(e.vector(e.next(k)), lane))
			}
		}
		return x.spread(e, winners)
	}, func() []*ir.Value { return state })
}

func (x *argExtremeScalar) finish(e *emitter, state, scalars []*ir.Value) {
	for i, k := range x.slots {
		scalars[k] = state[i]
	}
	if x.keyed {
		scalars[x.slots[0]] = e.Extract(state[0], 0)
	}
}
