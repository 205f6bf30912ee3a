package vectorize

import (
	"cmp"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/shapes"
)

// window is an open interval in which the distance between two addresses must not lie.
type window struct {
	from, to *ir.Value // old roots
	terms    shapes.Linear
	lo, hi   int64
}

// overlaps returns whether any of the plan's tests fails.
func (g *guard) overlaps() *ir.Value {
	failed := g.Bool(false)
	var windows []window
	for _, t := range g.tests {
		if t.lags == nil {
			failed = g.Do(ir.Or, failed, g.Do(ir.Not, g.independent(t.a, t.b)))
		}
		for _, l := range t.lags {
			windows = append(windows, windowOf(t.a, t.b, l, g.widths[0]))
		}
	}
	for _, w := range merged(windows) {
		distance := g.Do(ir.Add, g.between(g.Get(w.from), g.Get(w.to)), w.terms.Build(g.Builder, ir.I64.Scalar(), g.first.Value))
		failed = g.Do(ir.Or, failed, g.DoInt(ir.LtU, g.DoInt(ir.Sub, distance, w.lo+1), w.hi-w.lo-1))
	}
	return failed
}

func windowOf(a, b *access, l lags, lanes int) window {
	first, last := l.bounds(lanes)
	lo, hi := min(a.stride*first, a.stride*last)-b.size, max(a.stride*first, a.stride*last)+a.size
	if a.ptr().Root().ID > b.ptr().Root().ID {
		a, b, lo, hi = b, a, -hi, -lo
	}
	distance := b.Offset.Minus(a.Offset)
	return window{a.ptr().Root(), b.ptr().Root(), shapes.Linear{Terms: distance.Terms}, lo - distance.Const, hi - distance.Const}
}

// merged joins the windows on one distance that overlap.
func merged(windows []window) []window {
	slices.SortStableFunc(windows, func(x, y window) int { return cmp.Compare(x.lo, y.lo) })
	var joined []window
	for _, w := range windows {
		i := slices.IndexFunc(joined, func(old window) bool {
			return old.from == w.from && old.to == w.to && slices.Equal(old.terms.Terms, w.terms.Terms) && w.lo < old.hi
		})
		if i < 0 {
			joined = append(joined, w)
		} else {
			joined[i].hi = max(joined[i].hi, w.hi)
		}
	}
	return joined
}

// between returns the bytes from one new pointer to another.
func (p *plan) between(from, to *ir.Value) *ir.Value {
	if from.Root() == to.Root() {
		return p.Int(0)
	}
	return p.Op(ir.PtrDiff, ir.I64.Scalar(), to.Root(), from.Root())
}

// extent is the offsets lo to hi of a new pointer.
type extent struct{ ptr, lo, hi *ir.Value }

func (p *plan) disjoint(x, y extent) *ir.Value {
	shift := p.between(x.ptr, y.ptr)
	return p.Do(ir.Or, p.Do(ir.LeS, x.hi, p.Do(ir.Add, shift, y.lo)), p.Do(ir.LeS, p.Do(ir.Add, shift, y.hi), x.lo))
}

// spanOf returns the narrowest invariant Span that an access stays in, or nil.
func (p *plan) spanOf(a *access) *ir.Value {
	for ptr := a.ptr(); ptr.Op == ir.Span; ptr = ptr.Args[0] {
		if p.isInvariant(ptr) {
			return ptr
		}
	}
	return nil
}

func (p *plan) hasExtent(a *access) bool { return p.motionOf(a) != nil || p.spanOf(a) != nil }

// extentOf returns all that an access may touch in the iterations that the guard admits.
func (g *guard) extentOf(a *access) extent {
	if m := g.motionOf(a); m != nil {
		x := g.footprint(m)
		return g.stretched(x, g.Do(ir.Mul, g.slope(m, g.body.Index), g.DoInt(ir.Sub, g.trips, 1)))
	}
	span := g.Get(g.spanOf(a))
	return extent{span, span.Args[1], span.Args[2]}
}

func (g *guard) stretched(x extent, by *ir.Value) extent {
	return extent{x.ptr, g.Do(ir.Add, x.lo, g.DoInt(ir.MinS, by, 0)), g.Do(ir.Add, x.hi, g.DoInt(ir.MaxS, by, 0))}
}

// independent returns whether two accesses that do not move in step are sure not to meet across lanes.
func (g *guard) independent(a, b *access) *ir.Value {
	safe := g.Bool(false)
	if a != b && g.hasExtent(a) && g.hasExtent(b) {
		safe = g.disjoint(g.extentOf(a), g.extentOf(b))
	}
	if c := g.trailingCursor(a, b); c != nil {
		return g.Do(ir.Or, safe, c.startsBehind(g, a, b))
	}
	if x, y := g.motionOf(a), g.motionOf(b); x != nil && y != nil && x.across && y.across && !g.swapped(a, b) {
		safe = g.Do(ir.Or, safe, g.keepToThemselves(x, y))
	}
	return safe
}

func (e *emitter) testSpanLate(a *access) {
	if e.dry != nil && len(e.lateTests[a]) > 0 {
		span := e.Get(a.ptr())
		e.testLate(a, extent{span, span.Args[1], span.Args[2]})
	}
}

// testLate gives the trip up if a load from a slice that the loop itself picks may meet a store.
func (e *emitter) testLate(load *access, at extent) {
	for _, store := range e.lateTests[load] {
		e.note(e.loop, OverlapTest)
		e.failIf(e.Do(ir.Not, e.disjoint(at, e.guard.extentOf(store))))
	}
}
