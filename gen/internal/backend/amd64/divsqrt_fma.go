package amd64

import (
	"math"

	"github.com/lanes/lanes/gen/internal/ir"
)

// A loop that does little but divide or take roots gives some of its registers to the multipliers. They refine the CPU's
// estimate into a bound on each side of the true result, and if both round alike, that is the divider's answer. If not, or if an
// operand is tiny, infinite or NaN, or a divisor 0, the divider takes the whole vector iteration. An invariant divisor needs no estimate.
//
// Each detour returns its results, and the lanes in which they are sure to be the divider's.

// roots corrects a rough root by its remainder twice: with a little less than half its inverse, and with a little more.
// The true root lies between the two, so if they round alike, it rounds as they do, whatever the CPU's estimate was.
// An operand that is negative, -0 or infinite leaves a NaN.
func (s divideSplitter) roots(xs registers) (results registers, sure *ir.Value) {
	k := xs[0].Type.Kind
	// The step, in last places, is more than the error of the inverse.
	step := either[int64](k == ir.F64, 1<<27, either[int64](s.evex, 1<<10, 3<<11)+1<<6)
	unit := int64(k.FloatBits(2) - k.FloatBits(1))
	sure = s.noneTiny(xs, s.highExponent(k))
	results = each(xs, func(x *ir.Value) *ir.Value {
		nonzero := s.Convert(ir.Bitcast, k, s.DoInt(ir.MaxU, s.bits(x), unit))
		estimate := s.Do(ir.FInverseRoot, nonzero)
		root, halfInverse := s.Do(ir.FMul, x, estimate), s.stepped(estimate, -unit)
		if k == ir.F64 {
			miss := s.shortfall(s.Float(x.Type, 0.5), root, halfInverse)
			root, halfInverse = s.Do(ir.FMA, root, miss, root), s.Do(ir.FMA, halfInverse, miss, halfInverse)
		}
		root = s.Do(ir.FMA, s.shortfall(x, root, root), halfInverse, root)
		remainder := s.shortfall(x, root, root)
		corrected := func(step int64) *ir.Value { return s.Do(ir.FMA, remainder, s.stepped(halfInverse, step), root) }
		sure = s.Do(ir.And, sure, s.Do(ir.FEq, corrected(-step), corrected(step)))
		return corrected(-step)
	})
	return results, sure
}

// quotientsBy corrects x * (1/y) by its remainder. That rounds correctly unless something underflows or overflows
// (Brisebarre, Muller and Raina, "Accelerating correctly rounded floating-point division when the divisor is known
// in advance", 2004), and an overflow leaves a NaN. A zero keeps its sign if y is positive. For any other y, no lane is sure.
func (s divideSplitter) quotientsBy(xs, ys registers) (results registers, sure *ir.Value) {
	t := xs[0].Type
	reach := either(t.Kind == ir.F32, 32, 320)
	power := func(exponent int) *ir.Value { return s.Float(t, math.Ldexp(1, exponent)) }
	moderate := s.fold(ir.And, each(ys, func(y *ir.Value) *ir.Value {
		return s.Do(ir.And, s.Do(ir.FLe, power(-reach), y), s.Do(ir.FLe, y, power(reach)))
	}))
	for i, x := range xs {
		inverse := s.Do(ir.FDiv, power(0), ys[i])
		rough := s.Do(ir.FMul, x, inverse)
		results = append(results, s.shortfall(rough, s.Do(ir.FMA, rough, ys[i], s.Do(ir.FNeg, x)), inverse))
	}
	high, total := s.highExponent(t.Kind), s.fold(ir.FAdd, results)
	sure = s.noneTiny(xs, s.Do(ir.Select, moderate, high, s.Const(high.Type, 0)))
	return results, s.Do(ir.And, sure, s.Do(ir.FEq, total, total))
}

// quotients brackets x/y as roots does a root. An overflow, or a y that is 0 or infinite, leaves a NaN.
func (s divideSplitter) quotients(xs, ys registers) (results registers, sure *ir.Value) {
	k := xs[0].Type.Kind
	// The lesser inverse falls short by the margin, which is more than its errors. The step, in last places, is over twice that.
	margin, step := either(k == ir.F32, 0x1p-21, 0x1p-40), either[int64](k == ir.F32, 1<<5, 1<<15)
	sure = s.noneTiny(xs, s.highExponent(k))
	for i, x := range xs {
		estimate := s.Do(ir.FInverse, ys[i])
		miss := s.shortfall(s.Float(x.Type, 1-margin), ys[i], estimate)
		if k == ir.F64 {
			miss = s.Do(ir.FMA, miss, miss, miss)
		}
		less := s.Do(ir.FMA, estimate, miss, estimate)
		rough := s.Do(ir.FMul, x, less)
		remainder := s.shortfall(x, rough, ys[i])
		quotient := s.Do(ir.FMA, remainder, less, rough)
		sure = s.Do(ir.And, sure, s.Do(ir.FEq, quotient, s.Do(ir.FMA, remainder, s.stepped(less, step), rough)))
		if !s.evex {
			sure = s.Do(ir.And, sure, s.Do(ir.FNe, estimate, s.Float(x.Type, 0)))
		}
		sign := s.DoInt(ir.And, s.bits(rough), ir.IntKind(k.Bits()).MinInt()) // which a zero may have lost
		results = append(results, s.Convert(ir.Bitcast, k, s.Do(ir.Or, s.bits(quotient), sign)))
	}
	return results, sure
}

// highExponent returns the two highest bits of a float's exponent. With either, its remainder cannot underflow.
func (s divideSplitter) highExponent(k ir.Kind) *ir.Value {
	return s.Const(ir.IntKind(k.Bits()).Vector(s.lanes), 3<<(k.Bits()-3))
}

// noneTiny returns the lanes in which the float before each x has one of the high bits. Before a zero comes a NaN.
func (s divideSplitter) noneTiny(xs registers, high *ir.Value) *ir.Value {
	keys := each(xs, func(x *ir.Value) *ir.Value {
		return s.Do(ir.And, s.DoInt(ir.Add, s.bits(x), -1), high)
	})
	hasAny := func(key *ir.Value) *ir.Value { return s.DoInt(ir.Ne, key, 0) }
	if s.evex {
		return s.fold(ir.And, each(keys, hasAny))
	}
	t := keys[0].Type
	words := each(keys, func(key *ir.Value) *ir.Value { return s.Op(ir.Bitcast, ir.I32.Vector(t.Size()/4), key) })
	return hasAny(s.Op(ir.Bitcast, t, s.fold(ir.MinU, words)))
}

// stepped moves floats away from 0 by so many last places.
func (s divideSplitter) stepped(x *ir.Value, places int64) *ir.Value {
	return s.Convert(ir.Bitcast, x.Type.Kind, s.DoInt(ir.Add, s.bits(x), places))
}

// shortfall returns goal - x*y, rounded once.
func (s divideSplitter) shortfall(goal, x, y *ir.Value) *ir.Value {
	return s.Do(ir.FMA, s.Do(ir.FNeg, x), y, goal)
}

func (s divideSplitter) bits(x *ir.Value) *ir.Value {
	return s.Convert(ir.Bitcast, ir.IntKind(x.Type.Kind.Bits()), x)
}
