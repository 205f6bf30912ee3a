package emit

import (
	"cmp"
	"maps"
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/vectorize/plan"
)

// unsafeDistances is an open interval in which the distance between two addresses must not lie.
// It is that of a full vector iteration; fewer iterations narrow it, so that short slices may lie side by side.
type unsafeDistances struct {
	from, to *ir.Value // old roots
	terms    affine.Linear
	lo, hi   int64
	lanes    int
	// With n fewer lanes, the interval is (lo + n*loStep, hi - n*hiStep).
	loStep, hiStep int64
}

// overlaps returns whether any of the plan's tests fails.
func (g *guard) overlaps() *ir.Value {
	failed := g.Bool(false)
	var windows []unsafeDistances
	for _, t := range g.plan.Tests {
		if t.Ranges == nil {
			independent := g.independent(t.A, t.B)
			failed, g.proven = g.Do(ir.Or, failed, g.Do(ir.Not, independent)), append(g.proven, independent)
		}
		for _, l := range t.Ranges {
			windows = append(windows, unsafeDistancesOf(t.A, t.B, l, g.plan.Widths[0]))
		}
	}
	return g.Do(ir.Or, failed, g.inAnyOf(windows))
}

func (g *guard) inAnyOf(windows []unsafeDistances) *ir.Value {
	failed := g.Bool(false)
	for _, w := range merged(windows) {
		from, to := g.Get(w.from), g.Get(w.to)
		offset := w.terms.Build(g.Builder, ir.I64.Scalar(), g.first.Value)
		// How far the distance is inside the interval, counted from the end that does not move, if one does not.
		var inside *ir.Value
		if w.hiStep == 0 {
			inside = g.DoInt(ir.Add, g.Do(ir.Sub, g.between(to, from), offset), w.hi-1)
		} else {
			inside = g.Do(ir.Add, g.Do(ir.Add, g.between(from, to), offset), g.narrowed(w, -w.lo-1, w.loStep))
		}
		failed = g.Do(ir.Or, failed, g.Do(ir.LtU, inside, g.narrowed(w, w.hi-w.lo-1, w.loStep+w.hiStep)))
	}
	return failed
}

// narrowed returns full, less step for each of an interval's lanes that has no iteration.
func (g *guard) narrowed(w unsafeDistances, full, step int64) *ir.Value {
	if w.lanes <= g.plan.MinIterations() {
		return g.Int(full)
	}
	used := g.DoInt(ir.MinU, g.iterations, int64(w.lanes))
	return g.DoInt(ir.Add, g.DoInt(ir.Mul, used, step), full-int64(w.lanes)*step)
}

func unsafeDistancesOf(a, b *plan.Access, l plan.DistanceRange, lanes int) unsafeDistances {
	flipped := a.Ptr().Root().ID > b.Ptr().Root().ID
	ends := func(lanes int) (lo, hi int64) {
		first, last := l.Bounds(lanes)
		lo, hi = min(a.Stride*first, a.Stride*last)-b.Size, max(a.Stride*first, a.Stride*last)+a.Size
		if flipped {
			return -hi, -lo
		}
		return lo, hi
	}
	lo, hi := ends(lanes)
	widerLo, widerHi := ends(lanes + 1)
	if flipped {
		a, b = b, a
	}
	distance := b.Offset.Minus(a.Offset)
	return unsafeDistances{
		from: a.Ptr().Root(), to: b.Ptr().Root(), terms: affine.Linear{Terms: distance.Terms},
		lo: lo - distance.Const, hi: hi - distance.Const, lanes: lanes, loStep: lo - widerLo, hiStep: widerHi - hi,
	}
}

