package amd64

import (
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/internal/isa"
)

// Without the feature VPCLMULQDQ, the instruction of that name has only a VEX form for XMM registers.
const carrylessName = "VPCLMULQDQ"

func isCarryless(v *ir.Value) bool { return v.Op == ir.CarrylessMul || v.Name == carrylessName }

// multipliesByBlocks reports whether f has carry-less products that only that form can compute.
func (l *level) multipliesByBlocks(f *ir.Func) bool {
	return !l.features.Has(isa.VPCLMULQDQ) && f.Body.Has(isCarryless)
}

func (l *lowerer) carryless(v *ir.Value) *ir.Value {
	return l.immediate(carrylessName, v.Type, v.FactorLane(0, 0)|v.FactorLane(1, 0)<<4, v.Args[1], v.Args[0])
}
