package amd64

import (
	"maps"

	"github.com/lanes/lanes/gen/internal/backend/target"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/internal/isa"
)

// This file holds the population counts, compressions and double shifts of VPOPCNTDQ, BITALG and VBMI2.

// countsBits reports whether a PopCount on lanes of kind k is one instruction.
func (l *level) countsBits(k ir.Kind) bool {
	return l.evex && l.features.Has(either(k.Size() >= 4, isa.VPOPCNTDQ, isa.BITALG))
}

// shiftsDouble reports whether one instruction shifts lanes of kind k and fills them from others.
func (l *level) shiftsDouble(k ir.Kind) bool { return l.features.Has(isa.VBMI2) && k != ir.I8 }

// compressedBytes returns the narrowest lane that an instruction compresses or expands, or 0 if none does.
func (l *level) compressedBytes() int {
	if !l.evex {
		return 0
	}
	return either(l.features.Has(isa.VBMI2), 1, 4)
}

// withBitCosts returns costs, less what these features save.
func (l *level) withBitCosts(costs *target.Costs) *target.Costs {
	own := *costs
	own.Sequences, own.CompressedBytes = maps.Clone(costs.Sequences), l.compressedBytes()
	set := func(op ir.Op, k ir.Kind, instructions int) {
		row := own.Sequences[op]
		row[k-ir.I8] = instructions
		own.Sequences[op] = row
	}
	for k := ir.I8; k <= ir.I64; k++ {
		if l.countsBits(k) {
			set(ir.PopCount, k, 1)
			set(ir.Ctz, k, 3)
		}
		if l.shiftsDouble(k) {
			set(ir.RotL, k, 1)
		}
	}
	return &own
}

// rotateShorts shifts each lane with itself as the filling.
func (l *lowerer) rotateShorts(v *ir.Value) *ir.Value {
	x := v.Args[0]
	if count, ok := v.Args[1].Bits(); ok {
		return l.immediate("VPSHLDW", v.Type, int(count%16), x, x)
	}
	return l.flagged("VPSHLDVW", v.Type, overwrites, v.Args[1], x, x)
}

// doubleShift returns one instruction for x<<c | y>>(bits-c) with a constant c, or nil.
func (l *lowerer) doubleShift(v *ir.Value) *ir.Value {
	k := v.Type.Kind
	if v.Op != ir.Or || k == ir.Bool || !l.shiftsDouble(k) {
		return nil
	}
	for i, arg := range v.Args {
		left, right := l.From(arg, ir.Shl), l.From(v.Args[1-i], ir.ShrU)
		if left == nil || right == nil || left.Type != v.Type || right.Type != v.Type {
			continue
		}
		if c, ok := left.Args[1].Int(); ok && c > 0 && c < int64(k.Bits()) && right.Args[1].Is(int64(k.Bits())-c) {
			return l.immediate("VPSHLD"+laneSuffix(k), v.Type, int(c), right.Args[0], left.Args[0])
		}
	}
	return nil
}
