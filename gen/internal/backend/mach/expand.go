package mach

import (
	"math"
	"math/bits"

	"github.com/lanes/lanes/gen/internal/ir"
)

// This file holds what the selectors of scalars have in common.

// Expand computes a scalar that the back end has no instruction for from other operations.
func (b *Builder) Expand(v *ir.Value) *ir.Value {
	a, x := selecting{b}, v.Args[0]
	switch v.Op {
	case ir.NarrowS, ir.NarrowU:
		return ir.Clamp(a, v.Op, v.Type.Kind, x)
	case ir.FToS, ir.FToU:
		return ir.FromSaturating(a, v.Op, v.Type, x, func(op ir.Op) *ir.Value { return b.Compute(op, v.Type.Kind, x) })
	case ir.BitReverse:
		by := func(op ir.Op, x *ir.Value, c uint64) *ir.Value { return a.Do(op, x, Constant(x.Type.Kind, c)) }
		x = a.Do(ir.ByteSwap, x)
		for _, n := range []uint64{4, 2, 1} {
			low := math.MaxUint64 / (uint64(1)<<n + 1)
			x = a.Do(ir.Or, by(ir.Shl, by(ir.And, x, low), n), by(ir.And, by(ir.ShrU, x, n), low))
		}
		return x
	}
	if composed := ir.Compose(a, v.Op, x, v.Args[len(v.Args)-1]); composed != nil {
		return composed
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
	return count, b.BitsOf(count) < bits.Len(uint(width))
}

// FusedParts takes the negations out of the operands of an FMA.
func (b *Builder) FusedParts(v *ir.Value) (negated bool, factors [2]*ir.Value, subtracted bool, addend *ir.Value) {
	for i := range factors {
		factors[i] = v.Args[i]
		if factors[i].Op == ir.FNeg {
			factors[i], negated = b.Wrap(v.Type.Kind, b.Reg(factors[i].Args[0])), !negated
		}
	}
	addend = v.Args[2]
	if addend.Op == ir.FNeg {
		addend, subtracted = b.Wrap(v.Type.Kind, b.Reg(addend.Args[0])), true
	}
	return negated, factors, subtracted, addend
}

// Recomputes reports whether the scalar Bool v is best tested by doing its comparison again.
func (b *Builder) Recomputes(v *ir.Value) bool {
	if v.Op.IsCompare() {
		return b.Nearby(v) || v.Args[1].Op == ir.Const
	}
	return (v.Op == ir.MaskAny || v.Op == ir.MaskAll) && b.Nearby(v)
}

// BitsOf returns the bit from which the register of v is known to be 0.
func (b *Builder) BitsOf(v *ir.Value) int { return b.Regs[b.Reg(v).Reg].Bits }

// Bounded notes that the general register x is 0 from the given bit up.
func (b *Builder) Bounded(x Operand, bits int) Operand {
	b.Regs[x.Reg].Bits = min(b.Regs[x.Reg].Bits, bits)
	return x
}
