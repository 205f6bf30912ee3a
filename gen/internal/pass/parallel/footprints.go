package parallel

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/internal/loopframe"
)

// footprint is the plan for the Touches of an access: one for each value of the listed counters.
type footprint struct {
	scope
	access, ptr *ir.Value
	use         loopframe.Use

	base, size affine.Polynomial
	steps      []affine.Polynomial // for each loop of the range
	inner      []dimension
	shifts     bool        // the bounds of one of those follow the outermost counter
	bounds     bool        // one of those is an interval
	narrow     []*ir.Value // the values that widen has multiplied out
}

// dimension adds step times a number from first to first+count-1 to an address.
type dimension struct {
	step   affine.Polynomial
	extent func() (first, count *ir.Value)
	loop   *ir.Value // whose iterations it counts, or nil
}

// footprintsOf returns one for each slice that an access may be made through, or refuses the loop.
func (r *rewriter) footprintsOf(access, ptr *ir.Value, use loopframe.Use) (all []*footprint) {
	root := ptr.Root()
	switch {
	case root.Op == ir.Data || root.Op == ir.Const || root.Op == ir.Alloca && (!access.Op.Writes() || !r.isVisible(root)):
		return nil
	case ir.Choices(root) != nil && !r.isWhole(objectOf(ptr)):
		for _, choice := range ir.Choices(root) {
			all = append(all, r.footprintsOf(access, choice, use)...)
		}
		return all
	case root.Op == ir.Alloca || r.sourceOf(root) == unknown:
		r.refuse(access, "this reaches memory that is not known before the parallel loop runs, so it cannot be tested for independence: "+
			"pick the slice by the loop's counters, or by numbers that are loaded with them")
	}
	listed := r.sourceOfObject(access, ptr)
	// The iterations need only be told apart where a store is near.
	if use == loopframe.Write || use == loopframe.Read && r.sharesRootWithStore(access) {
		if f := r.separated(access, ptr, use, listed|r.levelsListedFor(root)); f != nil {
			return []*footprint{f}
		}
		if use == loopframe.Write && !r.isUnusual(access) {
			r.refuse(access, "the iterations of a parallel loop may store to the same element of "+ir.Subject+", and that cannot be tested before they run: "+
				"give each a part of it, by an index or a subslice that follows from the counter")
		}
	}
	f := &footprint{scope: scope{evaluator: r.known, listed: listed, guards: access.Guards}, access: access, ptr: ptr, use: use}
	f.formAccess(true)
	return []*footprint{f}
}

// sourceOfObject returns what must be listed to know the slice that an access stays in. One that a loop advances
// is another in each iteration, so it is left out if the offset says all.
func (n *nest) sourceOfObject(access, ptr *ir.Value) source {
	root, object := n.sourceOf(ptr.Root()), n.sourceOf(objectOf(ptr))
	isLoose := func(v *ir.Value) bool { return v != v.Region.Index && !n.sourceOf(v).within(root) }
	if object == unknown || !n.isMeasured(objectOf(ptr)) && !expand(access.Args[1]).Has(isLoose) {
		return root
	}
	return object
}

// levelsListedFor returns the loops of the range that some store through root lists. Touches can only be compared if they list the same.
func (r *rewriter) levelsListedFor(root *ir.Value) (levels source) {
	if known, ok := r.listedLevels[root]; ok {
		return known
	}
	for _, store := range r.accesses {
		if ptr := store.Args[0]; store.Op.Writes() && r.tableOf(store) == nil && !r.isCopy(store) && !r.isUnusual(store) && r.same(ptr.Root(), root) {
			if f := r.separated(store, ptr, loopframe.Write, r.sourceOfObject(store, ptr)); f != nil {
				levels |= f.listed & f.barred
			}
		}
	}
	r.listedLevels[root] = levels
	return levels
}

func (r *rewriter) sharesRootWithStore(access *ir.Value) bool {
	return slices.ContainsFunc(r.accesses, func(other *ir.Value) bool {
		return other.Op.Writes() && r.tableOf(other) == nil && r.same(other.Args[0].Root(), access.Args[0].Root())
	})
}

