package narrow

import (
	"maps"
	"math"
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/alias"
	"github.com/lanes/lanes/gen/internal/analysis/ranges"
	"github.com/lanes/lanes/gen/internal/backend/target"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/simplify"
)

// EvenOdd computes the even and the odd lanes apart wherever bytes are widened to 16 bits only to be narrowed again.
// A mask and a shift then widen them in place, where keeping their order takes shuffles across the register.
func EvenOdd(f *ir.Func, t target.Traits) *ir.Func {
	if !t.CrossLaneWidenIsSlow {
		return f
	}
	intervals := ranges.Analyze(f)
	split := detours(f, intervals, t.VectorBytes)
	if len(split) == 0 {
		return f
	}
	p := &parity{
		Copier: simplify.NewCopier(f), ranges: intervals, uses: f.Uses(), split: split,
		halves: map[*ir.Value]halves{}, loaded: map[*ir.Value]bool{}, around: map[*ir.Value]halves{},
	}
	p.Visit = p.visit
	return ir.Prune(p.Run(f))
}

// halves holds the even lanes of a vector and the odd ones.
type halves [2]*ir.Value

type parity struct {
	*ir.Copier
	ranges *ranges.Analysis
	uses   []int
	split  map[*ir.Value]bool
	halves map[*ir.Value]halves
	loaded map[*ir.Value]bool // maybe ahead of their place
	around map[*ir.Value]halves
}

func isUniform(v *ir.Value) bool {
	_, same := v.Bits()
	return same || v.Op == ir.Splat
}

func widensBytes(v *ir.Value) bool {
	return (v.Op == ir.ZExt || v.Op == ir.SExt) && v.Type.Kind == ir.I16 && v.Args[0].Type.Kind == ir.I8
}

func narrowsToBytes(v *ir.Value) bool {
	return (v.Op == ir.Trunc || v.Op == ir.NarrowU) && v.Type.Kind == ir.I8 && v.Args[0].Type.Kind == ir.I16
}

// clampCost is what a saturating narrowing, which is free in order, takes of the gain, counted in widenings.
const clampCost = 3

// detours returns the values that lie between widenings and narrowings of whole registers, and have no other use.
func detours(f *ir.Func, intervals *ranges.Analysis, registerBytes int) map[*ir.Value]bool {
	users := map[*ir.Value][]*ir.Value{}
	f.Body.Walk(func(v *ir.Value) {
		for _, arg := range v.Args {
			users[arg] = append(users[arg], v)
		}
	})
	uses, seen, split := f.Uses(), map[*ir.Value]bool{}, map[*ir.Value]bool{}
	f.Body.Walk(func(first *ir.Value) {
		if !widensBytes(first) || seen[first] || !first.Type.IsVector() || first.Type.Lanes%registerBytes != 0 {
			return
		}
		members, closed, gain := map[*ir.Value]bool{}, true, 0
		var add func(v *ir.Value)
		add = func(v *ir.Value) {
			if members[v] || isUniform(v) {
				return
			}
			seen[v], members[v] = true, true
			closed = closed && v.Op.Lanewise() && v.Type.IsVector() && (v.Type.Kind == ir.I16 || v.Type.Kind == ir.Bool) && uses[v.ID] == len(users[v])
			if !closed {
				return
			}
			if widensBytes(v) {
				gain++
			} else {
				for _, arg := range v.Args {
					add(arg)
				}
			}
			for _, user := range users[v] {
				if !narrowsToBytes(user) {
					add(user)
				} else if user.Op == ir.NarrowU && !intervals.Of(v).In(ranges.FullUnsigned(ir.I8)) {
					gain -= clampCost
				}
			}
		}
		add(first)
		if closed && gain > 0 {
			maps.Copy(split, members)
		}
	})
	return split
}

