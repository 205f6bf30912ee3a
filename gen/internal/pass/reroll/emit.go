package reroll

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/analysis/alias"
	"github.com/lanes/lanes/gen/internal/ir"
)

// emit adds the loop of the template, and the source's loop for what that may leave.
func (t *template) emit(c *ir.Copier) {
	start, end, copies := c.Get(t.loop.Start()), c.Get(t.loop.End()), int64(t.copies)
	all := c.Do(ir.Sub, c.Do(ir.MaxS, start, end), start)
	trips := t.safeTrips(affine.At(c, t.body, start), all)
	// Each iteration touches other memory, so the product does not wrap.
	loop := c.For(c.Int(0), c.DoInt(ir.Mul, trips, copies), 1, c.GetAll(t.loop.Carried()), func(j *ir.Value, carried []*ir.Value) []*ir.Value {
		return t.iteration(c, j, carried)
	})
	loop.InheritMark(t.loop)
	loop.Transforms |= ir.Rerolled

	if len(t.loop.Exits()) > 0 {
		trips = c.DoInt(ir.DivU, loop.Final, copies)
	}
	resume, unfinished := c.Do(ir.Add, start, trips), c.Do(ir.Ne, trips, all)
	c.SetAll(t.loop.Defs(), c.Rarely(unfinished, func() []*ir.Value {
		rest := c.CopyFor(t.loop, resume, end, loop.Results)
		rest.Mode, rest.Auto = ir.Plain, false
		return rest.Defs()
	}, func() []*ir.Value { return append(slices.Clone(loop.Results), resume) }))
}

// safeTrips returns how many of the source's iterations, from first on, the template may make.
func (t *template) safeTrips(first affine.Substitute, trips *ir.Value) *ir.Value {
	for _, check := range t.linearChecks {
		if !slices.ContainsFunc(t.linearChecks, func(other *ir.Value) bool { return t.failsSooner(other, check) }) {
			trips = first.Do(ir.MinU, trips, first.TripsWhile(check.Args[0]))
		}
	}
	for _, w := range t.windows() {
		distance := first.Op(ir.PtrDiff, trips.Type, first.Get(w.store), first.Get(w.load))
		distance = first.Do(ir.Add, distance, affine.Linear{Terms: w.terms, Const: -w.lo}.Build(first.Builder, trips.Type, first.Get))
		trips = first.Do(ir.Select, first.DoInt(ir.LeU, distance, w.hi-w.lo), first.Int(0), trips)
	}
	return trips
}

// failsSooner reports whether the iterations that pass check a are sure to pass b: both compare with one bound, and
// b's index rises from a constant that is not negative, a little behind a's.
func (t *template) failsSooner(a, b *ir.Value) bool {
	x, y := a.Args[0], b.Args[0]
	if x.Op != y.Op || x.Op != ir.LtU && x.Op != ir.LeU || x.Args[1] != y.Args[1] || !t.loop.Start().Is(0) {
		return false
	}
	behind := affine.Decompose(y.Args[0])
	ahead, known := affine.Decompose(x.Args[0]).Distance(behind)
	rises := len(behind.Terms) == 1 && behind.Terms[0].Value == t.body.Index && behind.Terms[0].Scale > 0
	return known && ahead > 0 && rises && behind.Const >= 0
}

// window is the values, lo to hi, of store - load + terms at which a store meets a load that has moved past it.
type window struct {
	store, load *ir.Value // roots
	terms       []affine.Term
	lo, hi      int64
}

func (t *template) windows() (all []window) {
	for _, p := range t.pairs {
		if p.first.Op != ir.Load || !t.body.Contains(p.first) {
			continue
		}
		for _, store := range t.storesPassed(p) {
			// They meet if -size of the store < its address - the load's < size of the load.
			d := alias.AccessOf(store).Offset.Minus(alias.AccessOf(p.other).Offset)
			w := window{store.Args[0].Root(), p.other.Args[0].Root(), d.Terms,
				1 - int64(store.Accessed().Size()) - d.Const, int64(p.other.Type.Size()) - 1 - d.Const}
			i := slices.IndexFunc(all, func(old window) bool {
				return old.store == w.store && old.load == w.load && slices.Equal(old.terms, w.terms)
			})
			if i < 0 {
				all = append(all, w)
			} else {
				all[i].lo, all[i].hi = min(all[i].lo, w.lo), max(all[i].hi, w.hi)
			}
		}
	}
	return all
}

// iteration adds the template for copy j%copies of the source's iteration j/copies, and returns the next carried values.
func (t *template) iteration(c *ir.Copier, j *ir.Value, carried []*ir.Value) []*ir.Value {
	needed := map[*ir.Value]bool{}
	for _, p := range t.pairs {
		needed[p.first] = true
	}
	outer, entered, first := c.Visit, c.Here(), affine.At(c, t.body, c.Get(t.loop.Start()))
	c.Visit = func(old *ir.Value) {
		slope, linear := affine.Slope(old, t.body)
		switch {
		case t.isLinearCheck(old):
			c.Hand(old, entered)
		case !needed[old]:
		case linear:
			origin := affine.Decompose(old).Build(c.Builder, old.Type, first.Value)
			c.Set(old, c.Do(ir.Add, c.DoInt(ir.Mul, j, slope/int64(t.copies)), origin))
		case old.Op == ir.Span:
			c.Set(old, c.Get(t.outerSpan(old)))
		case old.Op == ir.Exit:
			c.HandTo(old, c.Exit(c.Get(old.Cond()), carried...))
		case old.Op == ir.Check:
			c.HandTo(old, t.check(c, old, j))
		default:
			c.Copy(old)
		}
	}
	c.Hand(t.body.Entry, entered)
	c.VisitAll(t.body.Ops)
	c.Visit = outer

	next := slices.Clone(carried)
	for i, f := range t.folds {
		for _, term := range t.terms[i] {
			op := f.op
			if term.subtracted {
				op = inverseOf(op)
			}
			next[f.slots[0]] = c.Do(op, next[f.slots[0]], c.Get(term.value))
		}
	}
	return next
}

// check adds a check that panics on the line of the copy that fails.
func (t *template) check(c *ir.Copier, old, j *ir.Value) *ir.Value {
	sites := make([]uint64, t.copies)
	for i := range sites {
		sites[i] = uint64(t.effects[i*t.length()+t.epoch[old]].Aux)
	}
	if slices.Max(sites) == slices.Min(sites) {
		return c.Like(old, old.Type, c.GetAll(old.Args)...)
	}
	return c.Like(&ir.Value{Op: ir.Check, Aux: old.Aux, Table: sites}, old.Type, append(c.GetAll(old.Args), j)...)
}
