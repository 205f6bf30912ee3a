package ir

import "math"

// Arithmetic is what a formula is written with: a Builder, or a back end's stand-in for one.
type Arithmetic interface {
	Do(op Op, args ...*Value) *Value
	Const(t Type, x int64) *Value
}

// Compose computes a binary operation from simpler ones, for scalars and vectors alike, or returns nil if it has no formula.
// Every target falls back on these, so an operation that has one runs everywhere.
func Compose(a Arithmetic, op Op, x, y *Value) *Value {
	k := x.Type.Kind
	by := func(op Op, x *Value, c int64) *Value { return a.Do(op, x, a.Const(x.Type, c)) }
	top := int64(k.Bits() - 1)
	saturate := func(wrapped *Value, signs Op) *Value {
		overflow := a.Do(signs, a.Do(Xor, wrapped, x), a.Do(Xor, x, y))
		return a.Do(Select, by(LtS, overflow, 0), by(Xor, by(ShrS, x, top), k.MaxInt()), wrapped)
	}
	switch op {
	case AvgU:
		return a.Do(Sub, a.Do(Or, x, y), by(ShrU, a.Do(Xor, x, y), 1))
	case RotL:
		return a.Do(Or, a.Do(Shl, x, by(And, y, top)), a.Do(ShrU, x, by(And, a.Do(Neg, y), top)))
	case AddSatU:
		return a.Do(Add, a.Do(MinU, x, a.Do(Not, y)), y)
	case SubSatU:
		return a.Do(Sub, a.Do(MaxU, x, y), y)
	case AddSatS:
		return saturate(a.Do(Add, x, y), AndNot)
	case SubSatS:
		return saturate(a.Do(Sub, x, y), And)
	case FLesser:
		return a.Do(Select, a.Do(FLt, x, y), x, y)
	case FGreater:
		return a.Do(Select, a.Do(FLt, y, x), x, y)
	}
	return nil
}

// Clamp limits x to what op, which is NarrowS or NarrowU, can give in kind to. The result is as wide as x.
func Clamp(a Arithmetic, op Op, to Kind, x *Value) *Value {
	lo, hi := to.MinInt(), to.MaxInt()
	if op == NarrowU {
		lo, hi = 0, 2*hi+1
	}
	return a.Do(MinS, a.Do(MaxS, x, a.Const(x.Type, lo)), a.Const(x.Type, hi))
}

// FromSaturating computes op, which is FToS or FToU, of type t. It is for targets whose own conversions clamp:
// saturate gives FToSSat or FToUSat of x, and may give anything for a NaN.
func FromSaturating(a Arithmetic, op Op, t Type, x *Value, saturate func(Op) *Value) *Value {
	below := func(limit float64) *Value { return a.Do(FLt, x, a.Const(x.Type, int64(x.Type.Kind.FloatBits(limit)))) }
	least := a.Const(t, t.Kind.MinInt())
	if op == FToS {
		return a.Do(Select, below(math.Ldexp(1, t.Kind.Bits()-1)), saturate(FToSSat), least)
	}
	return a.Do(Select, below(0), saturate(FToSSat), a.Do(Select, below(0x1p64), saturate(FToUSat), least))
}
