package arm64

import (
	"github.com/lanes/lanes/gen/internal/backend/mach"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/legalize"
)

// alikeHalves rewrites a CarrylessMul of an even and an odd lane, since PMULL takes the same half of both registers.
func alikeHalves(r *legalize.Rewriter, v *ir.Value) *ir.Value {
	if v.Aux != ir.OddX && v.Aux != ir.OddY {
		return nil
	}
	picks := make([]uint64, v.Type.Lanes)
	for i := range picks {
		picks[i] = uint64(i ^ 1)
	}
	return r.OpAux(v.Op, v.Type, v.Aux^ir.OddY, v.Args[0], r.Shuffle(picks, v.Args[1]))
}

func (s *selector) carryless(v *ir.Value) mach.Operand {
	if v.Op == ir.CarrylessMul {
		return s.word(arranged("pmull/quad", ir.I64, v.Aux != 0), s.newVector(), s.regs(v.Args)...)
	}
	x, y := s.halfOf(v.Args[0]), s.halfOf(v.Args[1])
	if !x.either && !y.either && x.upper != y.upper {
		x, y = half{Operand: s.Reg(v.Args[0])}, half{Operand: s.Reg(v.Args[1])}
	}
	return s.word(arranged("pmull", ir.I8, x.upper || y.upper), s.newVector(), x.Operand, y.Operand)
}
