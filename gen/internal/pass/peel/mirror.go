package peel

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/analysis/alias"
	"github.com/lanes/lanes/gen/internal/ir"
)

// mirror compares what a loop's body computes from a carried index with what it computes from the candidate for it.
type mirror struct {
	body             *ir.Region
	index, candidate *ir.Value
	fixed            map[*ir.Value]bool
	pairs            map[[2]*ir.Value]bool
}

func newMirror(index, candidate *ir.Value) *mirror {
	m := &mirror{index.Region, index, candidate, map[*ir.Value]bool{}, map[[2]*ir.Value]bool{}}
	m.body.Walk(func(v *ir.Value) { m.fixed[v] = ir.All(v.Args, m.isFixed) && m.repeats(v) })
	return m
}

// isFixed reports whether v is the same on every trip.
func (m *mirror) isFixed(v *ir.Value) bool { return m.fixed[v] || !m.body.Contains(v) }

// repeats reports whether v gives the same for the same arguments throughout the loop.
func (m *mirror) repeats(v *ir.Value) bool {
	if v.Op == ir.Load {
		return !m.body.Has(func(other *ir.Value) bool { return alias.Clobbers(other, v.Args[0]) })
	}
	return v.IsPure() || v.Op.IsDivision()
}

// reflects reports whether x is a function of the index alone, and y is that function of the candidate.
func (m *mirror) reflects(x, y *ir.Value) bool {
	pair := [2]*ir.Value{x, y}
	result, seen := m.pairs[pair]
	if !seen {
		result = x.Type == y.Type && (m.reflectsAsWritten(x, y) || m.reflectsLinearly(x, y))
		m.pairs[pair] = result
	}
	return result
}

func (m *mirror) reflectsAsWritten(x, y *ir.Value) bool {
	switch {
	case x == m.index:
		return y == m.candidate
	case m.isFixed(x):
		return x == y
	case x.Op != y.Op || x.Aux != y.Aux || !slices.Equal(x.Table, y.Table) || !m.repeats(x):
		return false
	case x.Op == ir.Load:
		return m.reflects(x.Args[0].Root(), y.Args[0].Root()) && m.reflects(x.Args[1], y.Args[1])
	}
	return slices.EqualFunc(x.Args, y.Args, m.reflects) ||
		x.Op.Commutes() && m.reflects(x.Args[0], y.Args[1]) && m.reflects(x.Args[1], y.Args[0])
}

// reflectsLinearly sees that 4*i + 4 is 4*index for the candidate i + 1.
func (m *mirror) reflectsLinearly(x, y *ir.Value) bool {
	if x.Type != m.index.Type {
		return false
	}
	own, rest := affine.Decompose(x).Split(func(v *ir.Value) bool { return !m.isFixed(v) })
	if len(own.Terms) != 1 || own.Terms[0].Value != m.index {
		return false
	}
	d, known := affine.Decompose(y).Minus(rest).Distance(affine.Decompose(m.candidate).Times(own.Terms[0].Scale))
	return known && d == 0
}
