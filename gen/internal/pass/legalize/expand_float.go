package legalize

import (
	"math"

	"github.com/lanes/lanes/gen/internal/ir"
)

const (
	// pivot is a float64 to which adding an integer of up to exactBits just adds it to the bits.
	pivot     = 0x1.8p52
	exactBits = 51
)

func (e expander) doFloat(op ir.Op, x *ir.Value, y float64) *ir.Value {
	return e.Do(op, x, e.Float(x.Type, y))
}

// onBits applies a bitwise operation to floats.
func (e expander) onBits(op ir.Op, x, y *ir.Value) *ir.Value {
	k := intOf(x.Type.Kind)
	return e.As(x.Type.Kind, e.Do(op, e.As(k, x), e.As(k, y)))
}

func (e expander) floatSign(v *ir.Value) *ir.Value {
	sign := uint64(1) << (v.Type.Kind.Bits() - 1)
	if v.Op == ir.FNeg {
		return e.onBits(ir.Xor, v.Args[0], e.Bits(v.Type, sign))
	}
	return e.onBits(ir.And, v.Args[0], e.Bits(v.Type, ^sign))
}

// floatExtreme starts from a comparison that gives x for a NaN or for two zeros.
func (e expander) floatExtreme(v *ir.Value) *ir.Value {
	x, y, least := v.Args[0], v.Args[1], v.Op == ir.FMin
	if e.invariant(x) {
		x, y = y, x
	}
	op, negativeZero := choose(least, ir.FLesser, ir.FGreater), e.Float(v.Type, math.Copysign(0, -1))
	first := e.Do(op, y, x)
	if !e.invariant(y) {
		second := e.Do(op, x, y)
		either := e.onBits(ir.Or, first, second)
		return choose(least, either, e.Do(ir.FSub, either, e.onBits(ir.Xor, first, second)))
	}
	// That is wrong only if y is a NaN or the zero that wins. Then y is mixed in, and otherwise the zero that loses.
	winner, loser := e.Float(v.Type, 0), negativeZero
	if least {
		winner, loser = loser, winner
	}
	k := intOf(v.Type.Kind)
	mend := e.Do(ir.Select, e.Do(ir.Or, e.Do(ir.FNe, y, y), e.Do(ir.Eq, e.As(k, y), e.As(k, winner))), y, loser)
	switch {
	case mend == loser:
		return first
	case least:
		return e.onBits(ir.Or, first, mend)
	}
	return e.Do(ir.FAdd, first, mend)
}

// smallToInt converts whole float64s of up to exactBits.
func (e expander) smallToInt(x *ir.Value) *ir.Value {
	return e.DoInt(ir.Sub, e.As(ir.I64, e.doFloat(ir.FAdd, x, pivot)), int64(math.Float64bits(pivot)))
}

// wrapToI32 returns the lower half of the whole part of float64s of up to exactBits.
func (e expander) wrapToI32(x *ir.Value) *ir.Value {
	return e.Convert(ir.Trunc, ir.I32, e.As(ir.I64, e.doFloat(ir.FAdd, e.Do(ir.FTrunc, x), pivot)))
}

// smallToFloat converts I64s of up to exactBits.
func (e expander) smallToFloat(x *ir.Value) *ir.Value {
	return e.doFloat(ir.FSub, e.As(ir.F64, e.DoInt(ir.Add, x, int64(math.Float64bits(pivot)))), pivot)
}

func (e expander) toFloat(v *ir.Value) *ir.Value {
	x, to, signed := v.Args[0], v.Type.Kind, isSigned(v.Op)
	if whole := e.roundTrip(v); whole != nil {
		return whole
	}
	need := e.Width(x).As(signed)
	switch {
	case need <= choose(signed, 32, 31):
		return e.Convert(ir.SToF, to, e.Resize(ir.SExt, ir.I32, x))
	case x.Type.Kind == ir.I32 && to == ir.F32:
		part := func(i int) *ir.Value { return e.Convert(ir.SToF, to, e.field(x, i, 16, false)) }
		return e.Do(ir.FMA, part(1), e.Float(v.Type, 0x1p16), part(0))
	case x.Type.Kind == ir.I32:
		return e.doFloat(ir.FAdd, e.Convert(ir.SToF, to, e.DoInt(ir.Xor, x, math.MinInt32)), 0x1p31)
	case need <= exactBits:
		return e.Convert(ir.FToF, to, e.smallToFloat(x))
	case to == ir.F32:
		return e.Convert(ir.FToF, to, e.towardFloat32(v.Op, x))
	}
	// Each half becomes the fraction of a float. Taking the exponents' worth away is exact, so only the sum rounds.
	bias := choose(signed, 0x1p84+0x1p63, 0x1p84)
	upper := e.As(to, e.DoInt(ir.Xor, e.field(x, 1, 32, false), int64(math.Float64bits(bias))))
	lower := e.As(to, e.DoInt(ir.Or, e.half(x, 0), int64(math.Float64bits(0x1p52))))
	return e.Do(ir.FAdd, e.doFloat(ir.FSub, upper, bias+0x1p52), lower)
}

// towardFloat32 converts I64s to float64s that have the same nearest float32.
func (e expander) towardFloat32(op ir.Op, x *ir.Value) *ir.Value {
	large := func() []*ir.Value { return []*ir.Value{e.Convert(op, ir.F64, e.roundToOdd(x, isSigned(op)))} }
	if e.takes(&ir.Value{Op: op, Type: x.Type.With(ir.F64), Args: []*ir.Value{x}}) {
		return large()[0]
	}
	beyond := e.shifted(ir.ShrU, e.DoInt(ir.Add, x, choose[int64](isSigned(op), 1<<(exactBits-1), 0)), exactBits)
	return e.Rarely(e.Do(ir.Not, e.All(e.DoInt(ir.Eq, beyond, 0))), large, func() []*ir.Value { return []*ir.Value{e.smallToFloat(x)} })[0]
}

// roundToOdd cuts large I64s to what a float64 holds, in a way that leaves their nearest float32 the same.
func (e expander) roundToOdd(x *ir.Value, signed bool) *ir.Value {
	const lost = 1<<11 - 1
	odd := e.DoInt(ir.And, e.Do(ir.Or, x, e.DoInt(ir.Add, e.DoInt(ir.And, x, lost), lost)), ^lost)
	top := e.shifted(ir.ShrU, e.DoInt(ir.Add, x, choose[int64](signed, 1<<52, 0)), 53)
	return e.Do(ir.Select, e.DoInt(ir.Eq, top, 0), x, odd)
}
