package mach

import "github.com/lanes/lanes/gen/internal/ir"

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

// AsWord returns the bits of the scalar v in a general register.
func (b *Builder) AsWord(v *ir.Value) Operand {
	k := v.Type.Kind
	return b.Reg(b.Compute(ir.Bitcast, ir.IntKind(k.Bits()), b.Wrap(k, b.Reg(v))))
}

// FromWord returns the k whose bits are in the general register x.
func (b *Builder) FromWord(k ir.Kind, x Operand) *ir.Value {
	return b.Compute(ir.Bitcast, k, b.Wrap(ir.IntKind(k.Bits()), x))
}

// UpdateByExchange does the Atomic v with a loop, from the bits that were first seen in memory, and returns
// the old bits. Exchange gives what it found, and a Branch that is taken if that is not what was seen.
func (b *Builder) UpdateByExchange(v *ir.Value, first Operand, exchange func(seen, next Operand) (Operand, *Instr)) Operand {
	k, seen := v.Type.Kind, b.Wrap(ir.I64, first)
	done := b.newLabel(seen)
	b.repeat(&Loop{Short: true}, []*ir.Value{seen}, func(again *label) {
		next := b.Compute(AtomicOp(v), k, b.FromWord(k, b.Reg(seen)), b.Wrap(k, b.Reg(v.Args[2])))
		found, failed := exchange(b.Reg(seen), b.AsWord(next))
		b.Define(seen, found)
		b.fork(failed, again, done)
	})
	b.enter(done)
	return b.Reg(seen)
}
