package deps

import (
	"math/bits"
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/ir"
)

// The analysis reasons about whole numbers, while the machine computes modulo 2^64. The two agree on any polynomial
// whose whole value is small. With each term below 2^termBits in magnitude, affine.MaxTerms of them stay below 2^62.
const (
	termBits  = 58
	scaleBits = 30 // so the product of two scales does not wrap
)

// Needs is a set of tests on fixed values.
type Needs struct {
	Limits   []Limit
	Naturals []affine.Polynomial // each is at least 0
}

// Limit says that -2^Bits <= Value < 2^Bits, or if Natural that 0 <= Value < 2^Bits.
type Limit struct {
	Value   *ir.Value
	Bits    int
	Natural bool
}

func (n *Needs) limit(l Limit) {
	i := slices.IndexFunc(n.Limits, func(old Limit) bool { return old.Value == l.Value })
	if i < 0 {
		n.Limits = append(n.Limits, l)
		return
	}
	n.Limits[i] = Limit{l.Value, min(l.Bits, n.Limits[i].Bits), l.Natural || n.Limits[i].Natural}
}

// Require adds the test 0 <= p. Of the tests that differ by a constant it keeps the strictest.
func (n *Needs) Require(p affine.Polynomial) {
	if c, known := p.Int(); known && c >= 0 {
		return
	}
	n.keepSmall(p)
	for i, old := range n.Naturals {
		if more, known := p.Minus(old).Int(); known {
			n.Naturals[i] = old.Shifted(min(more, 0))
			return
		}
	}
	n.Naturals = append(n.Naturals, p)
}

// Add adds the tests of more.
func (n *Needs) Add(more Needs) {
	for _, l := range more.Limits {
		n.limit(l)
	}
	for _, p := range more.Naturals {
		n.Require(p)
	}
}

// Has reports whether match holds for a value that is tested.
func (n *Needs) Has(match func(*ir.Value) bool) bool {
	return slices.ContainsFunc(n.Limits, func(l Limit) bool { return match(l.Value) })
}

// IsImpossible reports whether a test is sure to fail.
func (n *Needs) IsImpossible() bool {
	return slices.ContainsFunc(n.Naturals, func(p affine.Polynomial) bool {
		_, known := p.Int()
		return known
	})
}

func (n *Needs) keepSmall(p affine.Polynomial) {
	for _, m := range p {
		for _, factor := range m.Factors {
			n.limit(Limit{Value: factor, Bits: (termBits - bits.Len64(uint64(max(m.Scale, -m.Scale)))) / len(m.Factors)})
		}
	}
}

func isModest(p affine.Polynomial) bool {
	return len(p) <= affine.MaxTerms && ir.All(p, func(m affine.Monomial) bool { return m.Scale > -1<<scaleBits && m.Scale < 1<<scaleBits })
}

// Interval is the least and the greatest value of something, as polynomials in fixed values.
type Interval struct{ Lo, Hi affine.Polynomial }

// Bounds returns an interval that holds p in every iteration, and adds to needs what that rests on.
// It replaces each counter, the innermost first, by its first or its last value.
func (n *Nest) Bounds(p affine.Polynomial, needs *Needs) (Interval, bool) {
	if !n.IsAffine(p) {
		return Interval{}, false
	}
	lo, hasLo := n.extreme(p, -1, needs)
	hi, hasHi := n.extreme(p, 1, needs)
	return Interval{lo, hi}, hasLo && hasHi
}

// extreme returns the greatest value of p for a direction of 1, and the least for -1.
func (n *Nest) extreme(p affine.Polynomial, direction int64, needs *Needs) (affine.Polynomial, bool) {
	for _, loop := range slices.Backward(n.Loops) {
		step, rest := p.Around(loop.Body().Index)
		if len(step) == 0 {
			continue
		}
		sign, ok := signOf(step, needs)
		start, end := affine.Expand(loop.Start()), affine.Expand(loop.End())
		counter := start
		if sign == direction {
			counter = end.Shifted(-1)
		}
		// The bound itself must be small, or the machine's would be another number.
		_, bounded := n.Bounds(counter, needs)
		p = rest.Plus(step.Times(counter))
		if !ok || !bounded || !n.IsAffine(p) {
			return nil, false
		}
	}
	needs.keepSmall(p)
	return p, true
}

// signOf returns the sign that all terms of step have, given that no factor is negative.
func signOf(step affine.Polynomial, needs *Needs) (int64, bool) {
	sign := step[0].Scale>>63 | 1
	for _, m := range step {
		if m.Scale*sign < 0 {
			return 0, false
		}
		for _, factor := range m.Factors {
			needs.limit(Limit{factor, termBits, true})
		}
	}
	return sign, true
}

// Extent returns the offsets of the first byte that a may touch, and of the first beyond.
func (n *Nest) Extent(a *Access, needs *Needs) (Interval, bool) {
	in, ok := n.Bounds(a.Offset, needs)
	return Interval{in.Lo, in.Hi.Shifted(a.Size)}, ok
}
