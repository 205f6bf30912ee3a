package plan

import (
	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/analysis/ranges"
	"github.com/lanes/lanes/gen/internal/ir"
)

// SoleTerm returns the value that l is, or nil.
func SoleTerm(l affine.Linear) *ir.Value {
	if len(l.Terms) != 1 || l.Const != 0 || l.Terms[0].Scale != 1 {
		return nil
	}
	return l.Terms[0].Value
}

// Products returns the multiplications of which l is the sum, or nil. One in I32 may be extended.
func (p *Plan) Products(l affine.Linear) (products []*ir.Value) {
	for _, term := range l.Terms {
		v := term.Value
		if (v.Op == ir.SExt || v.Op == ir.ZExt && p.Ranges.Of(v.Args[0]).Lo >= 0) && v.Args[0].Type.Kind == ir.I32 {
			v = v.Args[0]
		}
		if l.Const != 0 || term.Scale != 1 || v.Op != ir.Mul {
			return nil
		}
		products = append(products, v)
	}
	return products
}

// ByteFactors returns the signs for a DotAdd, if v is a product of bytes and the target sums several of those at once.
func (p *Plan) ByteFactors(v *ir.Value) (signs int64, ok bool) {
	x, y := p.Ranges.Of(v.Args[0]), p.Ranges.Of(v.Args[1])
	inPairs := p.Target.MultipliesBytes && (ranges.BytePairsFitShorts(x, y) || ranges.BytePairsFitShorts(y, x))
	if !p.Target.DotsBytes && !inPairs {
		return 0, false
	}
	for i, factor := range v.Args {
		if r := p.Ranges.Of(factor); r.In(ranges.Full(ir.I8)) {
			signs |= ir.DotSignedX << i
		} else if !r.In(ranges.FullUnsigned(ir.I8)) {
			return 0, false
		}
	}
	return signs, true
}
