package emit

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/analysis/recur"
	"github.com/lanes/lanes/gen/internal/ir"
)

// affineMap takes x to times(factor, x) + offset. Times is Mul, or And if the factor is 0 or -1.
// Maps compose associatively, so a scan of them takes each lane from the start of the vector iteration to its own end.
type affineMap struct {
	times          ir.Op
	factor, offset *ir.Value
}

func (e *emitter) identityMap(times ir.Op, t ir.Type) affineMap {
	return affineMap{times, e.Bits(t, ir.Identity(times, t.Kind)), e.Const(t, 0)}
}

func (e *emitter) apply(m affineMap, x *ir.Value) *ir.Value {
	return e.Do(ir.Add, e.Do(m.times, m.factor, x), m.offset)
}

// with returns the map whose parts are f of those of m and n.
func (m affineMap) with(n affineMap, f func(x, y *ir.Value) *ir.Value) affineMap {
	return affineMap{m.times, f(m.factor, n.factor), f(m.offset, n.offset)}
}

// asBits returns a float or a Bool as integers.
func (e *emitter) asBits(v *ir.Value) *ir.Value {
	if v.Type.Kind == ir.Bool {
		return e.Convert(ir.SExt, ir.I8, v)
	}
	return e.Convert(ir.Bitcast, ir.IntKind(v.Type.Kind.Bits()), v)
}

func (e *emitter) fromBits(k ir.Kind, v *ir.Value) *ir.Value {
	if k == ir.Bool {
		return e.DoInt(ir.Ne, v, 0)
	}
	return e.Convert(ir.Bitcast, k, v)
}

// mapOf returns the map that each lane's iteration applies to l, in vectors of t.
func (e *emitter) mapOf(l *recur.Linear, times ir.Op, t ir.Type, operand func(old *ir.Value) *ir.Value) affineMap {
	known := map[*ir.Value]affineMap{e.plan.Param(l.Slot): e.identityMap(times, t)}
	var of func(v *ir.Value) affineMap
	of = func(v *ir.Value) affineMap {
		m, ok := known[v]
		scaled := func(x, by *ir.Value) affineMap {
			return of(x).with(affineMap{times, by, by}, func(x, y *ir.Value) *ir.Value { return e.Do(ir.Mul, x, y) })
		}
		factor, scales := affine.Factor(v)
		switch choices := ir.Choices(v); {
		case ok:
		case !e.plan.Follows(v, l.Slot):
			m = affineMap{times, e.Const(t, 0), e.asBits(operand(v))}
		case choices != nil:
			cond := operand(v.Definer().Args[0])
			m = of(choices[0]).with(of(choices[1]), func(x, y *ir.Value) *ir.Value { return e.Do(ir.Select, cond, x, y) })
		case scales:
			m = scaled(v.Args[0], e.Const(t, factor))
		case v.Op == ir.Mul:
			i := slices.IndexFunc(v.Args, func(arg *ir.Value) bool { return e.plan.Follows(arg, l.Slot) })
			m = scaled(v.Args[i], operand(v.Args[1-i]))
		default:
			m = of(v.Args[0]).with(of(v.Args[1]), func(x, y *ir.Value) *ir.Value { return e.Do(v.Op, x, y) })
		}
		known[v] = m
		return m
	}
	return of(e.plan.Next(l.Slot))
}

// resolveLinear is resolve for a linear recurrence.
func (s *scan) resolveLinear(e *emitter) {
	param, before := e.plan.Param(s.Slot), e.asBits(s.before)
	t := e.wide(before.Type)
	m, identity := e.mapOf(s.Linear, s.Op, t, e.exported), e.identityMap(s.Op, t)
	for half := 1; half < e.lanes; half *= 2 {
		earlier := m.with(identity, func(v, fill *ir.Value) *ir.Value { return e.lowerHalves(v, half, fill) })
		m.factor, m.offset = e.Do(s.Op, m.factor, earlier.factor), e.apply(m, earlier.offset)
	}
	first := e.Splat(before, e.lanes)
	lanes := e.shiftedUp(e.apply(m, first), 1, first)
	if e.plan.JumpsAhead(s.Scan) { // then shifting the maps costs nothing
		lanes = e.apply(m.with(identity, func(v, fill *ir.Value) *ir.Value { return e.shiftedUp(v, 1, fill) }), first)
	}
	whole := m.with(m, func(v, _ *ir.Value) *ir.Value { return e.Extract(v, e.lanes-1) })
	e.vectors[param] = e.fromBits(param.Type.Kind, lanes)
	s.after = e.fromBits(param.Type.Kind, e.apply(whole, before))
}

// horner carries x = a*x + b in n lanes, each of which takes every nth b with the factor a^n.
// Lane l then counts a^(n-1-l) times, and the last lane starts with x.
type horner struct{ *recur.Linear }

func (h *horner) start(e *emitter, scalars []*ir.Value) []*ir.Value {
	x := scalars[h.Slot]
	return []*ir.Value{e.shiftedUp(e.Splat(x, e.lanes), e.lanes-1, e.Const(e.wide(x.Type), 0))}
}

// enter makes x 0, so that the body computes b.
func (h *horner) enter(e *emitter, state []*ir.Value) {
	e.vectors[e.plan.Param(h.Slot)] = e.Const(state[0].Type, 0)
}

// power returns a^n in so many lanes, for a power of two n.
func (h *horner) power(e *emitter, n, lanes int) *ir.Value {
	t := e.plan.Param(h.Slot).Type
	a := e.mapOf(h.Linear, ir.Mul, t, func(old *ir.Value) *ir.Value {
		if slices.Contains(h.Factors, old) {
			return e.Get(old)
		}
		return e.Const(t, 0)
	}).factor
	for ; n > 1; n /= 2 {
		a = e.Do(ir.Mul, a, a)
	}
	return e.Splat(a, lanes)
}

func (h *horner) advance(e *emitter, state []*ir.Value) []*ir.Value {
	return []*ir.Value{e.apply(affineMap{ir.Mul, h.power(e, e.lanes, e.lanes), e.vector(e.plan.Next(h.Slot))}, state[0])}
}

func (h *horner) finish(e *emitter, state, scalars []*ir.Value) {
	v := state[0]
	for n := e.lanes / 2; n >= 1; n /= 2 {
		v = e.apply(affineMap{ir.Mul, h.power(e, n, n), e.Slice(v, n, n)}, e.Slice(v, 0, n))
	}
	scalars[h.Slot] = e.Extract(v, 0)
}
