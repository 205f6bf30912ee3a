package vectorize

import (
	"maps"
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/ir"
)

// affineAccess is an access whose offset is linear, with invariant factors, in the counter and in those of
// inner loops with invariant bounds: a walk along rows or columns.
type affineAccess struct {
	*access
	inner  []*ir.Value // the inner loops whose counters it follows
	across bool        // it follows the marked loop's counter
}

// affineAccessOf returns nil if a is no affineAccess.
func (p *plan) affineAccessOf(a *access) *affineAccess {
	m := &affineAccess{access: a}
	seen := set{}
	var linear func(v *ir.Value) bool
	linear = func(v *ir.Value) bool {
		if p.isInvariant(v) || seen[v] {
			return true
		}
		seen[v] = true
		_, scales := affine.Factor(v)
		switch loop := v.Region.Owner; {
		case v == p.body.Index || p.ofCounter[v] && !p.varies(v):
			m.across = true
			return true
		case v == v.Region.Index:
			m.inner = append(m.inner, loop)
			return p.isInvariant(loop.Start()) && p.isInvariant(loop.End())
		case v.Op == ir.Mul:
			return slices.ContainsFunc(v.Args, p.isInvariant) && ir.All(v.Args, linear)
		}
		return (scales || v.Op == ir.Add || v.Op == ir.Sub) && ir.All(v.Args, linear)
	}
	if !p.isInvariant(a.ptr().Root()) || !linear(a.Args[1]) {
		return nil
	}
	return m
}

// offsetAt returns m's offset in the first trip of every loop, except that counter, if not nil, is one further.
func (g *guard) offsetAt(m *affineAccess, counter *ir.Value) *ir.Value {
	at := affine.At(g.Copier, g.body, g.start)
	for v := range maps.Keys(g.first.With) {
		if g.invariant[v] {
			at.With[v] = g.Get(v)
		}
	}
	for _, loop := range m.inner {
		at.With[loop.Body().Index] = g.Get(loop.Start())
	}
	if counter != nil {
		at.With[counter] = g.DoInt(ir.Add, at.With[counter], 1)
	}
	return at.Value(m.Args[1])
}

func (g *guard) slope(m *affineAccess, counter *ir.Value) *ir.Value {
	if counter == g.body.Index && m.isAffine() {
		return g.Int(m.stride)
	}
	return g.Do(ir.Sub, g.offsetAt(m, counter), g.offsetAt(m, nil))
}

// footprint returns what m touches in the first iteration.
func (g *guard) footprint(m *affineAccess) extent {
	first := g.offsetAt(m, nil)
	x := extent{g.Get(m.ptr().Root()), first, g.DoInt(ir.Add, first, m.size)}
	for _, loop := range m.inner {
		steps := g.DoInt(ir.MaxS, g.DoInt(ir.Sub, g.Do(ir.Sub, g.Get(loop.End()), g.Get(loop.Start())), 1), 0)
		x = g.stretched(x, g.Do(ir.Mul, g.slope(m, loop.Body().Index), steps))
	}
	return x
}

// An affineAccess that a branch, an exit or a check protects may have any slopes and bounds, as in
//
//	for i := range math.MaxInt { if x[i*step] < 0 { break } }
//
// Its extent means something only if no slope times a count of trips wraps, nor their sum.
const (
	maxFactor = 1 << 28
	maxTravel = 1 << 58
)

// isExact returns whether m's footprint, and its travel in the admitted iterations, can be computed without wrapping.
func (g *guard) isExact(m *affineAccess) *ir.Value {
	exact, factors := g.Bool(true), g.Int(0)
	if g.isSpeculable(m.Value) { // all of it lies in one object
		return exact
	}
	for _, loop := range append(slices.Clone(m.inner), g.loop) {
		slope, trips := g.slope(m, loop.Body().Index), g.trips
		if loop != g.loop {
			trips = g.Do(ir.Sub, g.Do(ir.MaxS, g.Get(loop.Start()), g.Get(loop.End())), g.Get(loop.Start()))
		}
		step, known := slope.Int()
		if !known || !strideCannotOverflow(step) {
			factors = g.Do(ir.Or, factors, g.Do(ir.Or, g.DoInt(ir.Add, slope, maxFactor), trips))
		} else if most := maxTravel / max(step, -step, 1); step != 0 && g.ranges.Trips(loop) > most/loop.Aux {
			exact = g.Do(ir.And, exact, g.DoInt(ir.LeU, trips, most))
		}
	}
	return g.Do(ir.And, exact, g.DoInt(ir.LtU, factors, 2*maxFactor))
}

// iterationsDisjoint returns whether each iteration has a row, or a column, of its own in both accesses.
func (g *guard) iterationsDisjoint(x, y *affineAccess) *ir.Value {
	step := g.slope(x, g.body.Index)
	alike, width := g.Do(ir.Eq, step, g.slope(y, g.body.Index)), g.Do(ir.Abs, step)
	if alike.Is(0) {
		return alike
	}
	xs, ys := g.footprint(x), g.footprint(y)
	shift := g.between(xs.ptr, ys.ptr)
	lo, hi := g.Do(ir.MinS, xs.lo, g.Do(ir.Add, shift, ys.lo)), g.Do(ir.MaxS, xs.hi, g.Do(ir.Add, shift, ys.hi))
	rows := g.Do(ir.LeS, g.Do(ir.Sub, hi, lo), width)

	// For columns, everything else must move by whole rows, each at least as wide as a trip.
	apart := g.Do(ir.Add, shift, g.Do(ir.Sub, g.offsetAt(y, nil), g.offsetAt(x, nil)))
	var pitches []*ir.Value
	for _, m := range []*affineAccess{x, y} {
		for _, loop := range m.inner {
			pitches = append(pitches, g.slope(m, loop.Body().Index))
		}
	}
	pitch := g.DoInt(ir.MaxU, g.Do(ir.Abs, append(pitches, apart)[0]), 1)
	lanes := g.DoInt(ir.MinU, g.trips, int64(g.widths[0]))
	columns := g.Do(ir.And, g.Do(ir.LeS, g.Do(ir.Mul, width, lanes), pitch), g.Do(ir.LeS, g.Int(max(x.size, y.size)), width))
	for _, move := range append(pitches, apart)[1:] {
		columns = g.Do(ir.And, columns, g.DoInt(ir.Eq, g.Do(ir.RemU, g.Do(ir.Abs, move), pitch), 0))
	}
	exact := g.Do(ir.And, g.isExact(x), g.isExact(y))
	return g.Do(ir.And, g.Do(ir.And, alike, exact), g.Do(ir.Or, rows, columns))
}