func (p *parity) visit(old *ir.Value) {
	switch {
	case old.Op == ir.Load && old.Type.Kind == ir.I8 && old.Type.IsVector():
		p.load(old)
	case p.split[old] && widensBytes(old):
		p.halves[old] = p.widened(old)
	case p.split[old]:
		var h halves
		for side := range h {
			var args []*ir.Value
			for _, arg := range old.Args {
				args = append(args, p.half(arg, side))
			}
			h[side] = p.Like(old, old.Type.Kind.Vector(old.Type.Lanes/2), args...)
		}
		p.halves[old] = h
	case narrowsToBytes(old) && p.split[old.Args[0]]:
		p.Set(old, p.narrowed(old))
	default:
		p.Copy(old)
	}
}

func (p *parity) half(old *ir.Value, side int) *ir.Value {
	if p.split[old] {
		return p.halves[old][side]
	}
	return p.Slice(p.Get(old), 0, old.Type.Lanes/2)
}

// load copies old, and notes the loads one byte before and after it, if it has both.
// Its even bytes are the odd ones of the first, and its odd bytes the even ones of the second.
func (p *parity) load(old *ir.Value) {
	read := func(v *ir.Value, by int64) *ir.Value {
		if !p.loaded[v] {
			p.Set(v, p.Like(old, old.Type, p.Get(old.Args[0]), p.DoInt(ir.Add, p.Get(old.Args[1]), by)))
			p.loaded[v] = true
		}
		return p.Get(v)
	}
	read(old, 0)
	// A load with a second use stays the only source of its bytes, which a race may change.
	before, after := neighbour(old, -1), neighbour(old, 1)
	if _, borrows := p.around[before]; before != nil && after != nil && !borrows && p.uses[old.ID] == 1 {
		p.around[old] = halves{read(before, -1), read(after, 1)}
	}
}

func (p *parity) widened(old *ir.Value) halves {
	bytes := old.Args[0]
	if around, ok := p.around[bytes]; ok {
		return halves{p.field(old.Op, around[0], 1), p.field(old.Op, around[1], 0)}
	}
	return halves{p.field(old.Op, p.Get(bytes), 0), p.field(old.Op, p.Get(bytes), 1)}
}

// neighbour returns a load like v, so many bytes on, with nothing but loads and pure operations between the two.
func neighbour(v *ir.Value, bytes int64) *ir.Value {
	const reach = 64
	ops := v.Region.Ops
	at := slices.Index(ops, v)
	for _, step := range []int{-1, 1} {
		for i := at + step; i >= max(0, at-reach) && i < min(len(ops), at+reach) && (ops[i].IsPure() || ops[i].Op == ir.Load); i += step {
			if ops[i].Op != ir.Load || ops[i].Type != v.Type {
				continue
			}
			if d, known := alias.AccessOf(ops[i]).Distance(alias.AccessOf(v)); known && d == bytes {
				return ops[i]
			}
		}
	}
	return nil
}

func (p *parity) field(extend ir.Op, bytes *ir.Value, side int) *ir.Value {
	pairs := p.Op(ir.Bitcast, ir.I16.Vector(bytes.Type.Lanes/2), bytes)
	switch {
	case extend == ir.SExt:
		return p.DoInt(ir.ShrS, p.DoInt(ir.Shl, pairs, int64(8-8*side)), 8)
	case side == 0:
		return p.DoInt(ir.And, pairs, math.MaxUint8)
	}
	return p.DoInt(ir.ShrU, pairs, 8)
}

func (p *parity) narrowed(old *ir.Value) *ir.Value {
	h, r := p.halves[old.Args[0]], p.ranges.Of(old.Args[0])
	for side := range h {
		if old.Op == ir.NarrowU && r.Lo < 0 {
			h[side] = p.DoInt(ir.MaxS, h[side], 0)
		}
		if old.Op == ir.NarrowU && r.Hi > math.MaxUint8 {
			h[side] = p.DoInt(ir.MinS, h[side], math.MaxUint8)
		}
	}
	if old.Op == ir.Trunc && !r.In(ranges.FullUnsigned(ir.I8)) {
		h[0] = p.DoInt(ir.And, h[0], math.MaxUint8)
	}
	return p.Op(ir.Bitcast, old.Type, p.Do(ir.Or, h[0], p.DoInt(ir.Shl, h[1], 8)))
}
