package ranges

import "github.com/lanes/lanes/gen/internal/ir"

// blend returns the range of x*w + y*(total-w), as in alpha blending, where the two weights are never both large.
func (rs *Analysis) blend(sum *ir.Value) (Range, bool) {
	p, q := sum.Args[0], sum.Args[1]
	if p.Op != ir.Mul || q.Op != ir.Mul {
		return Range{}, false
	}
	for i, w := range p.Args {
		for j, rest := range q.Args {
			total, ok := rs.sumOfWeights(w, rest)
			if !ok {
				total, ok = rs.sumOfWeights(rest, w)
			}
			if ok {
				return rs.Of(p.Args[1-i]).Union(rs.Of(q.Args[1-j])).Times(Exactly(total)), true
			}
		}
	}
	return Range{}, false
}

// sumOfWeights returns the constant that rest is w less than, if neither is ever negative.
func (rs *Analysis) sumOfWeights(w, rest *ir.Value) (total int64, ok bool) {
	if rs.Of(w).Lo < 0 || rs.Of(rest).Lo < 0 {
		return 0, false
	}
	// The weights may have been widened after the subtraction.
	if w.Op == ir.ZExt && rest.Op == ir.ZExt && rest.Args[0].Type == w.Args[0].Type {
		w, rest = w.Args[0], rest.Args[0]
		if rest.Op == ir.Not && rest.Args[0] == w || rest.Op == ir.Sub && rest.Args[1] == w && rest.Args[0].Is(-1) {
			return FullUnsigned(w.Type.Kind).Hi, w.Type.Kind != ir.Bool
		}
		return 0, false
	}
	if rest.Op != ir.Sub || rest.Args[1] != w {
		return 0, false
	}
	total, ok = rest.Args[0].Int()
	return total, ok && total >= rs.Of(w).Hi
}
