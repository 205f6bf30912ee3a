package plan

import (
	"github.com/lanes/lanes/gen/internal/analysis/recur"
	"github.com/lanes/lanes/gen/internal/ir"
)

// CountByPopcount is a Sum of the iterations in which a condition holds, taken from the bits of its mask.
type CountByPopcount struct {
	*recur.Sum
	Condition *ir.Value
}

// CountInLanes is such a count, kept in the 32-bit lanes that its mask is in.
type CountInLanes CountByPopcount

// orCount returns s as a count of either sort, if it can be one.
func (p *Plan) orCount(s *recur.Sum) recur.Recurrence {
	switch term := SoleTerm(s.Term); {
	case term == nil || term.Op != ir.ZExt || term.Args[0].Type.Kind != ir.Bool:
	case p.Target.MaskRegisters:
		return &CountByPopcount{s, term.Args[0]}
	case p.MaskBytes(term.Args[0]) == ir.I32.Size():
		return &CountInLanes{s, term.Args[0]}
	}
	return s
}

// MaskBytes estimates the size of the lanes that a condition is found in.
func (p *Plan) MaskBytes(v *ir.Value) (size int) {
	if v.Op.IsCompare() || !v.Op.Lanewise() {
		return p.laneBytes(v)
	}
	if p.maskBytes[v] == 0 { // conditions share their parts, so each is visited once
		for _, arg := range v.Args {
			size = max(size, p.MaskBytes(arg))
		}
		p.maskBytes[v] = size
	}
	return p.maskBytes[v]
}
