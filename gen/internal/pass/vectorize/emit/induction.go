package emit

import (
	"github.com/lanes/lanes/gen/internal/analysis/recur"
	"github.com/lanes/lanes/gen/internal/ir"
)

// induction starts lane j of a float at s + j*step, and adds lanes*step in each vector iteration.
// Its state is those lanes, and the scalar after the last iteration so far.
type induction struct{ *recur.Induction }

// total returns the sum of addends, from the values that get gives.
func (e *emitter) total(addends []recur.Addend, get func(*ir.Value) *ir.Value) (sum *ir.Value) {
	for _, a := range addends {
		v := get(a.X)
		if a.Y != nil {
			v = e.Do(ir.FMul, v, get(a.Y))
		}
		switch {
		case sum == nil && a.Negated:
			sum = e.Do(ir.FNeg, v)
		case sum == nil:
			sum = v
		case a.Negated:
			sum = e.Do(ir.FSub, sum, v)
		default:
			sum = e.Do(ir.FAdd, sum, v)
		}
	}
	return sum
}

func (n *induction) start(e *emitter, scalars []*ir.Value) []*ir.Value {
	first, step := e.Splat(scalars[n.Slot], e.lanes), e.Splat(e.total(n.Step, e.Get), e.lanes)
	lanes := e.Steps(ir.I32.Vector(e.lanes), 1)
	later := e.Do(ir.FAdd, first, e.Do(ir.FMul, e.Convert(ir.SToF, step.Type.Kind, lanes), step))
	return []*ir.Value{e.Do(ir.Select, e.DoInt(ir.Eq, lanes, 0), first, later), scalars[n.Slot]} // 0 times an infinite step is NaN
}

func (n *induction) enter(e *emitter, state []*ir.Value) { e.vectors[e.plan.Param(n.Slot)] = state[0] }

func (n *induction) advance(e *emitter, state []*ir.Value) []*ir.Value {
	step := e.total(n.Step, e.Get)
	stride := e.Splat(e.Do(ir.FMul, step, e.Float(step.Type, float64(e.lanes))), e.lanes)
	return []*ir.Value{e.Do(ir.FAdd, state[0], stride), e.lastActive(e.plan.Next(n.Slot))}
}

func (n *induction) finish(_ *emitter, state, scalars []*ir.Value) { scalars[n.Slot] = state[1] }
