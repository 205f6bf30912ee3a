// Package ranges is an interval analysis: it bounds each integer of a function, and the iterations of each loop.
package ranges

import (
	"math"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/ir"
)

// Analysis holds a Range for each integer of a function.
// No range rests on a condition or on the contents of memory, so it holds in inactive lanes too.
type Analysis struct {
	f     *ir.Func
	of    []Range
	known []bool
}

// MaxChunk bounds each dimension of a box of an untiled range.
const MaxChunk = 1 << 20

// Analyze analyses f.
func Analyze(f *ir.Func) *Analysis {
	rs := &Analysis{f, make([]Range, f.NumValues()), make([]bool, f.NumValues())}
	// The first walk assumes nothing of carried values; the second uses what it found them to become.
	rs.region(f.Body)
	rs.region(f.Body)
	return rs
}

// Of returns the range of an integer or Bool.
func (rs *Analysis) Of(v *ir.Value) Range {
	if v.ID < len(rs.known) && rs.known[v.ID] {
		return rs.of[v.ID]
	}
	if v.Op == ir.Const && v.Type.Kind.IsInt() { // of the function around a draft
		return rs.compute(v)
	}
	return Full(v.Type.Kind)
}

// Trips bounds the number of times that a For runs its body.
func (rs *Analysis) Trips(loop *ir.Value) int64 {
	span := rs.withoutRounding(affine.Decompose(loop.End()).Minus(affine.Decompose(loop.Start())))
	if rs.Of(loop.End()).Plus(rs.Of(loop.Start()).Negated()) == unbounded {
		// The difference may have wrapped.
		return math.MaxInt64
	}
	if span.Hi <= 0 {
		return 0
	}
	return (span.Hi-1)/loop.Aux + 1
}

// TripsInPlace is Trips, but also heeds the branches around the loop, such as a test that a slice is short,
// and sees that a remainder is short.
func (rs *Analysis) TripsInPlace(loop *ir.Value) int64 {
	trips := rs.Trips(loop)
	if trips == math.MaxInt64 {
		return trips
	}
	span := affine.Decompose(loop.End()).Minus(affine.Decompose(loop.Start()))
	if hi := rs.upperBound(span, maxSubstitutions); hi < math.MaxInt32 {
		trips = min(trips, max(hi+loop.Aux-1, 0)/loop.Aux)
	}
	for arm := loop.Region; arm.Owner != nil; arm = arm.Parent {
		if gap, most, ok := rs.boundIn(arm); ok {
			if hi := rs.OfLinear(span.Minus(gap)).Plus(Exactly(most)).Hi; hi < math.MaxInt32 {
				trips = min(trips, max(hi+loop.Aux-1, 0)/loop.Aux)
			}
		}
	}
	return trips
}

// boundIn returns a difference, and the most that it is in an arm of a branch.
func (rs *Analysis) boundIn(arm *ir.Region) (gap affine.Linear, most int64, ok bool) {
	if arm.Owner.Op != ir.If {
		return gap, 0, false
	}
	cond := arm.Owner.Cond()
	if cond.Op != ir.LtS && cond.Op != ir.LeS || cond.Args[0].Type != ir.I64.Scalar() {
		return gap, 0, false
	}
	x, y, strict := affine.Decompose(cond.Args[0]), affine.Decompose(cond.Args[1]), cond.Op == ir.LtS
	if arm != arm.Owner.Regions[0] {
		x, y, strict = y, x, !strict
	}
	if strict {
		most = -1
	}
	mayWrap := rs.OfLinear(x).Plus(rs.OfLinear(y).Negated()) == unbounded
	return x.Minus(y), most, !mayWrap
}

// withoutRounding is OfLinear, but knows that a number rounded down to a multiple, as by n &^ 7, lies just below the number.
func (rs *Analysis) withoutRounding(l affine.Linear) Range {
	r := rs.OfLinear(l)
	for _, t := range l.Terms {
		if t.Value.Op != ir.And || t.Scale != -1 {
			continue
		}
		if mask, ok := t.Value.Args[1].Int(); ok && mask < 0 {
			exact := l.Minus(affine.Decompose(t.Value.Args[0]).Minus(affine.Decompose(t.Value)))
			r.Hi = min(r.Hi, rs.OfLinear(exact).Plus(Range{0, ^mask}).Hi)
		}
	}
	return r
}

