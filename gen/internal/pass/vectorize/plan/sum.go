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

// ByteFactors returns the signs for a DotAdd, if v is a product of bytes and the target sums four of those at once.
func (p *Plan) ByteFactors(v *ir.Value) (signs int64, ok bool) {
	if !p.Target.DotsBytes || v.Op != ir.Mul {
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
