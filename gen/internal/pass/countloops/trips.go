package countloops

import (
	"math"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/analysis/ranges"
	"github.com/lanes/lanes/gen/internal/ir"
)

// trips returns a number of iterations in which every test passes. It may be negative for none.
func (r *rewriter) trips() *ir.Value {
	first := r.substitute(r.Int(0))
	var limits []*ir.Value
	for _, t := range r.tests {
		limits = append(limits, r.tripsOf(t, first))
		for _, s := range []side{t.x, t.y} {
			for _, wide := range s.widened {
				limits = append(limits, r.tripsBeforeWrap(wide, first.Value(wide)))
			}
		}
	}
	if loop := r.loop; loop.Op == ir.For {
		counter := side{value: loop.Body().Index, slope: affine.Linear{Const: loop.Aux}, first: r.intervals.Of(loop.Start())}
		limits = append(limits, r.tripsOf(test{ir.LtS, counter, side{value: loop.End(), first: r.intervals.Of(loop.End())}}, first))
	}
	trips := limits[0]
	for _, limit := range limits[1:] {
		trips = r.Do(ir.MinS, trips, limit)
	}
	return trips
}

// tripsOf counts the iterations that pass one test. With gap = y - x - strictness and a closing speed d > 0,
// iteration t passes an ordering if t*d <= gap, which makes gap/d + 1 of them.
func (r *rewriter) tripsOf(t test, first affine.Substitute) *ir.Value {
	x, y := first.Value(t.x.value), first.Value(t.y.value)
	closing := r.Convert(ir.SExt, ir.I64, t.closing().Build(r.Builder, x.Type, r.Get))
	if len(t.closing().Terms) == 0 {
		closing = r.Int(t.closing().Const)
	}
	if t.op == ir.Ne {
		return r.tripsApart(x, y, closing)
	}
	holds := r.Do(t.op, x, y)
	distance := r.Do(ir.Sub, r.Convert(t.extension(), ir.I64, y), r.Convert(t.extension(), ir.I64, x))
	gap := r.DoInt(ir.Sub, distance, t.strictness())
	d, isConstant := closing.Int()
	if isConstant && d > 0 && t.isModerate() {
		if d == 1 {
			return r.DoInt(ir.Add, gap, 1)
		}
		return r.DoInt(ir.DivU, r.DoInt(ir.MaxS, r.DoInt(ir.Add, gap, d), 0), d)
	}
	if d == 1 && t.op == ir.LtS && t.x.first.Lo >= 0 {
		return r.Do(ir.Sub, r.Do(ir.MaxS, y, x), x)
	}
	most := int64(math.MaxInt64 - 1)
	if t.isModerate() { // for the range of the result
		most = max(t.y.first.Hi-t.x.first.Lo, 0)
		if !t.isSigned() {
			most = 2 * moderate.Hi
		}
	}
	further := r.DoInt(ir.MinU, r.quotient(gap, closing), most)
	return r.Do(ir.Select, r.Do(ir.And, holds, r.Do(ir.LtS, r.Int(0), closing)), r.DoInt(ir.Add, further, 1), r.Int(0))
}

// isModerate reports whether the first values of the sides, once widened, can be subtracted as signed numbers.
func (t test) isModerate() bool {
	within := moderate
	if !t.isSigned() {
		within.Lo = 0
	}
	return t.x.value.Type.Kind != ir.I64 || t.x.first.In(within) && t.y.first.In(within)
}

// tripsApart counts iterations in which x != y. With the distance taken in the direction of travel, modulo the size of
// their type, they cannot have met while t*|d| < distance.
func (r *rewriter) tripsApart(x, y, closing *ir.Value) *ir.Value {
	distance := r.Do(ir.Select, r.DoInt(ir.LtS, closing, 0), r.Do(ir.Sub, x, y), r.Do(ir.Sub, y, x))
	return r.DoInt(ir.MinU, r.quotient(r.Convert(ir.ZExt, ir.I64, distance), r.Do(ir.Abs, closing)), math.MaxInt64)
}

// quotient returns the unsigned x/d, or x if d is 0. The usual step of 1 takes no division.
func (r *rewriter) quotient(x, d *ir.Value) *ir.Value {
	return r.If(r.Do(ir.LtU, r.Int(1), d), func() []*ir.Value {
		return []*ir.Value{r.Guarded(r.Here(), func() *ir.Value { return r.Do(ir.DivU, x, d) })}
	}, func() []*ir.Value { return []*ir.Value{x} })[0]
}

// tripsBeforeWrap counts the iterations in which wide, an extension of an induction that starts as first, is linear.
func (r *rewriter) tripsBeforeWrap(wide, first *ir.Value) *ir.Value {
	narrow := wide.Args[0]
	all, step := ranges.Full(narrow.Type.Kind), r.inductions[narrow].step.Const
	if wide.Op == ir.ZExt {
		all = ranges.FullUnsigned(narrow.Type.Kind)
	}
	first = r.Convert(wide.Op, ir.I64, first)
	room := r.Do(ir.Sub, r.Int(all.Hi), first)
	if step < 0 {
		room = r.DoInt(ir.Sub, first, all.Lo)
	}
	return r.DoInt(ir.Add, r.DoInt(ir.DivU, room, max(step, -step)), 1)
}