// OfLinear returns the range of a linear form of I64 values.
func (rs *Analysis) OfLinear(l affine.Linear) Range {
	sum := Exactly(l.Const)
	for _, t := range l.Terms {
		sum = sum.Plus(rs.Of(t.Value).Times(Exactly(t.Scale)))
	}
	return sum
}

func (rs *Analysis) set(v *ir.Value, r Range) {
	if k := v.Type.Kind; k.IsInt() && r.In(Full(k)) && r.Lo <= r.Hi {
		rs.of[v.ID], rs.known[v.ID] = r, true
	}
}

func (rs *Analysis) region(r *ir.Region) {
	for _, v := range r.Ops {
		switch {
		case v.IsLoop():
			rs.loop(v)
		case v.Regions != nil:
			for _, inner := range v.Regions {
				rs.region(inner)
			}
			for k, result := range v.Results {
				rs.set(result, rs.Of(v.Regions[0].Out[k]).Union(rs.Of(v.Regions[1].Out[k])))
			}
		case v.Type.Kind.IsInt():
			rs.set(v, rs.compute(v))
		}
	}
}

func (rs *Analysis) loop(v *ir.Value) {
	body := v.Body()
	if v.Op == ir.For {
		start, end := rs.Of(v.Start()), rs.Of(v.End())
		rs.set(body.Index, Range{start.Lo, max(start.Lo, max(end.Hi, math.MinInt64+1)-1)})
		if past := end.Plus(Exactly(v.Aux - 1)); past != unbounded {
			rs.set(v.Final, Range{start.Lo, max(start.Hi, past.Hi)})
		}
	}
	for k, param := range body.Params {
		first := rs.Of(v.Args[k])
		r := first.Union(rs.becomes(body.Out[k], param, first, 0))
		if r.Lo < 0 && first.In(Range{0, cursorLimit / 2}) && rs.creeps(body.Out[k], param, maxCreepDepth) {
			r = Range{first.Lo, cursorLimit}
		}
		rs.set(param, r)
	}
	rs.region(body)
	exits := v.Exits()
	for k, result := range v.Results {
		r := rs.Of(body.Params[k])
		for _, exit := range exits {
			r = r.Union(rs.Of(exit.Args[k]))
		}
		rs.set(result, r)
	}
}

// becomes returns the range of v, leaving out the choices that merely keep param.
func (rs *Analysis) becomes(v, param *ir.Value, kept Range, depth int) Range {
	if v == param {
		return kept
	}
	if choices := ir.Choices(v); choices != nil && depth < 4 {
		return rs.becomes(choices[0], param, kept, depth+1).Union(rs.becomes(choices[1], param, kept, depth+1))
	}
	return rs.Of(v)
}

// An I64 that gains at most a few times maxCreep in an iteration takes weeks to get from cursorLimit/2 to cursorLimit, and is taken never to.
const (
	cursorLimit   = 1 << 60
	maxCreep      = 1 << 8
	maxCreepDepth = 6
)

// creeps reports whether v is param plus small amounts that are not negative, as the next value of a cursor is.
func (rs *Analysis) creeps(v, param *ir.Value, depth int) bool {
	creeps := func(x *ir.Value) bool { return rs.creeps(x, param, depth-1) }
	isSmall := func(x *ir.Value) bool { return rs.Of(x).In(Range{0, maxCreep}) }
	switch {
	case v == param || depth == 0:
		return v == param && v.Type == ir.I64.Scalar()
	case v.Op == ir.Result && v == v.Owner.Final: // a scan that stops at the end of a slice
		return rs.Of(v.Owner.End()).Hi <= cursorLimit/2 && v.Owner.Aux <= maxCreep && creeps(v.Owner.Start())
	case v.Op == ir.Add:
		return isSmall(v.Args[1]) && creeps(v.Args[0]) || isSmall(v.Args[0]) && creeps(v.Args[1])
	}
	return ir.Choices(v) != nil && ir.All(ir.Choices(v), creeps)
}