// separated returns the cheapest footprint that follows the iterations of the range, or nil. It lists more and more counters,
// and for each tries the access's own offset, and then the subslices that it is made through.
func (r *rewriter) separated(access, ptr *ir.Value, use loopframe.Use, listed source) *footprint {
	var barred source
	choices := []source{listed}
	for _, level := range r.levels {
		barred |= r.bitOf(level)
		choices = append(choices, listed|barred)
	}
	all := listed | barred
	for _, m := range expand(access.Args[1]) {
		for _, factor := range m.Factors {
			if s := r.sourceOf(factor); s != unknown && factor != factor.Region.Index {
				all |= s
			}
		}
	}
	for _, listed := range append(choices, all) {
		f := &footprint{scope: scope{r.known, listed, barred, access.Guards}, access: access, ptr: ptr, use: use}
		formed := f.formAccess(false) && (use == loopframe.Read || f.moves())
		// An interval takes no heed of how its value goes with another dimension's, so a subslice is likely to be narrower.
		if formed && (!f.bounds || len(f.inner) == 1) {
			return f
		}
		for span := ptr; span.Op == ir.Span; span = span.Args[0] {
			whole, lo := *f, expand(span.Args[1])
			if whole.form(lo, expand(span.Args[2]).Minus(lo), false) && whole.moves() {
				return &whole
			}
		}
		if formed {
			return f
		}
	}
	return nil
}

// moves reports whether the outermost loop's counter has a say in where f lies.
func (f *footprint) moves() bool {
	own := f.bitOf(f.loop)
	follows := func(v *ir.Value) bool { return f.sourceOf(v)&own != 0 }
	return len(f.steps[0]) > 0 || f.ranges.Trips(f.loop) <= 1 || f.listed&own != 0 && (follows(f.ptr.Root()) || f.base.Has(follows) || f.shifts)
}

func (f *footprint) formAccess(loosely bool) bool {
	offset, size := expand(f.access.Args[1]), affine.Constant(int64(f.access.Accessed().Size()))
	if f.access.Op != ir.Gather && f.access.Op != ir.Scatter {
		return f.form(offset, size, loosely)
	}
	if loosely {
		f.form(offset, affine.Constant(int64(f.access.Accessed().Kind.Size())), true)
		f.addUnbounded(f.access.Aux)
	}
	return loosely
}

// form writes offset as a base and dimensions. A term with no bound fails that, unless it is to be done loosely.
func (f *footprint) form(offset, size affine.Polynomial, loosely bool) bool {
	*f = footprint{scope: f.scope, access: f.access, ptr: f.ptr, use: f.use, size: size, steps: make([]affine.Polynomial, len(f.levels))}
	if !loosely {
		offset, f.narrow = f.widen(offset)
	}
	for _, loop := range slices.Backward(f.loops) {
		step, rest := offset.Around(loop.Body().Index)
		trips, isCounted := f.tripsOf(loop)
		if len(step) == 0 || f.bitOf(loop).within(f.listed) || !f.isListed(step) {
			continue
		}
		if !isCounted {
			offset = f.simplest(offset, loop)
			continue
		}
		offset = rest.Plus(step.Times(expand(loop.Start())))
		if level := slices.Index(f.levels, loop); level >= 0 {
			f.steps[level] = step
		} else {
			f.addCounter(loop, step, trips)
		}
	}
	f.base = nil
	for _, m := range offset {
		varying := slices.DeleteFunc(slices.Clone(m.Factors), func(v *ir.Value) bool { return f.sourceOf(v).within(f.listed) })
		switch {
		case len(varying) == 0:
			f.base = f.base.Plus(affine.Polynomial{m})
		case len(varying) == 1 && f.addBounded(m, varying[0]):
		case loosely:
			f.addUnbounded(m.Scale)
		default:
			return false
		}
	}
	if room := loopframe.MaxDims - len(f.levels); len(f.inner) > room && loosely {
		f.inner = f.inner[:room-1]
		f.addUnbounded(1)
	}
	return f.isListed(size) && len(f.levels)+len(f.inner) <= loopframe.MaxDims
}

// simplest returns offset, or what it is if loop runs backward, which reaches the same places.
// In a triangle one of the two may be free of the counter that the loop's end follows.
func (f *footprint) simplest(offset affine.Polynomial, loop *ir.Value) affine.Polynomial {
	step, rest := offset.Around(loop.Body().Index)
	backward := rest.Plus(step.Times(expand(loop.Start()).Plus(expand(loop.End())).Shifted(-1).Minus(affine.Atom(loop.Body().Index))))
	varying := func(p affine.Polynomial) int {
		return len(slices.DeleteFunc(slices.Clone(p), func(m affine.Monomial) bool { return f.isListed(affine.Polynomial{m}) }))
	}
	if loop.Aux == 1 && varying(backward) < varying(offset) {
		return backward
	}
	return offset
}

