package vectorize

import (
	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/ir"
)

// leader is a tracker that stays as scalars. A trip tests whether any lane would replace them, and only then finds the winner.
//
// Its state is the members, with the key repeated in a register.
type leader struct{ *tracker }

func (l *leader) start(e *emitter, scalars []*ir.Value) (state []*ir.Value) {
	for _, k := range l.slots {
		state = append(state, scalars[k])
	}
	return l.spread(e, state)
}

func (l *leader) spread(e *emitter, members []*ir.Value) []*ir.Value {
	if l.keyed {
		members[0] = e.Splat(members[0], min(e.lanes, e.perRegister(members[0].Type.Kind)))
	}
	return members
}

func (l *leader) enter(e *emitter, state []*ir.Value) {
	l.open(e)
	if l.keyed {
		e.vectors[e.param(l.slots[0])] = e.tiled(state[0])
	}
}

func (l *leader) advance(e *emitter, state []*ir.Value) []*ir.Value {
	candidates := l.updated(e)
	return e.Rarely(e.Any(candidates), func() (winners []*ir.Value) {
		var best *ir.Value
		if l.keyed {
			key := l.slots[0]
			keys := e.contribution(e.vector(e.next(key)), e.vector(e.param(key)))
			best = l.best(e, keys)
			candidates = e.Do(ir.And, candidates, e.equalTo(keys, best))
		}
		settle := e.lastSet
		if l.order.IsStrict() { // the earliest of equal keys wins
			settle = e.firstSet
		}
		lane := settle(candidates)
		at := affine.At(e.Copier, e.body, e.Do(ir.Add, e.Get(e.body.Index), lane))
		for i, k := range l.slots {
			switch value := l.recomputed[k]; {
			case value != nil:
				winners = append(winners, at.Value(value))
			case i == 0 && l.keyed && best.Type.Kind.IsInt(): // equal floats may be zeros of either sign
				winners = append(winners, best)
			default:
				winners = append(winners, e.pick(e.vector(e.next(k)), lane))
			}
		}
		return l.spread(e, winners)
	}, func() []*ir.Value { return state })
}

func (l *leader) finish(e *emitter, state, scalars []*ir.Value) {
	for i, k := range l.slots {
		scalars[k] = state[i]
	}
	if l.keyed {
		scalars[l.slots[0]] = e.Extract(state[0], 0)
	}
}
