package vectorize

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/analysis/predicate"
	"github.com/lanes/lanes/gen/internal/analysis/ranges"
	"github.com/lanes/lanes/gen/internal/ir"
)

// compressIndex is a running count seen from the branch that advances it, as in out[n] = v; n++.
// There the active lanes have consecutive values, so their stores are one compressing store.
type compressIndex struct{ *scan }

// compressIndexIn returns the compressIndex of region r that is the only varying part of l, and its scale.
func (p *plan) compressIndexIn(r *ir.Region, l affine.Linear) (*compressIndex, int64) {
	moving, _ := l.Split(func(v *ir.Value) bool { return !p.uniform(v) })
	if len(moving.Terms) != 1 {
		return nil, 0
	}
	for _, ahead := range p.scans {
		if term := soleTerm(ahead.term); ahead.op == ir.Add && term != nil && moving.Terms[0].Value == p.param(ahead.slot) && p.countsRunsOf(term, r) {
			return &compressIndex{ahead}, moving.Terms[0].Scale
		}
	}
	return nil, 0
}

// countsRunsOf reports whether term is 1 in the iterations that run r, and 0 in all others.
func (p *plan) countsRunsOf(term *ir.Value, r *ir.Region) bool {
	var path []predicate.Condition
	for ; r != p.body; r = r.Parent {
		if r.Owner.Op != ir.If {
			return false
		}
		path = append(path, predicate.Conjuncts(r.Owner.Cond(), r == r.Owner.Regions[0])...)
	}
	var when []predicate.Condition
	for !term.Is(1) {
		choices := ir.Choices(term)
		i := slices.IndexFunc(choices, func(v *ir.Value) bool { return v.Is(0) })
		switch {
		case term.Op == ir.ZExt && term.Args[0].Type.Kind == ir.Bool:
			return sameSet(path, append(when, predicate.Conjuncts(term.Args[0], true)...))
		case i < 0:
			return false
		}
		when, term = append(when, predicate.Conjuncts(term.Definer().Args[0], i == 1)...), choices[1-i]
	}
	return sameSet(path, when)
}

// compressIndexOf returns the compressIndex that a bounds check tests, or nil.
func (p *plan) compressIndexOf(check, ok *ir.Value) *compressIndex {
	if ok.Op != ir.LtU || !p.uniform(ok.Args[1]) || check.Args[1] != ok.Args[0] || !ir.All(check.Args[2:], p.uniform) {
		return nil
	}
	if c, scale := p.compressIndexIn(check.Region, affine.Decompose(ok.Args[0])); scale == 1 {
		return c
	}
	return nil
}

func (p *plan) compressIndexStoredAt(a *access) *compressIndex {
	if c, scale := p.compressIndexIn(a.Region, a.Offset); scale == a.size && !p.isPrivate(a.ptr()) {
		return c
	}
	return nil
}

// at evaluates l with the compressIndex at value.
func (c *compressIndex) at(p *plan, l affine.Linear, value *ir.Value, get func(*ir.Value) *ir.Value) *ir.Value {
	return l.Build(p.Builder, ir.I64.Scalar(), func(v *ir.Value) *ir.Value {
		if v == p.param(c.slot) {
			return value
		}
		return get(v)
	})
}

// check tests the first and the last position, unless the positions before and after them show that there is room.
func (c *compressIndex) check(e *emitter, v *ir.Value) {
	position, length := affine.Decompose(v.Args[1]), e.Get(v.Args[0].Args[1])
	first, end := c.at(e.plan, position, c.before, e.Get), c.at(e.plan, position, c.after, e.Get)
	beyond := e.Do(ir.LtU, length, e.Do(ir.MaxU, first, end))
	if e.trial != nil {
		e.failIf(beyond)
		return
	}
	e.Rarely(beyond, func() []*ir.Value {
		for _, test := range [][2]*ir.Value{{first, first}, {e.DoInt(ir.Sub, end, 1), length}} {
			e.raise(v, e.Do(ir.Or, e.Do(ir.Eq, first, end), e.Do(ir.LtU, test[0], length)), func(arg *ir.Value) *ir.Value {
				if arg == v.Args[1] {
					return test[1]
				}
				return e.Get(arg)
			})
		}
		return nil
	}, nil)
}

func (c *compressIndex) store(e *emitter, a *access) {
	if s := e.bufferOf(func(s *compressBuffer) bool { return s.access == a }); s != nil {
		s.store(e)
		return
	}
	ptr, offset, v := e.Get(a.ptr()), c.at(e.plan, a.Offset, c.before, e.Get), e.stored(a)
	e.guarded(ir.StoreCompress, ir.Type{}, 0, operands(ptr, offset, v, e.active()), a)
}

// trailingCompressIndex returns the count at which store writes, if it moves no faster than an earlier load, as
// in a filter that works in place.
func (p *plan) trailingCompressIndex(load, store *access) *compressIndex {
	moving, _ := store.Offset.Split(func(v *ir.Value) bool { return !p.isInvariant(v) })
	if load.Op != ir.Load || len(moving.Terms) != 1 || !p.sameStride(load, load) || p.repeat(load, store) || !p.isInvariant(store.ptr().Root()) {
		return nil
	}
	for _, l := range p.scans {
		gain := p.ranges.OfLinear(l.term).Times(ranges.Exactly(moving.Terms[0].Scale))
		if l.op == ir.Add && moving.Terms[0].Value == p.param(l.slot) && gain.In(ranges.Range{Hi: load.stride}) {
			return &compressIndex{l}
		}
	}
	return nil
}

// startsBehind returns whether the first store would end before the second iteration's load begins.
func (c *compressIndex) startsBehind(g *guard, load, store *access) *ir.Value {
	written := g.DoInt(ir.Add, c.at(g.plan, store.Offset, g.state[c.slot], g.Get), store.size)
	shift := g.between(g.Get(load.ptr().Root()), g.Get(store.ptr().Root()))
	return g.Do(ir.LeS, g.Do(ir.Add, shift, written), g.DoInt(ir.Add, g.first.Value(load.Args[1]), load.stride))
}
