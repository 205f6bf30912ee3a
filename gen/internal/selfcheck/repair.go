package selfcheck

import (
	"math"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/ir/interp"
	"github.com/lanes/lanes/internal/groupframe"
)

// maxGrown is the greatest length that a repair gives.
const maxGrown = 1 << 16

// lesson is what repairs have shown of a node, so that later rounds need fewer.
type lesson struct {
	ratio   float64 // of a slice's length to the usual one, or 0
	isIndex bool
	limit   int64 // of an index into an array, or 0
}

func (l lesson) apply(d *dice, n int64, ch *choice) {
	if l.ratio > 0 && !ch.uneven {
		ch.length, ch.grown = min(int64(math.Ceil(l.ratio*float64(n))), maxGrown), true
	}
	if l.isIndex && !d.oneIn(8) {
		ch.style, ch.rarity, ch.limit = oneOf(d, indices, indices, ascending), 0, either(l.limit > 0, l.limit, ch.limit)
	}
}

// suspects is the nodes that a panic with the numbers A and B may be due to.
type suspects struct {
	nils    []*node
	uneven  []*node
	bounds  []*node // slices whose length may be B
	lengths []*node // slices whose length may be A
	others  []*node
	box     bool
}

func (s *search) suspectsOf(r *recipe, p *interp.Panic) suspects {
	all, a, b := s.originsOf(p.Op), s.originsOf(p.Op.Args[1]), s.originsOf(p.Op.Args[2])
	hasNumbers := p.Op.Args[1].Op != ir.Const || p.Op.Args[2].Op != ir.Const
	found := suspects{box: all.box}
	add := func(list *[]*node, n *node, cond bool) {
		if cond && all.variables[n.variable] {
			*list = append(*list, n)
		}
	}
	for _, n := range s.nodes {
		switch ch, v := &r.choices[n.id], n.variable; {
		case n.form == pointer:
			add(&found.nils, n, ch.isNil)
		case n.hasLength():
			isBound := b.variables[v] && (ch.length == p.B || ch.length+ch.spare == p.B || ch.ragged)
			add(&found.uneven, n, ch.uneven || ch.ragged)
			add(&found.bounds, n, isBound)
			add(&found.lengths, n, !isIndex(p.Op) && a.variables[v] && ch.length == p.A)
			add(&found.others, n, !hasNumbers || b.variables[v] && !isBound)
		case n.form == number:
			add(&found.others, n, n.isSize() || all.elements[v] && (!hasNumbers || a.elements[v]))
		}
	}
	return found
}

// isIndex reports whether a check wants its first number below the second, or not above it.
func isIndex(check *ir.Value) bool {
	ok := check.Args[0]
	return (ok.Op == ir.LtU || ok.Op == ir.LeU) && ok.Args[0] == check.Args[1]
}

// repair changes something that a panic depends on, and reports whether there is any.
// It guesses: a wrong guess only costs an attempt.
func (s *search) repair(r *recipe, p *interp.Panic) bool {
	d, found := &s.dice, s.suspectsOf(r, p)
	choiceOf := func(nodes []*node) *choice { return &r.choices[oneOf(d, nodes...).id] }
	fromData := slices.ContainsFunc(found.others, func(n *node) bool { return n.form == number && n.repeated })
	near := func(x int64) bool { return x >= 0 && x < min(maxGrown, either[int64](fromData, 8, 64)*(r.n+64)) }
	switch {
	case len(found.nils) > 0:
		choiceOf(found.nils).isNil = false
	case len(found.uneven) > 0:
		for _, n := range found.uneven {
			ch := &r.choices[n.id]
			ch.length, ch.uneven, ch.ragged = either(ch.uneven, r.n, ch.length), false, false
			s.lessons[n.id].apply(d, r.n, ch)
		}
	case len(found.lengths) > 0 && near(p.B) && p.A != p.B && (len(found.bounds) == 0 || p.B == r.n):
		ch := choiceOf(found.lengths)
		ch.length, ch.grown = p.B, true
	case len(found.bounds) > 0 && near(p.A) && (!fromData || p.B == 0 || d.oneIn(3)):
		n := oneOf(d, found.bounds...)
		ch := &r.choices[n.id]
		ch.length, ch.grown = either(isIndex(p.Op) || fromData || p.A == p.B, min(3*max(p.A+1, ch.length, r.n), maxGrown), p.A), true
		// A function with many such slices needs more repairs than one round has.
		if !fromData && r.n > 0 && ch.length <= 8*r.n {
			s.lessons[n.id].ratio = float64(ch.length) / float64(r.n)
		}
	case found.box && (len(found.others) == 0 || d.oneIn(4)):
		return s.repairFrame(r, p)
	case fromData && !d.oneIn(4):
		s.change(r, oneOf(d, slices.DeleteFunc(found.others, func(n *node) bool { return n.form != number || !n.repeated })...), p)
	case len(found.others) > 0:
		s.change(r, oneOf(d, found.others...), p)
	default:
		return false
	}
	return true
}

func (s *search) change(r *recipe, n *node, p *interp.Panic) {
	d, ch := &s.dice, &r.choices[n.id]
	switch {
	case n.hasLength():
		ch.length = max(oneOf(d, r.n, r.n, 2*r.n, 3*r.n, 4*r.n, r.n/2, (r.n+7)/8, min(2*ch.length, maxGrown)), 1)
	case n.isSize():
		ch.value = oneOf(d, 1+d.below(4), 1+d.below(4), d.below(min(max(p.B, 1), r.n+1)), 0)
	default:
		ch.style, ch.outlier, ch.rarity, ch.seed = oneOf(d, indices, indices, ascending), -1, 0, d.next()
		if p.B > 0 {
			ch.limit = min(p.B, ch.limit)
			s.lessons[n.id] = lesson{isIndex: true, limit: either(p.Op.Args[2].Op == ir.Const, p.B, 0)}
		} else if d.oneIn(2) {
			ch.style = uniform
		}
	}
}

// repairFrame gives a kernel more memory, or else fewer items.
func (s *search) repairFrame(r *recipe, p *interp.Panic) bool {
	const most = 64 << 10
	f := &r.frame
	switch {
	case p.Op.Args[2].Op == ir.BoxField && p.B == f.DynamicSize && p.B < most:
		f.DynamicSize *= 4
	case p.Op.Args[2].Op == ir.BoxField && p.B == f.PrivateSize && p.B < most:
		f.PrivateSize *= 4
		f.PrivateStride = f.PrivateSize + -f.PrivateSize&(groupframe.Align-1)
	case volume(f.Size) > 1:
		*f = s.drawFrame(min(volume(f.Size)/2, max(p.B, 8)))
	default:
		return false
	}
	return true
}