// merged joins the intervals on one distance that overlap.
func merged(windows []unsafeDistances) []unsafeDistances {
	slices.SortStableFunc(windows, func(x, y unsafeDistances) int { return cmp.Compare(x.lo, y.lo) })
	var joined []unsafeDistances
	for _, w := range windows {
		i := slices.IndexFunc(joined, func(old unsafeDistances) bool {
			return old.from == w.from && old.to == w.to && slices.Equal(old.terms.Terms, w.terms.Terms) &&
				old.loStep == w.loStep && old.hiStep == w.hiStep && w.lo < old.hi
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
func (b *loopBuilder) between(from, to *ir.Value) *ir.Value {
	if from.Root() == to.Root() {
		return b.Int(0)
	}
	return b.Op(ir.PtrDiff, ir.I64.Scalar(), to.Root(), from.Root())
}

// extent is the offsets lo to hi of a new pointer.
type extent struct{ ptr, lo, hi *ir.Value }

func (b *loopBuilder) disjoint(x, y extent) *ir.Value {
	shift := b.between(y.ptr, x.ptr)
	if !shift.Is(0) {
		// The shifts at which they meet are a run, so one comparison tells.
		tidy := func(v *ir.Value) *ir.Value { return affine.Decompose(v).Build(b.Builder, v.Type, affine.Itself) }
		last := b.DoInt(ir.Sub, b.Do(ir.Sub, x.hi, y.lo), 1)
		return b.Do(ir.LeU, tidy(b.Do(ir.Sub, last, b.Do(ir.Sub, x.lo, y.hi))), tidy(b.Do(ir.Add, last, shift)))
	}
	return b.Do(ir.Or, b.Do(ir.LeS, x.hi, y.lo), b.Do(ir.LeS, y.hi, x.lo))
}

// extentOf returns all that an access, which stays in span unless that is nil, may touch in the iterations that the guard admits.
func (g *guard) extentOf(a *plan.Access, span *ir.Value) extent {
	whole := extent{g.Get(a.Ptr().Root()), g.Int(-ir.MaxLength), g.Int(ir.MaxLength)}
	if span != nil {
		whole.lo, whole.hi = g.Get(span.Args[1]), g.Get(span.Args[2])
	}
	m := g.plan.AffineAccessOf(a)
	if m == nil {
		return whole
	}
	x, exact := g.sweep(m), g.isExact(m)
	return extent{x.ptr, g.Do(ir.Select, exact, x.lo, whole.lo), g.Do(ir.Select, exact, x.hi, whole.hi)}
}

// sweep returns m's footprint, stretched over the admitted iterations.
func (g *guard) sweep(m *plan.AffineAccess) extent {
	x, slope := g.footprint(m), g.slope(m, g.plan.Body.Index)
	travel := g.Do(ir.Mul, slope, g.DoInt(ir.Sub, g.iterations, 1))
	switch step, known := slope.Int(); {
	case !known:
		return g.stretched(x, travel)
	case step > 0:
		x.hi = g.Do(ir.Add, x.hi, travel)
	default:
		x.lo = g.Do(ir.Add, x.lo, travel)
	}
	return x
}

// apart returns whether two accesses touch no byte in common. Between different slices each stands for
// its neighbours too, so that their tests are one.
func (g *guard) apart(a, b *plan.Access) *ir.Value {
	if a == b || !g.plan.HasExtent(a) || !g.plan.HasExtent(b) {
		return g.Bool(false)
	}
	aSpan, bSpan := g.plan.SpanOf(a), g.plan.SpanOf(b)
	if a.Ptr().Root() != b.Ptr().Root() {
		a, aSpan = g.plan.WithNeighbours(a)
		b, bSpan = g.plan.WithNeighbours(b)
	}
	if a.ID > b.ID {
		a, aSpan, b, bSpan = b, bSpan, a, aSpan
	}
	return g.disjoint(g.extentOf(a, aSpan), g.extentOf(b, bSpan))
}

// mayRepeat reports whether canRepeat can hold.
func (g *guard) mayRepeat() bool {
	if !g.plan.MayStepBack() || g.plan.NeedsScalarEpilogue || g.plan.Alignment > 0 {
		return false
	}
	// The region is thrown away, so that the real test stays in its cold branch.
	return !g.Build(ir.Cold, func() []*ir.Value { return []*ir.Value{g.canRepeat(plan.MinLanes)} }).Out[0].Is(0)
}

// canRepeat returns whether running fewer than so many iterations a second time changes nothing.
func (g *guard) canRepeat(lanes int) *ir.Value {
	// It is built inside a branch, so what it computes of the first iteration serves nothing after it.
	outer := g.first.With
	g.first.With = maps.Clone(outer)
	defer func() { g.first.With = outer }()
	var windows []unsafeDistances
	ok := g.Bool(true)
	for _, load := range g.plan.Accesses {
		for _, store := range g.plan.Accesses {
			_, known := load.Distance(store.Access)
			switch {
			case store.Op == ir.Atomic || store.Butterfly != nil:
				return g.Bool(false)
			case !load.Op.Reads() || !store.Op.Writes() || !g.plan.MayConflict(load, store):
			case known:
				return g.Bool(false)
			case g.plan.SameStride(load, store):
				windows = append(windows, unsafeDistancesOf(load, store, plan.AnyDistance, lanes))
			default:
				if apart := g.apart(load, store); !slices.Contains(g.proven, apart) {
					ok = g.Do(ir.And, ok, apart)
				}
			}
		}
	}
	return g.Do(ir.AndNot, ok, g.inAnyOf(windows))
}

func (g *guard) stretched(x extent, by *ir.Value) extent {
	return extent{x.ptr, g.Do(ir.Add, x.lo, g.DoInt(ir.MinS, by, 0)), g.Do(ir.Add, x.hi, g.DoInt(ir.MaxS, by, 0))}
}

// independent returns whether two accesses that do not move in step are sure not to meet across lanes.
func (g *guard) independent(a, b *plan.Access) *ir.Value {
	safe := g.apart(a, b)
	if c := g.plan.TrailingCompressIndex(a, b); c != nil {
		return g.Do(ir.Or, safe, g.compressIndex(c).startsBehind(g, a, b))
	}
	if x, y := g.plan.AffineAccessOf(a), g.plan.AffineAccessOf(b); x != nil && y != nil && x.Across && y.Across && !g.plan.Reordered(a, b) {
		safe = g.Do(ir.Or, safe, g.iterationsDisjoint(x, y))
	}
	return safe
}

func (e *emitter) testSpanLate(a *plan.Access) {
	if e.speculation != nil && len(e.plan.LateTests[a]) > 0 {
		span := e.Get(a.Ptr())
		e.testLate(a, extent{span, span.Args[1], span.Args[2]})
	}
}

// testLate gives the vector iteration up if a load from a slice that the loop itself picks may meet a store.
func (e *emitter) testLate(load *plan.Access, at extent) {
	for _, store := range e.plan.LateTests[load] {
		e.failIf(e.Do(ir.Not, e.disjoint(at, e.guard.extentOf(store, e.plan.SpanOf(store)))))
	}
}
