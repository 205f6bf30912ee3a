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
	case ir.RotL:
		last := uint64(k.Bits() - 1)
		return do(ir.Or, do(ir.Shl, x, by(ir.And, y, last)), do(ir.ShrU, x, by(ir.And, b.Compute(ir.Neg, k, y), last)))
	case ir.AddSatU:
		return do(ir.Add, do(ir.MinU, x, b.Compute(ir.Not, k, y)), y)
	case ir.SubSatU:
		return do(ir.Sub, do(ir.MaxU, x, y), y)
	case ir.AddSatS, ir.SubSatS:
		op, differ := ir.Add, ir.AndNot
		if v.Op == ir.SubSatS {
			op, differ = ir.Sub, ir.And
		}
		wrapped := do(op, x, y)
		overflow := Synthetic(ir.LtS, ir.Bool.Scalar(), do(differ, do(ir.Xor, wrapped, x), do(ir.Xor, x, y)), Constant(k, 0))
		return b.Compute(ir.Select, k, overflow, by(ir.Xor, by(ir.ShrS, x, uint64(k.Bits()-1)), uint64(k.MaxInt())), wrapped)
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
	return count, b.BitsOf(count) < bits.Len(uint(width))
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