// addCounter adds the distance of a counter from its start, which is below trips, modulo 2^64.
func (f *footprint) addCounter(loop *ir.Value, step, trips affine.Polynomial) {
	f.inner = append(f.inner, dimension{step.Times(affine.Constant(loop.Aux)), func() (first, count *ir.Value) {
		distance := f.polynomial(trips)
		count = f.DoInt(ir.Add, f.DoInt(ir.DivU, f.DoInt(ir.Sub, distance, 1), loop.Aux), 1)
		// A distance that is far below 0 may be one that has wrapped.
		isEmpty := f.DoInt(ir.LeU, f.Do(ir.Neg, distance), ir.MaxLength)
		return f.Int(0), f.Do(ir.Select, isEmpty, f.Int(0), f.DoInt(ir.MinU, count, loopframe.Unbounded))
	}, loop})
}

func (f *footprint) addBounded(m affine.Monomial, factor *ir.Value) bool {
	b := f.boundOf(factor, maxLevels)
	if b == nil {
		return false
	}
	f.bounds = true
	f.shifts = f.shifts || f.sourceOf(factor) != unknown && f.sourceOf(factor)&f.bitOf(f.loop) != 0
	step, _ := affine.Polynomial{m}.Around(factor)
	f.inner = append(f.inner, dimension{step, func() (first, count *ir.Value) {
		x := b()
		return x.lo, f.count(x)
	}, nil})
	return true
}

func (f *footprint) addUnbounded(scale int64) {
	f.inner = append(f.inner, dimension{affine.Constant(scale), func() (first, count *ir.Value) { return f.Int(0), f.Int(loopframe.Unbounded) }, nil})
}

// words adds the code for the fields of a Touch.
func (f *footprint) words() []*ir.Value {
	root, base := f.address(f.ptr.Root()), f.polynomial(f.base)
	var axes []*axis
	for level, loop := range f.levels {
		if f.bitOf(loop).within(f.listed) {
			axes = append(axes, &axis{f.Do(ir.Sub, f.value(loop.Body().Index), f.value(loop.Start())), f.Int(1), f.Int(0), nil, nil})
			continue
		}
		count := f.iterations(loop)
		step := f.Do(ir.Select, f.DoInt(ir.Eq, count, 1), f.Int(0), f.polynomial(f.steps[level]))
		axes = append(axes, &axis{step, count, f.Int(0), loop, f.steps[level]})
	}
	for _, d := range f.inner {
		step := f.polynomial(d.step)
		first, count := d.extent()
		base, axes = f.Do(ir.Add, base, f.Do(ir.Mul, step, first)), append(axes, &axis{step, count, f.Int(0), d.loop, d.step})
	}
	f.trimTiles(axes)
	size := f.polynomial(f.size)
	for _, index := range f.narrow {
		size = f.Do(ir.Select, f.fits(index), size, f.Int(loopframe.Unbounded))
	}
	lo, hi := f.clip()
	at := func(offset *ir.Value) *ir.Value { return f.Do(ir.Add, root, offset) }
	words := []*ir.Value{f.Int(int64(f.use)), at(lo), at(hi), at(base), size, f.Int(int64(len(axes)))}
	for _, a := range axes {
		words = append(words, a.step, a.count, a.shortfall)
	}
	return words
}

// clip returns offsets that the access stays in. For a table they rest on no number in memory, which a data race could change.
func (f *footprint) clip() (lo, hi *ir.Value) {
	span := f.ptr
	for span.Op == ir.Span && (!f.sourceOf(span).within(f.listed) || f.use >= loopframe.Update && span != objectOf(span)) {
		span = span.Args[0]
	}
	lo, hi = f.extentOf(span)
	if r := f.ranges.Of(f.access.Args[1]); f.use >= loopframe.Update {
		lo, hi = f.DoInt(ir.MaxS, lo, r.Lo), f.DoInt(ir.MinS, hi, min(r.Hi, ir.MaxLength)+int64(f.access.Accessed().Size()))
	}
	return lo, hi
}

// iterations returns how many a loop makes whose bounds are known, or Unbounded.
func (e *evaluator) iterations(loop *ir.Value) *ir.Value {
	return countBetween(e.Builder, e.value(loop.Start()), e.value(loop.End()), loop.Aux)
}

func countBetween(b *ir.Builder, start, end *ir.Value, step int64) *ir.Value {
	count := b.DoInt(ir.Add, b.DoInt(ir.DivU, b.DoInt(ir.Sub, b.Do(ir.Sub, end, start), 1), step), 1)
	return b.Do(ir.Select, b.Do(ir.LtS, start, end), b.DoInt(ir.MinU, count, loopframe.Unbounded), b.Int(0))
}
