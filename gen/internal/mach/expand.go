package mach

import (
	"math"
	"math/bits"

	"github.com/lanes/lanes/gen/internal/ir"
)

// This file holds what the selectors of scalars have in common.

// Expand computes a scalar that the back end has no instruction for from other operations.
func (b *Builder) Expand(v *ir.Value) *ir.Value {
	x, y := v.Args[0], v.Args[len(v.Args)-1]
	k, to := x.Type.Kind, v.Type.Kind
	do := func(op ir.Op, x, y *ir.Value) *ir.Value { return b.Compute(op, k, x, y) }
	by := func(op ir.Op, x *ir.Value, c uint64) *ir.Value { return do(op, x, Constant(k, c)) }
	switch v.Op {
	case ir.AvgU:
		return do(ir.Sub, do(ir.Or, x, y), by(ir.ShrU, do(ir.Xor, x, y), 1))
	case ir.NarrowS:
		return by(ir.MinS, by(ir.MaxS, x, uint64(to.MinInt())), uint64(to.MaxInt()))
	case ir.NarrowU:
		return by(ir.MinS, by(ir.MaxS, x, 0), to.Wrap(math.MaxUint64))
	case ir.BitReverse:
		x = b.Compute(ir.ByteSwap, k, x)
		for _, n := range []uint64{4, 2, 1} {
			low := math.MaxUint64 / (uint64(1)<<n + 1)
			x = do(ir.Or, by(ir.Shl, by(ir.And, x, low), n), by(ir.And, by(ir.ShrU, x, n), low))
		}
		return x
	}
	panic(ir.Errorf(v.Pos, "internal error: no instruction for %s", v.Describe()))
}

// ShiftCount returns what to shift by, for hardware that takes a count modulo 32 or 64,
// and whether count is known to be below the width.
func (b *Builder) ShiftCount(count *ir.Value) (*ir.Value, bool) {
	width := count.Type.Kind.Bits()
	if count.Op == ir.And && width >= 32 && count.Args[1].Is(int64(width-1)) && b.Nearby(count) {
		return count.Args[0], true
	}
	return count, b.Regs[b.Reg(count).Reg].Bits < bits.Len(uint(width))
}

// FusedParts takes the negations out of the operands of an FMA.
func (b *Builder) FusedParts(v *ir.Value) (negated bool, factors [2]*ir.Value, subtracted bool, addend *ir.Value) {
	for i := range factors {
		if factors[i] = v.Args[i]; factors[i].Op == ir.FNeg {
			factors[i], negated = b.Wrap(v.Type.Kind, b.Reg(factors[i].Args[0])), !negated
		}
	}
	if addend = v.Args[2]; addend.Op == ir.FNeg {
		addend, subtracted = b.Wrap(v.Type.Kind, b.Reg(addend.Args[0])), true
	}
	return negated, factors, subtracted, addend
}

// AtomicOp returns the operation that the Atomic v applies, or Invalid for a swap.
func AtomicOp(v *ir.Value) ir.Op {
	if v.Type.Kind.IsFloat() {
		return map[ir.AtomicKind]ir.Op{ir.AtomicAdd: ir.FAdd, ir.AtomicMinS: ir.FMin, ir.AtomicMaxS: ir.FMax}[ir.AtomicKind(v.Aux)]
	}
	return map[ir.AtomicKind]ir.Op{
		ir.AtomicAdd: ir.Add, ir.AtomicMinS: ir.MinS, ir.AtomicMinU: ir.MinU, ir.AtomicMaxS: ir.MaxS,
		ir.AtomicMaxU: ir.MaxU, ir.AtomicAnd: ir.And, ir.AtomicOr: ir.Or, ir.AtomicXor: ir.Xor,
	}[ir.AtomicKind(v.Aux)]
}
