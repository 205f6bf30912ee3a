package emit

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/ranges"
	"github.com/lanes/lanes/gen/internal/analysis/recur"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/vectorize/plan"
)

// sum adds the terms of a vector iteration together in the narrowest lanes that hold them, and widens only what is left,
// so one register accumulates.
type sum struct{ *recur.Sum }

func (e *emitter) perRegister(k ir.Kind) int { return e.plan.Target.VectorBytes / k.Size() }

func (s *sum) start(e *emitter, _ []*ir.Value) []*ir.Value {
	k := e.plan.Param(s.Slot).Type.Kind
	if most, _ := e.plan.Iterations(e.plan.Loop); e.plan.Loop.ConstTrips() > 0 && s.termRange(e).Times(ranges.Exactly(most)).In(ranges.Full(ir.I32)) {
		k = min(k, ir.I32)
	}
	return []*ir.Value{e.Const(k.Vector(min(e.lanes, e.perRegister(k))), 0)}
}

func (s *sum) enter(e *emitter, _ []*ir.Value) {
	param := e.plan.Param(s.Slot)
	e.vectors[param] = e.Const(e.wide(param.Type), 0)
}

func (s *sum) advance(e *emitter, state []*ir.Value) []*ir.Value {
	return []*ir.Value{e.accumulated(state[0], s.firstLanes(e, state[0].Type.Kind))}
}

// accumulated returns lanes like those of total, whose sum has grown by that of x.
func (e *emitter) accumulated(total *ir.Value, x partial) *ir.Value {
	t := total.Type
	v := e.widenedTo(t.Kind, x)
	for v.Type.Lanes > t.Lanes {
		v = e.halvesAdded(v)
	}
	if n := v.Type.Lanes; n < t.Lanes {
		v = e.Shuffle(append(ir.Picks(n, 0, 1), slices.Repeat([]uint64{ir.Zero}, t.Lanes-n)...), v)
	}
	return e.Do(ir.Add, total, v)
}

func (s *sum) finish(e *emitter, state, scalars []*ir.Value) {
	scalars[s.Slot] = e.Do(ir.Add, scalars[s.Slot], e.Convert(ir.SExt, scalars[s.Slot].Type.Kind, e.Reduce(ir.Add, state[0])))
}

// termRange holds what a lane adds, also one beyond the end.
func (s *sum) termRange(e *emitter) ranges.Range {
	return e.plan.Ranges.OfLinear(s.Term).Union(ranges.Exactly(0))
}

// partial is lanes whose sum is wanted, and the range of the numbers that they stand for.
type partial struct {
	v *ir.Value
	ranges.Range
}

var two = ranges.Exactly(2)

// firstLanes returns the vector iteration's terms, by the cheapest means that their form allows.
func (s *sum) firstLanes(e *emitter, total ir.Kind) partial {
	zeroTail := func(v *ir.Value) *ir.Value { return e.contribution(v, e.Const(v.Type, 0)) }
	term, products, r := plan.SoleTerm(s.Term), e.plan.Products(s.Term), s.termRange(e)
	switch {
	case term != nil && term.Op == ir.ZExt && term.Args[0].Type.Kind == ir.Bool:
		// A true lane is already -1, so add the masks and negate the total.
		v := e.Convert(ir.SExt, ir.I8, zeroTail(e.vector(term.Args[0])))
		for ; v.Type.Lanes > e.perRegister(ir.I8); r = r.Times(two) {
			v = e.halvesAdded(v)
		}
		return partial{e.Do(ir.Neg, v), r}
	case products != nil && total >= ir.I32:
		if dots, ok := e.dots(products, r, total); ok {
			return dots
		}
	}
	k, _ := r.Narrowest()
	return partial{zeroTail(e.Convert(ir.Trunc, min(k, total), e.linear(s.Term, e.plan.Param(s.Slot).Type.Kind))), r}
}

func (e *emitter) pairsAdded(x, y *ir.Value) *ir.Value {
	t := ir.I32.Vector(x.Type.Lanes / 2)
	return e.OpAux(ir.DotAdd, t, ir.DotSignedX|ir.DotSignedY, e.Const(t, 0), x, y)
}

func (e *emitter) halvesOfLanesAdded(v *ir.Value) *ir.Value {
	return e.Do(ir.Add, e.DoInt(ir.And, v, 1<<32-1), e.DoInt(ir.ShrU, v, 32))
}

func (e *emitter) halvesAdded(v *ir.Value) *ir.Value { return e.halvesCombined(ir.Add, v) }

func (e *emitter) halvesCombined(op ir.Op, v *ir.Value) *ir.Value {
	half := v.Type.Lanes / 2
	return e.Do(op, e.Slice(v, 0, half), e.Slice(v, half, half))
}

// widenedTo returns lanes of kind total with the same sum as x.
func (e *emitter) widenedTo(total ir.Kind, x partial) *ir.Value {
	k, lanes := x.v.Type.Kind, x.v.Type.Lanes
	if k >= total {
		return e.Convert(ir.Trunc, total, x.v)
	}
	unsigned := x.In(ranges.FullUnsigned(k))
	switch doubled, _ := x.Times(two).Narrowest(); {
	case lanes > e.perRegister(k) && doubled <= k:
		x = partial{e.halvesAdded(x.v), x.Times(two)}
	case k == ir.I8 && unsigned && lanes%8 == 0 && total >= ir.I32:
		eights := e.Op(ir.SumAbsDiff, ir.I64.Vector(lanes/8), x.v, e.Const(x.v.Type, 0))
		return e.Op(ir.Bitcast, total.Vector(lanes/total.Size()), eights)
	case k == ir.I16 && x.In(ranges.Full(k)) && lanes%2 == 0:
		x = partial{e.pairsAdded(x.v, e.Const(x.v.Type, 1)), x.Times(two)}
	case k == ir.I32 && e.plan.Target.CrossLaneWidenIsSlow && lanes == e.perRegister(k) && e.lanes > lanes:
		// A vector iteration that has been folded to one register has kept the shuffle unit busy, so its pairs are added where they lie.
		const bias = 1 << 31
		pairs := e.Op(ir.Bitcast, ir.I64.Vector(lanes/2), x.v)
		if unsigned {
			return e.halvesOfLanesAdded(pairs)
		}
		return e.DoInt(ir.Sub, e.halvesOfLanesAdded(e.DoInt(ir.Xor, pairs, bias|-bias<<32)), 2*bias)
	case unsigned:
		x.v = e.Convert(ir.ZExt, k+1, x.v)
	default:
		x.v = e.Convert(ir.SExt, k+1, x.v)
	}
	return e.widenedTo(total, x)
}
