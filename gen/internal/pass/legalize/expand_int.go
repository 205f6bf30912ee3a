package legalize

import (
	"math"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

func isSigned(op ir.Op) bool {
	return op == ir.ShrS || op == ir.MulHiS || op == ir.DivS || op == ir.RemS || op == ir.SToF || op == ir.FToSSat
}

func (e expander) shifted(op ir.Op, x *ir.Value, count int) *ir.Value {
	if count == 0 {
		return x
	}
	return e.DoInt(op, x, int64(count))
}

// signs returns -1 in the negative lanes of x, and 0 in the others.
func (e expander) signs(x *ir.Value) *ir.Value { return e.Op(ir.SExt, x.Type, e.DoInt(ir.LtS, x, 0)) }

// field returns part i of each lane of x, extended. The parts have the given number of bits.
func (e expander) field(x *ir.Value, i, bits int, signed bool) *ir.Value {
	all := x.Type.Kind.Bits()
	if signed {
		return e.shifted(ir.ShrS, e.shifted(ir.Shl, x, all-bits*(i+1)), all-bits)
	}
	x = e.shifted(ir.ShrU, x, bits*i)
	if bits*(i+1) == all {
		return x
	}
	return e.DoInt(ir.And, x, 1<<bits-1)
}

// inPairs computes a binary operation in lanes of twice the width, the even lanes and then the odd,
// which needs no shuffles. Each result must be 0 outside the half that its lane came from.
func (e expander) inPairs(v *ir.Value, compute func(x, y *ir.Value, odd int) *ir.Value) *ir.Value {
	k, n := v.Type.Kind, v.Type.Lanes
	x, y := e.As(k+1, e.resized(v.Args[0], n+n%2, ir.Zero)), e.As(k+1, e.resized(v.Args[1], n+n%2, ir.Zero))
	return e.Slice(e.As(k, e.Do(ir.Or, compute(x, y, 0), compute(x, y, 1))), 0, n)
}

// half clears all but the lower or the upper half of each lane.
func (e expander) half(x *ir.Value, upper int) *ir.Value {
	bits := x.Type.Kind.Bits() / 2
	return e.DoInt(ir.And, x, (1<<bits-1)<<(bits*upper))
}

// promote multiplies in lanes of twice the width.
func (e expander) promote(v *ir.Value) *ir.Value {
	return e.inPairs(v, func(x, y *ir.Value, odd int) *ir.Value {
		if odd == 0 {
			return e.half(e.Do(ir.Mul, x, y), 0)
		}
		return e.Do(ir.Mul, e.shifted(ir.ShrU, x, v.Type.Kind.Bits()), e.half(y, 1))
	})
}

func (e expander) mulHigh(v *ir.Value) *ir.Value {
	x, y, bits := v.Args[0], v.Args[1], v.Type.Kind.Bits()
	switch {
	case bits < 64:
		return e.inPairs(v, func(x, y *ir.Value, odd int) *ir.Value {
			product := e.Do(ir.Mul, e.field(x, odd, bits, isSigned(v.Op)), e.field(y, odd, bits, isSigned(v.Op)))
			return choose(odd == 0, e.shifted(ir.ShrU, product, bits), e.half(product, 1))
		})
	case v.Op == ir.MulHiS:
		excess := e.Do(ir.Add, e.Do(ir.And, e.signs(x), y), e.Do(ir.And, e.signs(y), x))
		return e.Do(ir.Sub, e.Do(ir.MulHiU, x, y), excess)
	}
	part := func(x *ir.Value, i int) *ir.Value { return e.field(x, i, 32, false) }
	product := func(i, j int) *ir.Value { return e.Do(ir.Mul, part(x, i), part(y, j)) }
	first := e.Do(ir.Add, product(1, 0), part(product(0, 0), 1))
	second := e.Do(ir.Add, product(0, 1), part(first, 0))
	return e.Do(ir.Add, e.Do(ir.Add, product(1, 1), part(first, 1)), part(second, 1))
}

// divide goes through floats that hold both operands with a bit to spare,
// so that a quotient is never rounded up to the next integer.
func (e expander) divide(v *ir.Value) *ir.Value {
	x, y, k, signed := v.Args[0], v.Args[1], v.Type.Kind, isSigned(v.Op)
	need := e.Width(x).union(e.Width(y)).As(signed)
	quotient := func(via, float ir.Kind, convert ir.Op) *ir.Value {
		operand := func(x *ir.Value) *ir.Value { return e.Convert(convert, float, e.Resize(ir.Extension(signed), via, x)) }
		precision := choose(float == ir.F32, 24, 53)
		if !e.invariant(y) || need > precision-3 {
			return e.Do(ir.FDiv, operand(x), operand(y))
		}
		// The reciprocal is raised by more than two roundings can take away, and too little to reach another integer.
		raised := e.Float(v.Type.With(float), 1+math.Ldexp(1, 2-precision))
		return e.Do(ir.FMul, operand(x), e.Do(ir.FDiv, raised, operand(y)))
	}
	switch {
	case need < 32:
		q := quotient(ir.I32, choose(need < 24, ir.F32, ir.F64), ir.SToF)
		return e.Resize(ir.SExt, k, e.fittingToI32(q))
	case need <= exactBits:
		q := quotient(k, ir.F64, choose(signed, ir.SToF, ir.UToF))
		if k == ir.I32 {
			return e.wrapToI32(q)
		}
		return e.smallToInt(e.Do(ir.FTrunc, q))
	}
	const small = 1<<(exactBits-1) - 1
	allSmall := e.All(e.DoInt(ir.Eq, e.DoInt(ir.And, e.Do(ir.Or, x, y), ^small), 0))
	return e.If(allSmall,
		func() []*ir.Value {
			return []*ir.Value{e.Do(ir.DivU, e.DoInt(ir.And, x, small), e.DoInt(ir.And, y, small))}
		},
		func() []*ir.Value { return []*ir.Value{e.laneByLane(v)} })[0]
}

func (e expander) remainder(v *ir.Value) *ir.Value {
	quotient := e.Do(choose(isSigned(v.Op), ir.DivS, ir.DivU), v.Args...)
	return e.Do(ir.Sub, v.Args[0], e.Do(ir.Mul, quotient, v.Args[1]))
}

func (e expander) shift(v *ir.Value) *ir.Value {
	x, count, t, bits := v.Args[0], v.Args[1], v.Type, v.Type.Kind.Bits()
	wide := t.With(t.Kind + 1)
	switch {
	case v.Op == ir.ShrS && e.NonNegative(x):
		return e.Do(ir.ShrU, x, count)
	case v.Op == ir.ShrS && count.Is(int64(bits-1)):
		return e.signs(x)
	case v.Op == ir.ShrS && count.Op == ir.Const && e.Width(count).Unsigned <= log2(bits) && (bits == 64 || e.Uniform(count) != nil):
		sign := e.Do(ir.ShrU, e.Const(t, t.Kind.MinInt()), count)
		return e.Do(ir.Sub, e.Do(ir.Xor, e.Do(ir.ShrU, x, count), sign), sign)
	case v.Op == ir.ShrS && (bits == 64 || e.Uniform(count) != nil):
		return e.Do(ir.Xor, e.Do(ir.ShrU, e.Do(ir.Xor, x, e.signs(x)), count), e.signs(x))
	case v.Op == ir.Shl && count.Op == ir.Const:
		return e.Do(ir.Mul, x, e.Lanes(t, table(t.Lanes, func(i int) uint64 { return 1 << count.Table[i] })))
	case v.Op == ir.ShrU && bits == 16 && count.Op == ir.Const && !slices.Contains(count.Table, 0):
		return e.Do(ir.MulHiU, x, e.Lanes(t, table(t.Lanes, func(i int) uint64 { return 1 << 16 >> count.Table[i] })))
	case bits < 64 && e.would(v.Op, wide, wide, wide):
		return e.inPairs(v, func(x, count *ir.Value, odd int) *ir.Value {
			// The other half is cleared where its bits would be shifted in.
			count = e.field(count, odd, bits, false)
			switch {
			case odd == 1 && v.Op == ir.Shl:
				return e.Do(ir.Shl, e.half(x, 1), count)
			case odd == 0 && v.Op != ir.Shl:
				x = e.field(x, 0, bits, isSigned(v.Op))
			}
			return e.half(e.Do(v.Op, x, count), odd)
		})
	}
	return e.shiftInSteps(v)
}

// shiftInSteps shifts by each bit of the count in turn.
func (e expander) shiftInSteps(v *ir.Value) *ir.Value {
	x, count, bits := v.Args[0], v.Args[1], v.Type.Kind.Bits()
	if e.Width(count).Unsigned > log2(bits) {
		limited := e.DoInt(ir.MinU, count, int64(bits-1))
		if v.Op != ir.ShrS {
			x = e.Do(ir.Select, e.Do(ir.Eq, limited, count), x, e.Const(v.Type, 0))
		}
		count = limited
	}
	for bit := range log2(bits) {
		x = e.Do(ir.Select, e.hasBit(count, bit), e.shifted(v.Op, x, 1<<bit), x)
	}
	return x
}

func (e expander) hasBit(x *ir.Value, bit int) *ir.Value {
	return e.DoInt(ir.LtS, e.shifted(ir.Shl, x, x.Type.Kind.Bits()-1-bit), 0)
}

func (e expander) rotate(v *ir.Value) *ir.Value {
	x, count, k := v.Args[0], v.Args[1], v.Type.Kind
	if c, ok := count.Bits(); ok && c%8 == 0 {
		return e.shuffleBytes(x, func(i int) int { return (i - int(c/8)) & (k.Size() - 1) })
	}
	if scalar := e.Uniform(count); scalar != nil {
		count = scalar
	}
	left := e.DoInt(ir.And, count, int64(k.Bits()-1))
	right := e.Do(ir.Sub, e.Const(count.Type, int64(k.Bits())), left)
	if !count.Type.IsVector() {
		left, right = e.Splat(left, v.Type.Lanes), e.Splat(right, v.Type.Lanes)
	}
	return e.Do(ir.Or, e.Do(ir.Shl, x, left), e.Do(ir.ShrU, x, right))
}

func (e expander) extreme(v *ir.Value) *ir.Value {
	x, y, less := v.Args[0], v.Args[1], choose(v.Op == ir.MinS || v.Op == ir.MaxS, ir.LtS, ir.LtU)
	if v.Op == ir.MinS || v.Op == ir.MinU {
		return e.Do(ir.Select, e.Do(less, x, y), x, y)
	}
	return e.Do(ir.Select, e.Do(less, y, x), x, y)
}

func (e expander) negate(v *ir.Value) *ir.Value { return e.Do(ir.Sub, e.Const(v.Type, 0), v.Args[0]) }

func (e expander) absolute(v *ir.Value) *ir.Value {
	x := v.Args[0]
	return e.Do(ir.Select, e.DoInt(ir.LtS, x, 0), e.Do(ir.Neg, x), x)
}

func (e expander) narrow(v *ir.Value) *ir.Value {
	x, k, signed := v.Args[0], v.Type.Kind, v.Op == ir.NarrowS
	if e.Width(x).As(signed) > k.Bits() {
		x = ir.Clamp(e, v.Op, k, x)
	}
	return e.Convert(ir.Trunc, k, x)
}
