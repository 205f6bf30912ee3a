package parallel

import (
	"math/bits"
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/internal/loopframe"
)

// expand multiplies out an offset, which has a factor for each of its dimensions.
func expand(v *ir.Value) affine.Polynomial { return affine.ExpandTo(v, loopframe.MaxDims) }

// widen multiplies out further values in p, such as 32-bit indices. It also returns those, since that is right only while they fit.
func (n *nest) widen(p affine.Polynomial) (_ affine.Polynomial, narrow []*ir.Value) {
	p = p.Substitute(func(v *ir.Value) affine.Polynomial {
		wide := n.widened(v)
		if wide == nil {
			return affine.Atom(v)
		}
		narrow = append(narrow, v)
		return wide
	})
	return p, narrow
}

// widened returns a polynomial of counters and fixed values that equals v if it fits in 31 bits, or nil.
func (n *nest) widened(v *ir.Value) (wide affine.Polynomial) {
	switch {
	case n.sourceOf(v) == fixed:
	case (v.Op == ir.SExt || v.Op == ir.ZExt) && v.Args[0].Type.Kind == ir.I32:
		wide = expand(v.Args[0]).Substitute(func(x *ir.Value) affine.Polynomial {
			if x.Op == ir.Trunc && n.sourceOf(x) != fixed {
				return expand(x.Args[0])
			}
			return affine.Atom(x)
		})
	case v.Op == ir.DivS || v.Op == ir.DivU:
		divisor, _ := v.Args[1].Int()
		wide = quotient(expand(v.Args[0]), divisor)
	case (v.Op == ir.ShrS || v.Op == ir.ShrU) && v.Args[1].Op == ir.Const:
		count, _ := v.Args[1].Bits()
		wide = quotient(expand(v.Args[0]), 1<<count)
	case v.Op == ir.Or && (n.fillsLowBits(v.Args[0], v.Args[1]) || n.fillsLowBits(v.Args[1], v.Args[0])):
		wide = expand(v.Args[0]).Plus(expand(v.Args[1]))
	}
	if wide.Has(func(x *ir.Value) bool { return x != x.Region.Index && n.sourceOf(x) != fixed }) {
		return nil
	}
	return wide
}

// quotient returns p divided by a constant, if that divides each of its terms, and otherwise nil.
func quotient(p affine.Polynomial, divisor int64) (q affine.Polynomial) {
	for _, m := range p {
		if divisor <= 0 || divisor > small || m.Scale%divisor != 0 {
			return nil
		}
		q = append(q, affine.Monomial{Factors: m.Factors, Scale: m.Scale / divisor})
	}
	return q
}

// fillsLowBits reports whether low has only bits that are 0 in high.
func (n *nest) fillsLowBits(low, high *ir.Value) bool {
	r := n.ranges.Of(low)
	return r.Lo >= 0 && quotient(expand(high), 1<<bits.Len64(uint64(r.Hi))) != nil
}

// fits returns whether v equals what it is widened to, in all iterations.
func (s scope) fits(v *ir.Value) *ir.Value {
	s.barred = 0
	sum := s.exactly(s.Int(0))
	for _, m := range s.widened(v) {
		product := s.exactly(s.Int(m.Scale))
		for _, factor := range m.Factors {
			b := s.boundOf(factor, maxLevels)
			if b == nil {
				return s.Bool(false)
			}
			product = s.combine(ir.Mul, product, b())
		}
		sum = s.combine(ir.Add, sum, product)
	}
	if v.Op != ir.SExt {
		sum = s.natural(sum)
	}
	return s.Do(ir.And, sum.sound, s.DoInt(ir.LtS, sum.hi, small))
}

// distancesOf returns bounds on how far a loop's counter gets from its start. Each is unsigned, and means nothing if the loop is not entered.
func distancesOf(loop *ir.Value) []affine.Polynomial {
	return distances(expand(loop.Start()), loop.End())
}

func distances(start affine.Polynomial, end *ir.Value) []affine.Polynomial {
	all := []affine.Polynomial{expand(end).Minus(start)}
	switch {
	case end.Op == ir.MinS:
		return slices.Concat(all, distances(start, end.Args[0]), distances(start, end.Args[1]))
	case len(start) > 0: // the rest are the counts that countloops makes of a condition with &&
	case end.Op == ir.Sub && end.Args[0].Op == ir.MaxS:
		if i := slices.Index(end.Args[0].Args, end.Args[1]); i >= 0 {
			return append(all, expand(end.Args[0].Args[1-i]).Minus(expand(end.Args[1])))
		}
	case end.Op == ir.Select && end.Args[0].Op == ir.LtS && end.Args[2].Is(0):
		count, gap := end.Args[1], expand(end.Args[0].Args[1]).Minus(expand(end.Args[0].Args[0]))
		if count.Op == ir.Add && count.Args[1].Is(1) && count.Args[0].Op == ir.MinU && expand(count.Args[0].Args[0]).Shifted(1).Equal(gap) {
			return append(all, gap)
		}
		return append(all, distances(start, count)...)
	}
	return all
}
