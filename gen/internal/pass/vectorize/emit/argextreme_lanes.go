package emit

import (
	"math"
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/vectorize/plan"
)

// argExtremePerLane is an argExtreme in which each lane follows its own iterations, and stamps its latest update with the vector iteration.
// After the loop the stamps settle ties as the source would.
//
// Its state is the members that need lanes, then the stamps, then one register of this vector iteration's stamp.
type argExtremePerLane struct {
	argExtreme
	form   *plan.ArgExtremePerLane
	origin *ir.Value // the counter where the vector loop being emitted starts
}

const neverUpdated = -1

func (x *argExtremePerLane) start(e *emitter, scalars []*ir.Value) (state []*ir.Value) {
	x.origin = scalars[len(scalars)-1]
	for _, k := range x.form.InLanes {
		state = append(state, e.Const(e.wide(e.plan.Param(k).Type), 0))
	}
	if x.Keyed {
		state[0] = e.Splat(scalars[x.Slots[0]], e.lanes)
	}
	kind := x.form.StampKind(e.plan)
	return append(state, e.Const(kind.Vector(e.lanes), neverUpdated), e.Const(kind.Vector(min(e.lanes, e.perRegister(kind))), 0))
}

func (x *argExtremePerLane) enter(e *emitter, state []*ir.Value) {
	x.open(e)
	for i, k := range x.form.InLanes {
		e.vectors[e.plan.Param(k)] = state[i]
	}
}

func (x *argExtremePerLane) advance(e *emitter, state []*ir.Value) (next []*ir.Value) {
	for i, k := range x.form.InLanes {
		next = append(next, e.contribution(e.vector(e.plan.Next(k)), state[i]))
	}
	stamps, now := state[len(next)], state[len(next)+1]
	return append(next, e.Do(ir.Select, x.updated(e), e.tiled(now), stamps), e.DoInt(ir.Add, now, int64(e.lanes)))
}

func (x *argExtremePerLane) finish(e *emitter, state, scalars []*ir.Value) {
	stamps := e.Resize(ir.SExt, ir.I32, state[len(x.form.InLanes)])
	candidates := e.DoInt(ir.Ne, stamps, neverUpdated)
	var before []*ir.Value
	for _, k := range x.Slots {
		before = append(before, scalars[k])
	}
	after := e.If(e.Any(candidates), func() (winners []*ir.Value) {
		if x.Keyed {
			candidates = e.Do(ir.And, candidates, e.equalTo(state[0], x.best(e, state[0])))
		}
		settle, loser := ir.MaxS, int64(neverUpdated)
		if x.Order.IsStrict() { // the earliest of equal keys wins
			settle, loser = ir.MinS, math.MaxInt32
		}
		iterations := e.Do(ir.Add, stamps, e.Steps(stamps.Type, 1))
		winner := e.Convert(ir.ZExt, ir.I64, e.Reduce(settle, e.Do(ir.Select, candidates, iterations, e.Const(stamps.Type, loser))))
		at := affine.At(e.Copier, e.plan.Body, e.Do(ir.Add, x.origin, winner))
		for _, k := range x.Slots {
			if i := slices.Index(x.form.InLanes, k); i >= 0 {
				winners = append(winners, e.pick(state[i], e.DoInt(ir.And, winner, int64(e.lanes-1))))
			} else {
				winners = append(winners, at.Value(x.form.Recomputed[k]))
			}
		}
		return winners
	}, func() []*ir.Value { return before })
	for i, k := range x.Slots {
		scalars[k] = after[i]
	}
}
