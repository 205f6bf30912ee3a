package amd64

import (
	"maps"

	"github.com/lanes/lanes/gen/internal/backend/target"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/legalize"
	"github.com/lanes/lanes/internal/isa"
)

// This file holds what GFNI does. A map of a byte's bits that is linear over GF(2) is one instruction.

const affineName, affineInverseName = "VGF2P8AFFINEQB", "VGF2P8AFFINEINVQB"

// takesByGFNI reports whether v is for a GFNI instruction that the level has.
func (l *level) takesByGFNI(r *legalize.Rewriter, v *ir.Value) bool {
	if !l.features.Has(isa.GFNI) {
		return false
	}
	switch v.Op {
	case ir.GFMul, ir.GFInverse, ir.GFAffine:
		return true
	case ir.BitReverse:
		return v.Type.Kind == ir.I8
	case ir.Shl, ir.ShrU, ir.ShrS, ir.RotL:
		return v.Type.Kind == ir.I8 && r.Uniform(v.Args[1]) != nil && (v.Op != ir.Shl || !v.Args[1].Is(1))
	}
	return false
}

func (l *lowerer) byGFNI(v *ir.Value) *ir.Value {
	x, lanes := v.Args[0], registerOf(v)/8
	switch v.Op {
	case ir.GFMul:
		return l.flagged("VGF2P8MULB", v.Type, maskable, v.Args...)
	case ir.GFInverse:
		return l.immediate(affineInverseName, v.Type, 0, l.Bits(ir.I64.Vector(lanes), ir.IdentityMatrix), x)
	case ir.GFAffine:
		if inverse := l.From(uncast(x), ir.GFInverse); inverse != nil {
			return l.immediate(affineInverseName, v.Type, int(v.Aux), v.Args[1], inverse.Args[0])
		}
		return l.immediate(affineName, v.Type, int(v.Aux), v.Args[1], x)
	}
	return l.immediate(affineName, v.Type, 0, l.Splat(l.matrixOf(v), lanes), x)
}

// matrixOf returns the matrix of a shift or rotation by one count that is not a constant. Byte 7-k of it says
// which bit becomes bit k, so the bytes of the identity move against the bits.
func (l *lowerer) matrixOf(v *ir.Value) *ir.Value {
	identity, count := l.Int(ir.IdentityMatrix), l.DoInt(ir.Shl, l.Convert(ir.ZExt, ir.I64, l.Uniform(v.Args[1])), 3)
	switch v.Op {
	case ir.Shl:
		return l.Do(ir.ShrU, identity, count)
	case ir.RotL:
		return l.Do(ir.RotL, identity, l.Do(ir.Neg, count))
	case ir.ShrU:
		return l.Do(ir.Shl, identity, count)
	}
	signs := l.Bits(count.Type, 0x8080808080808080)
	return l.Do(ir.Xor, l.Do(ir.Shl, l.Do(ir.Xor, identity, signs), count), signs)
}

// withGFNI returns costs that know of the instructions for bytes, if the level has them.
func (l *level) withGFNI(costs *target.Costs) *target.Costs {
	if !l.features.Has(isa.GFNI) {
		return costs
	}
	c := *costs
	c.MapsBytes, c.Sequences = true, maps.Clone(c.Sequences)
	c.Sequences[ir.BitReverse] = [4]int{1, 2, 2, 2}
	for op, n := range map[ir.Op]int{ir.Shl: 5, ir.ShrU: 7, ir.ShrS: 10, ir.RotL: 15} {
		sequences := c.Sequences[op]
		sequences[0] = min(sequences[0], n)
		c.Sequences[op] = sequences
	}
	return &c
}

// shiftByProduct rewrites a shift of bytes that has a count for each lane. To the left it is a product with
// a power of x, which needs no reduction once the bits that would leave are cleared. To the right it is the mirror image.
func (l *level) shiftByProduct(r *legalize.Rewriter, v *ir.Value) *ir.Value {
	x, count := v.Args[0], v.Args[1]
	if !l.features.Has(isa.GFNI) || v.Type.Kind != ir.I8 || r.Uniform(count) != nil || l.evex && v.Op != ir.Shl {
		return nil
	}
	switch v.Op {
	case ir.ShrU:
		return r.Do(ir.BitReverse, r.Do(ir.Shl, r.Do(ir.BitReverse, x), count))
	case ir.ShrS:
		signs := r.Op(ir.SExt, v.Type, r.DoInt(ir.LtS, x, 0))
		return r.Do(ir.Xor, r.Do(ir.ShrU, r.Do(ir.Xor, x, signs), count), signs)
	}
	shifted := func(op ir.Op, c uint64) *ir.Value {
		t := byteVector(blockBytes)
		entries := make([]uint64, t.Lanes)
		for n := range entries {
			entries[n] = op.Lane()(ir.I8, ir.I8, c, uint64(n), 0)
		}
		return r.Op(ir.Lookup, v.Type, r.Lanes(t, entries), count)
	}
	return r.Do(ir.GFMul, r.Do(ir.And, x, shifted(ir.ShrU, 0xff)), shifted(ir.Shl, 1))
}
