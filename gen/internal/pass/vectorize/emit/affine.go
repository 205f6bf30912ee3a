package emit

import (
	"maps"
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/vectorize/plan"
)

// offsetAt returns m's offset in the first iteration of every loop, except that counter, if not nil, is one further.
func (g *guard) offsetAt(m *plan.AffineAccess, counter *ir.Value) *ir.Value {
	at := affine.At(g.Copier, g.plan.Body, g.start)
	for v := range maps.Keys(g.first.With) {
		if g.plan.Invariant[v] {
			at.With[v] = g.Get(v)
		}
	}
	for _, loop := range m.Inner {
		at.With[loop.Body().Index] = g.Get(loop.Start())
	}
	if counter != nil {
		at.With[counter] = g.DoInt(ir.Add, at.With[counter], 1)
	}
	return at.Value(m.Args[1])
}

func (g *guard) slope(m *plan.AffineAccess, counter *ir.Value) *ir.Value {
	if counter == g.plan.Body.Index && m.IsAffine() {
		return g.Int(m.Stride)
	}
	return g.Do(ir.Sub, g.offsetAt(m, counter), g.offsetAt(m, nil))
}

// footprint returns what m touches in the first iteration.
func (g *guard) footprint(m *plan.AffineAccess) extent {
	first := g.offsetAt(m, nil)
	x := extent{g.Get(m.Ptr().Root()), first, g.DoInt(ir.Add, first, m.Size)}
	for _, loop := range m.Inner {
		steps := g.DoInt(ir.MaxS, g.DoInt(ir.Sub, g.Do(ir.Sub, g.Get(loop.End()), g.Get(loop.Start())), 1), 0)
		x = g.stretched(x, g.Do(ir.Mul, g.slope(m, loop.Body().Index), steps))
	}
	return x
}

// An affineAccess that a branch, an exit or a check protects may have any slopes and bounds, as in
//
//	for i := range math.MaxInt { if x[i*step] < 0 { break } }
//
// Its extent means something only if no slope times a count of iterations wraps, nor their sum.
const (
	maxFactor = 1 << 28
	maxTravel = 1 << 58
)

// isExact returns whether m's footprint, and its travel in the admitted iterations, can be computed without wrapping.
func (g *guard) isExact(m *plan.AffineAccess) *ir.Value {
	exact, factors := g.Bool(true), g.Int(0)
	if g.plan.IsSpeculable(m.Value) { // all of it lies in one object
		return exact
	}
	for _, loop := range append(slices.Clone(m.Inner), g.plan.Loop) {
		slope, iterations := g.slope(m, loop.Body().Index), g.iterations
		if loop != g.plan.Loop {
			iterations = g.Do(ir.Sub, g.Do(ir.MaxS, g.Get(loop.Start()), g.Get(loop.End())), g.Get(loop.Start()))
		}
		step, known := slope.Int()
		if !known || !plan.StrideCannotOverflow(step) {
			factors = g.Do(ir.Or, factors, g.Do(ir.Or, g.DoInt(ir.Add, slope, maxFactor), iterations))
		} else if most := maxTravel / max(step, -step, 1); step != 0 && g.plan.Ranges.Trips(loop) > most/loop.Aux {
			exact = g.Do(ir.And, exact, g.DoInt(ir.LeU, iterations, most))
		}
	}
	return g.Do(ir.And, exact, g.DoInt(ir.LtU, factors, 2*maxFactor))
}

// iterationsDisjoint returns whether each iteration has a row, or a column, of its own in both accesses.
func (g *guard) iterationsDisjoint(x, y *plan.AffineAccess) *ir.Value {
	step := g.slope(x, g.plan.Body.Index)
	alike, width := g.Do(ir.Eq, step, g.slope(y, g.plan.Body.Index)), g.Do(ir.Abs, step)
	if alike.Is(0) {
		return alike
	}
	xs, ys := g.footprint(x), g.footprint(y)
	shift := g.between(xs.ptr, ys.ptr)
	lo, hi := g.Do(ir.MinS, xs.lo, g.Do(ir.Add, shift, ys.lo)), g.Do(ir.MaxS, xs.hi, g.Do(ir.Add, shift, ys.hi))
	rows := g.Do(ir.LeS, g.Do(ir.Sub, hi, lo), width)

	// For columns, everything else must move by whole rows, each at least as wide as a vector iteration.
	apart := g.Do(ir.Add, shift, g.Do(ir.Sub, g.offsetAt(y, nil), g.offsetAt(x, nil)))
	var pitches []*ir.Value
	for _, m := range []*plan.AffineAccess{x, y} {
		for _, loop := range m.Inner {
			pitches = append(pitches, g.slope(m, loop.Body().Index))
		}
	}
	pitch := g.DoInt(ir.MaxU, g.Do(ir.Abs, append(pitches, apart)[0]), 1)
	lanes := g.DoInt(ir.MinU, g.iterations, int64(g.plan.Widths[0]))
	columns := g.Do(ir.And, g.Do(ir.LeS, g.Do(ir.Mul, width, lanes), pitch), g.Do(ir.LeS, g.Int(max(x.Size, y.Size)), width))
	for _, move := range append(pitches, apart)[1:] {
		columns = g.Do(ir.And, columns, g.DoInt(ir.Eq, g.Do(ir.RemU, g.Do(ir.Abs, move), pitch), 0))
	}
	exact := g.Do(ir.And, g.isExact(x), g.isExact(y))
	return g.Do(ir.And, g.Do(ir.And, alike, exact), g.Do(ir.Or, rows, columns))
}
