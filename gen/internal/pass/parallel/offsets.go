package parallel

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/internal/loopframe"
)

// expand multiplies out an offset, which has a factor for each of its dimensions.
func expand(v *ir.Value) affine.Polynomial { return affine.ExpandTo(v, loopframe.MaxDims) }

// widen multiplies out the 32-bit indices in p. It also returns those, since that is right only while they fit.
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

// widened returns a polynomial of counters and fixed values that has the low bits of v, if v extends such an I32.
func (n *nest) widened(v *ir.Value) affine.Polynomial {
	if v.Op != ir.SExt && v.Op != ir.ZExt || v.Args[0].Type.Kind != ir.I32 || n.sourceOf(v) == fixed {
		return nil
	}
	wide := expand(v.Args[0]).Substitute(func(x *ir.Value) affine.Polynomial {
		if x.Op == ir.Trunc && n.sourceOf(x) != fixed {
			return expand(x.Args[0])
		}
		return affine.Atom(x)
	})
	if wide.Has(func(x *ir.Value) bool { return x != x.Region.Index && n.sourceOf(x) != fixed }) {
		return nil
	}
	return wide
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
	if v.Op == ir.ZExt {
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
