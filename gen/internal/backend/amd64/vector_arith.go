package amd64

import (
	"math"

	"github.com/lanes/lanes/gen/internal/ir"
)

var shiftNames = map[ir.Op]string{ir.Shl: "VPSLL", ir.ShrU: "VPSRL", ir.ShrS: "VPSRA", ir.RotL: "VPROL"}

func (l *lowerer) shift(v *ir.Value) *ir.Value {
	x, k, count := v.Args[0], v.Type.Kind, l.Uniform(v.Args[1])
	name := shiftNames[v.Op] + laneSuffix(k)
	switch {
	case v.Op == ir.RotL && k == ir.I16:
		return l.rotateShorts(v)
	case count == nil:
		return l.byRow(v)
	case v.Op == ir.Shl && count.Is(1):
		return l.Do(ir.Add, x, x)
	case k == ir.I8:
		pairs := l.whole(ir.I16, x)
		moved := l.Do(v.Op, pairs, l.Splat(l.Convert(ir.ZExt, ir.I16, count), pairs.Type.Lanes))
		own := l.Do(v.Op, l.Const(count.Type, -1), count)
		return l.Do(ir.And, l.typed(v.Type, moved), l.Splat(own, v.Type.Lanes))
	case count.Op == ir.Const:
		return l.immediate(name, v.Type, int(either(v.Op == ir.RotL, count.Table[0]%64, min(count.Table[0], 64))), x)
	case l.hasRow(v.Op, k):
		return l.byRow(v)
	}
	return l.binary(name, v.Type, x, l.instr("VMOVQ", ir.I64.Vector(1), l.Convert(ir.ZExt, ir.I64, count)))
}

func (l *lowerer) multiply(v *ir.Value) *ir.Value {
	x, y, t := v.Args[0], v.Args[1], v.Type
	wx, wy := l.Width(x), l.Width(y)
	low := func(name string, x, y *ir.Value) *ir.Value { return l.binary(name, t, l.lowHalves(x), l.lowHalves(y)) }
	switch {
	case t.Kind == ir.I32 && max(wx.Signed, wy.Signed) <= 16 && min(wx.Unsigned, wy.Unsigned) < 16:
		// One of the upper halves is 0, so only the lower product counts. VPMULLD takes twice as long on Intel.
		return l.flagged("VPMADDWD", t, maskable, x, y)
	case t.Kind != ir.I64:
		return l.byRow(v)
	case max(wx.Unsigned, wy.Unsigned) <= 32:
		return low("VPMULUDQ", x, y)
	case max(wx.Signed, wy.Signed) <= 32:
		return low("VPMULDQ", x, y)
	case l.evex:
		return l.byRow(v)
	}
	var cross *ir.Value
	for i, factor := range v.Args {
		if l.Width(factor).Unsigned > 32 {
			product := low("VPMULUDQ", l.DoInt(ir.ShrU, factor, 32), v.Args[1-i])
			if cross != nil {
				product = l.Do(ir.Add, cross, product)
			}
			cross = product
		}
	}
	return l.Do(ir.Add, low("VPMULUDQ", x, y), l.DoInt(ir.Shl, cross, 32))
}

// lowHalves returns I64s whose lower 32 bits are those of x. On Intel a shift would take the multiplier's port, and a shuffle does not.
func (l *lowerer) lowHalves(x *ir.Value) *ir.Value {
	const oddLanes = 0b11_11_01_01
	if shift := l.From(x, ir.ShrU); shift != nil && shift.Type == x.Type && shift.Args[1].Is(32) {
		return l.immediate("VPSHUFD", x.Type, oddLanes, shift.Args[0])
	}
	return l.lowBits(x, math.MaxUint32)
}

// lowBits returns a value that agrees with x in the given bits.
func (l *lowerer) lowBits(x *ir.Value, bits uint64) *ir.Value {
	if and := l.From(x, ir.And); and != nil {
		if kept, ok := and.Args[1].Bits(); ok && kept&bits == bits {
			return and.Args[0]
		}
	}
	return x
}

func (l *lowerer) multiplyHigh(v *ir.Value) *ir.Value {
	if l.hasRow(v.Op, v.Type.Kind) {
		return l.byRow(v)
	}
	odd := func(x *ir.Value) *ir.Value {
		if l.Uniform(x) != nil {
			return x
		}
		return l.DoInt(ir.ShrU, l.whole(ir.I64, x), 32)
	}
	x, y, t := v.Args[0], v.Args[1], byteVector(registerOf(v))
	name := either(v.Op == ir.MulHiS, "VPMULDQ", "VPMULUDQ")
	evens, odds := l.binary(name, t, x, y), l.binary(name, t, odd(x), odd(y))
	return l.typed(v.Type, l.arrange(makePicks(t.Lanes, func(i int) pick { return pick{either(i%8 < 4, evens, odds), i | 4} })))
}

func (l *lowerer) fused(v *ir.Value) *ir.Value {
	var args [3]*ir.Value
	var negated [3]bool
	for i, arg := range v.Args {
		args[i] = arg
		if l.From(arg, ir.FNeg) != nil {
			args[i], negated[i] = l.From(arg, ir.FNeg).Args[0], true
		}
	}
	name := either(negated[0] != negated[1], "VFNM", "VFM") + either(negated[2], "SUB", "ADD") + "231" + packedSuffix(v.Type.Kind)
	return l.flagged(name, v.Type, overwrites|maskable, args[:]...)
}

// negated returns the value that x is the Not of, or nil.
func (l *lowerer) negated(x *ir.Value) *ir.Value {
	if not := l.From(x, ir.Not); not != nil {
		return not.Args[0]
	}
	return nil
}

func (l *lowerer) bitwise(v *ir.Value) *ir.Value {
	if simpler := l.withoutNot(v); simpler != nil {
		return simpler
	}
	if l.evex {
		return l.bitwiseEVEX(v)
	}
	if v.Op == ir.Not {
		return l.binary("VPXOR", v.Type, v.Args[0], l.Const(v.Type, -1))
	}
	if uncast(v.Args[0]).Type.Kind.IsFloat() {
		return l.instr("V"+bitwiseNames[v.Op]+"PS", v.Type, v.Args...)
	}
	return l.instr("VP"+bitwiseNames[v.Op], v.Type, v.Args...)
}

// bitwiseNames holds the stems of instructions whose operands, in Go's order, are those of the IR.
var bitwiseNames = map[ir.Op]string{ir.And: "AND", ir.Or: "OR", ir.Xor: "XOR", ir.AndNot: "ANDN"}

// withoutNot absorbs the Nots among the operands of a bitwise operation, or moves them to its result.
func (l *lowerer) withoutNot(v *ir.Value) *ir.Value {
	x, notX := v.Args[0], l.negated(v.Args[0])
	if v.Op == ir.Not {
		return notX
	}
	switch y, notY := v.Args[1], l.negated(v.Args[1]); {
	case v.Op == ir.AndNot && notY != nil:
		return l.Do(ir.And, x, notY)
	case v.Op == ir.And && notX != nil && notY != nil:
		return l.Do(ir.Not, l.Do(ir.Or, notX, notY))
	case v.Op == ir.Or && notX != nil && notY != nil:
		return l.Do(ir.Not, l.Do(ir.And, notX, notY))
	case v.Op == ir.And && notY != nil:
		return l.Do(ir.AndNot, x, notY)
	case v.Op == ir.And && notX != nil:
		return l.Do(ir.AndNot, y, notX)
	}
	return nil
}
