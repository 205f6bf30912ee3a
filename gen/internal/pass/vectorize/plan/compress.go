package plan

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/analysis/predicate"
	"github.com/lanes/lanes/gen/internal/analysis/ranges"
	"github.com/lanes/lanes/gen/internal/analysis/recur"
	"github.com/lanes/lanes/gen/internal/ir"
)

// A compress index is a running count seen from the branch that advances it, as in out[n] = v; n++.

// compressIndexIn returns the compress index of region r that is the only varying part of l, and its scale.
func (p *Plan) compressIndexIn(r *ir.Region, l affine.Linear) (*recur.Scan, int64) {
	moving, _ := l.Split(func(v *ir.Value) bool { return !p.Uniform(v) })
	if len(moving.Terms) != 1 {
		return nil, 0
	}
	for _, ahead := range p.Scans {
		if term := SoleTerm(ahead.Term); ahead.Op == ir.Add && term != nil && moving.Terms[0].Value == p.Param(ahead.Slot) && p.countsRunsOf(term, r) {
			return ahead, moving.Terms[0].Scale
		}
	}
	return nil, 0
}

// countsRunsOf reports whether term is 1 in the iterations that run r, and 0 in all others.
func (p *Plan) countsRunsOf(term *ir.Value, r *ir.Region) bool {
	var path []predicate.Condition
	for ; r != p.Body; r = r.Parent {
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
			return recur.SameSet(path, append(when, predicate.Conjuncts(term.Args[0], true)...))
		case i < 0:
			return false
		}
		when, term = append(when, predicate.Conjuncts(term.Definer().Args[0], i == 1)...), choices[1-i]
	}
	return recur.SameSet(path, when)
}

// CompressIndexOf returns the compressIndex that a bounds check tests, or nil.
func (p *Plan) CompressIndexOf(check, ok *ir.Value) *recur.Scan {
	if ok.Op != ir.LtU || !p.Uniform(ok.Args[1]) || check.Args[1] != ok.Args[0] || !ir.All(check.Args[2:], p.Uniform) {
		return nil
	}
	if c, scale := p.compressIndexIn(check.Region, affine.Decompose(ok.Args[0])); scale == 1 {
		return c
	}
	return nil
}

// CompressIndexStoredAt returns the compress index that a stores consecutive elements at, or nil.
func (p *Plan) CompressIndexStoredAt(a *Access) *recur.Scan {
	if c, scale := p.compressIndexIn(a.Region, a.Offset); scale == a.Size && !p.IsPrivate(a.Ptr()) && !p.IsUpdate(a.Value) && !p.isAppend(a) {
		return c
	}
	return nil
}

// TrailingCompressIndex returns the count at which store writes, if it moves no faster than an earlier load, as
// in a filter that works in place.
func (p *Plan) TrailingCompressIndex(load, store *Access) *recur.Scan {
	moving, _ := store.Offset.Split(func(v *ir.Value) bool { return !p.isInvariant(v) })
	if load.Op != ir.Load || len(moving.Terms) != 1 || !p.SameStride(load, load) || p.repeat(load, store) || !p.isInvariant(store.Ptr().Root()) {
		return nil
	}
	for _, l := range p.Scans {
		gain := p.Ranges.OfLinear(l.Term).Times(ranges.Exactly(moving.Terms[0].Scale))
		if l.Op == ir.Add && moving.Terms[0].Value == p.Param(l.Slot) && gain.In(ranges.Range{Hi: load.Stride}) {
			return l
		}
	}
	return nil
}

// IsOnlyCompressIndex reports whether every access at a running count is a compressing store or an expanding load, so that no lane needs its value.
func (p *Plan) IsOnlyCompressIndex(count *recur.Scan) bool {
	users := slices.DeleteFunc(slices.Clone(p.Accesses), func(a *Access) bool { return !p.Follows(a.Args[1], count.Slot) })
	return len(users) > 0 && ir.All(users, func(a *Access) bool {
		return p.CompressIndexStoredAt(a) == count || p.isAppend(a) || p.CompressIndexOfFields(a.Fields) == count ||
			a.Cursor != nil && a.Cursor.Expands
	})
}
