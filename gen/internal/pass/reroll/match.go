package reroll

import (
	"cmp"
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/analysis/alias"
	"github.com/lanes/lanes/gen/internal/ir"
)

// template is the first of the copies that make up a body.
type template struct {
	*unrolled
	copies int
	terms  [][]term // of each fold
	// pairs holds what has been matched. Its first values are the template.
	pairs   []pair
	verdict map[pair]bool
}

// pair says that an operation of the template, when run for a copy, does what other does.
type pair struct {
	first, other *ir.Value
	copy         int
}

// match returns the template if the body is so many copies of one, and otherwise nil.
func (u *unrolled) match(copies int) *template {
	t := &template{unrolled: u, copies: copies, verdict: map[pair]bool{}}
	if len(u.effects)%copies != 0 {
		return nil
	}
	for i := t.length(); i < len(u.effects); i++ {
		if !t.same(pair{u.effects[i%t.length()], u.effects[i], i / t.length()}) {
			return nil
		}
	}
	for _, f := range u.folds {
		terms, ok := t.matchTerms(f.terms)
		if !ok {
			return nil
		}
		t.terms = append(t.terms, terms)
	}
	return t
}

// length returns the effects in one copy.
func (t *template) length() int { return len(t.effects) / t.copies }

// matchTerms returns the template's share of a fold's terms.
func (t *template) matchTerms(all []term) (own []term, ok bool) {
	left := slices.Clone(all)
	slices.SortStableFunc(left, func(x, y term) int { return cmp.Compare(x.value.ID, y.value.ID) })
	for len(left) > 0 {
		first := left[0]
		own, left = append(own, first), left[1:]
		for c := 1; c < t.copies; c++ {
			i := slices.IndexFunc(left, func(other term) bool {
				return other.subtracted == first.subtracted && t.same(pair{first.value, other.value, c})
			})
			if i < 0 {
				return nil, false
			}
			left = slices.Delete(left, i, i+1)
		}
	}
	return own, true
}

// same reports whether p holds, and keeps it and the pairs that it rests on if so.
func (t *template) same(p pair) bool {
	if holds, known := t.verdict[p]; known {
		return holds
	}
	holds := t.attempt(func() bool { return t.compare(p) })
	t.verdict[p] = holds
	if holds {
		t.pairs = append(t.pairs, p)
	}
	return holds
}

// attempt forgets what try has matched, unless it succeeds.
func (t *template) attempt(try func() bool) bool {
	before := len(t.pairs)
	if try() {
		return true
	}
	for _, p := range t.pairs[before:] {
		delete(t.verdict, p)
	}
	t.pairs = t.pairs[:before]
	return false
}

func (t *template) compare(p pair) bool {
	x, y := p.first, p.other
	all := func(xs, ys []*ir.Value) bool {
		return slices.EqualFunc(xs, ys, func(x, y *ir.Value) bool { return t.same(pair{x, y, p.copy}) })
	}
	slope, linear := affine.Slope(x, t.body)
	switch {
	case x.Type != y.Type:
		return false
	case linear:
		distance, known := affine.Decompose(y).Distance(affine.Decompose(x))
		return known && slope%int64(t.copies) == 0 && distance == slope/int64(t.copies)*int64(p.copy)
	case x.Type.Kind == ir.Ptr:
		return t.outerSpan(x) == t.outerSpan(y) && !t.body.Contains(t.outerSpan(x))
	case !t.body.Contains(x) || !t.body.Contains(y):
		return x == y
	case x.Op != y.Op || x.Op == ir.Param || x.Aux != y.Aux && x.Op != ir.Check || !slices.Equal(x.Table, y.Table):
		return false
	case !t.isInPlace(p):
		return false
	}
	switch x.Op {
	case ir.Result:
		return slices.Index(x.Owner.Results, x) == slices.Index(y.Owner.Results, y) && t.same(pair{x.Owner, y.Owner, p.copy})
	case ir.If:
		return all(x.Args, y.Args) && slices.EqualFunc(x.Regions, y.Regions, func(x, y *ir.Region) bool {
			return all(t.effectsIn(x), t.effectsIn(y)) && all(x.Out, y.Out)
		})
	case ir.Exit:
		return t.same(pair{x.Cond(), y.Cond(), p.copy})
	case ir.Load:
		return all(x.Args, y.Args) && !t.turnsDependence(p) && ir.All(t.storesPassed(p), func(store *ir.Value) bool { return t.keepsDistance(y, store) })
	}
	return t.attempt(func() bool { return all(x.Args, y.Args) }) || x.Op.Commutes() && all(x.Args, []*ir.Value{y.Args[1], y.Args[0]})
}

func (t *template) effectsIn(r *ir.Region) []*ir.Value {
	return slices.DeleteFunc(slices.Clone(t.effects), func(v *ir.Value) bool { return v.Region != r })
}

// outerSpan returns ptr without the Spans that the body has put on it.
func (t *template) outerSpan(ptr *ir.Value) *ir.Value {
	for ptr.Op == ir.Span && t.body.Contains(ptr) {
		ptr = ptr.Args[0]
	}
	return ptr
}

// newEpoch returns the effects that come before p.other once the loop is rerolled.
func (t *template) newEpoch(p pair) int { return p.copy*t.length() + t.epoch[p.first] }

// isInPlace reports whether the template may stand for p.other where it is. An effect keeps its turn.
// What can fault may come later, but no earlier and outside no branch, since those may be what makes it safe.
func (t *template) isInPlace(p pair) bool {
	switch x, y := p.first, p.other; {
	case x.Has(t.isEffect) || y.Has(t.isEffect):
		return t.epoch[x] < t.length() && t.epoch[y] == t.newEpoch(p) && x.Region.Depth == y.Region.Depth
	case x.NeedsGuard():
		return t.epoch[x] <= t.length() && t.epoch[y] <= t.newEpoch(p) && y.Region.Depth <= x.Region.Depth
	}
	return true
}

// storesPassed returns the stores that follow the load p.other in the source, precede it once the loop is rerolled, and may meet it.
func (t *template) storesPassed(p pair) []*ir.Value {
	load := alias.AccessOf(p.other)
	return slices.DeleteFunc(slices.Clone(t.effects[t.epoch[p.other]:t.newEpoch(p)]), func(v *ir.Value) bool {
		return v.Op != ir.Store || load.Apart(alias.AccessOf(v))
	})
}

// turnsDependence reports whether the load p.other comes before a store to its own slice, and the template has them the
// other way round. Lanes could then no longer load what a later iteration overwrites, which they can in the source's loop.
func (t *template) turnsDependence(p pair) bool {
	for i := t.epoch[p.other]; i < t.newEpoch(p); i++ {
		if v := t.effects[i]; v.Op == ir.Store && i%t.length() < t.epoch[p.first] {
			if _, known := alias.AccessOf(p.other).Distance(alias.AccessOf(v)); known {
				return true
			}
		}
	}
	return false
}

// keepsDistance reports whether one test in front of the loop can tell if a load meets a store of its own iteration.
func (t *template) keepsDistance(load, store *ir.Value) bool {
	x, y := alias.AccessOf(load), alias.AccessOf(store)
	_, known := x.Distance(y)
	moves := slices.ContainsFunc(x.Offset.Minus(y.Offset).Terms, func(term affine.Term) bool { return t.body.Contains(term.Value) })
	return !known && !moves
}
