package legalize

import (
	"cmp"
	"math"

	"github.com/lanes/lanes/gen/internal/ir"
)

// This file expands the conversions of floats to integers.

// fittingToI32 converts floats that fit, by whichever conversion is the target's own.
func (e expander) fittingToI32(x *ir.Value) *ir.Value {
	truncates := e.would(ir.FToS, x.Type.With(ir.I32), x.Type)
	return e.Convert(choose(truncates, ir.FToS, ir.FToSSat), ir.I32, x)
}

// fittingToU32 converts floats from 0 to below 2^32.
func (e expander) fittingToU32(x *ir.Value) *ir.Value {
	if x.Type.Kind == ir.F64 {
		return e.wrapToI32(x)
	}
	upper := e.DoInt(ir.Xor, e.fittingToI32(e.doFloat(ir.FSub, x, 0x1p31)), math.MinInt32)
	return e.Do(ir.Select, e.doFloat(ir.FLt, x, 0x1p31), e.fittingToI32(x), upper)
}

// toInt expands FToS and FToU to I64.
func (e expander) toInt(v *ir.Value) *ir.Value {
	x := v.Args[0]
	if v.Op == ir.FToU && e.would(ir.FToS, v.Type, x.Type) {
		// From 2^63 on the subtraction is exact, and from 2^64 on FToS gives just the top bit.
		large := e.Do(ir.FLe, e.Float(x.Type, 0x1p63), x)
		n := e.Convert(ir.FToS, ir.I64, e.Do(ir.Select, large, e.doFloat(ir.FSub, x, 0x1p63), x))
		return e.Do(ir.Select, large, e.DoInt(ir.Or, n, math.MinInt64), n)
	}
	// Both operations give for a value out of range what they give for -2^63.
	upTo := func(limit float64) *ir.Value {
		least := e.Float(x.Type, -0x1p63)
		return e.largeToInt(e.Do(ir.Select, e.doFloat(ir.FLt, x, limit), e.Do(ir.FGreater, x, least), least))
	}
	if v.Op == ir.FToU {
		return upTo(0x1p64)
	}
	return e.smallOr(x, func() *ir.Value { return upTo(0x1p63) })
}

// smallOr converts x to I64 if every lane is small, as an index is, and otherwise takes the other way.
func (e expander) smallOr(x *ir.Value, other func() *ir.Value) *ir.Value {
	limit, small := math.Ldexp(1, exactBits-1), func() *ir.Value { return e.smallToInt(e.Do(ir.FTrunc, x)) }
	if x.Type.Kind == ir.F32 {
		limit, small = 0x1p31, func() *ir.Value { return e.Convert(ir.SExt, ir.I64, e.fittingToI32(x)) }
	}
	return e.Rarely(e.Do(ir.Not, e.All(e.doFloat(ir.FLt, e.Do(ir.FAbs, x), limit))),
		func() []*ir.Value { return []*ir.Value{other()} }, func() []*ir.Value { return []*ir.Value{small()} })[0]
}

// largeToInt converts floats from -2^63 to below 2^64, modulo 2^64.
func (e expander) largeToInt(x *ir.Value) *ir.Value {
	// Adding the pivot rounds the upper half to a whole number, and what is left of x is small.
	whole := e.Convert(ir.FToF, ir.F64, e.Do(ir.FTrunc, x))
	upper := e.Do(ir.FMA, whole, e.Float(whole.Type, 0x1p-32), e.Float(whole.Type, pivot))
	lower := e.Do(ir.FMA, e.doFloat(ir.FSub, upper, pivot), e.Float(whole.Type, -0x1p32), whole)
	return e.Do(ir.Add, e.shifted(ir.Shl, e.As(ir.I64, upper), 32), e.smallToInt(lower))
}

func (e expander) toIntClamped(v *ir.Value) *ir.Value {
	x, k := v.Args[0], v.Type.Kind
	switch {
	case v.Op == ir.FToUSat:
		return e.clamped(v, choose(k == ir.I32, e.fittingToU32, e.largeToInt))
	case e.would(ir.FToS, v.Type, x.Type):
		return e.clamped(v, func(x *ir.Value) *ir.Value { return e.Convert(ir.FToS, k, x) })
	}
	return e.smallOr(x, func() *ir.Value { return e.clamped(v, e.largeToInt) })
}

// clamped is the saturating conversion v, by one that only takes numbers in range.
func (e expander) clamped(v *ir.Value, convert func(*ir.Value) *ir.Value) *ir.Value {
	x, k := v.Args[0], v.Type.Kind
	least, most, limit := 0.0, int64(-1), math.Ldexp(1, k.Bits())
	if isSigned(v.Op) {
		least, most, limit = -limit/2, k.MaxInt(), limit/2
		x = e.Do(ir.Select, e.Do(ir.FEq, x, x), x, e.Float(x.Type, 0))
	}
	x = e.doFloat(ir.FGreater, x, least)
	if x.Type.Kind.Bits() > k.Bits() {
		return convert(e.doFloat(ir.FLesser, x, limit-1))
	}
	return e.Do(ir.Select, e.doFloat(ir.FLt, x, limit), convert(x), e.Const(v.Type, most))
}

// roundTrip computes T(int64(x)), for x of the float type T, without integers. It returns nil if v is something else.
func (e expander) roundTrip(v *ir.Value) *ir.Value {
	n := v.Args[0]
	toInt := cmp.Or(e.From(n, ir.FToS), e.From(n, ir.FToSSat))
	if v.Op != ir.SToF || n.Type.Kind != ir.I64 || toInt == nil || toInt.Args[0].Type != v.Type {
		return nil
	}
	// Adding zero turns -0 into the +0 that an integer gives. The greatest integer rounds to 2^63.
	x, least := toInt.Args[0], e.Float(v.Type, -0x1p63)
	whole := e.Do(ir.FGreater, e.doFloat(ir.FAdd, e.Do(ir.FTrunc, x), 0), least)
	if toInt.Op == ir.FToS {
		return e.Do(ir.Select, e.doFloat(ir.FLt, x, 0x1p63), whole, least)
	}
	return e.Do(ir.Select, e.Do(ir.FEq, x, x), e.doFloat(ir.FLesser, whole, 0x1p63), e.Float(v.Type, 0))
}
