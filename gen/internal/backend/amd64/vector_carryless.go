package amd64

import (
	"slices"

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

// pieceBytes returns the size of the registers that the vectors of f are split into. A function that multiplies
// by blocks and does little else, as a CRC does, stays in XMM registers: taking wider ones apart and
// joining them again would keep the multiplier's own port busy.
func (l *level) pieceBytes(f *ir.Func) int {
	isWide := func(v *ir.Value) bool { return v.Type.Size() > blockBytes }
	gainsFromWidth := func(v *ir.Value) bool {
		switch v.Op {
		case ir.CarrylessMul, ir.And, ir.Or, ir.Xor, ir.Shl, ir.ShrU, ir.ByteSwap,
			ir.Const, ir.Load, ir.Store, ir.Splat, ir.Insert, ir.Extract, ir.Shuffle, ir.Bitcast, ir.For, ir.Loop, ir.Exit:
			return false
		}
		return isWide(v) || slices.ContainsFunc(v.Args, isWide)
	}
	return either(l.multipliesByBlocks(f) && !f.Body.Has(gainsFromWidth), blockBytes, l.vectorBytes)
}

func (l *lowerer) carryless(v *ir.Value) *ir.Value {
	x, y, size := v.Args[0], v.Args[1], v.Type.Size()
	if size == blockBytes || l.features.Has(isa.VPCLMULQDQ) {
		return l.immediate(carrylessName, v.Type, v.FactorLane(0, 0)|v.FactorLane(1, 0)<<4, y, x)
	}
	half := func(at int) *ir.Value {
		return l.Like(v, ir.I64.Vector(v.Type.Lanes/2), l.As(ir.I64, l.part(x, at, size/2)), l.As(ir.I64, l.part(y, at, size/2)))
	}
	return l.typed(v.Type, l.withPart(size, half(0), size/2, half(size/2)))
}
