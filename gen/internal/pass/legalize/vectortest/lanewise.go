package vectortest

import (
	"math"

	"github.com/lanes/lanes/gen/internal/ir"
)

func (s *suite) lanewise() {
	for op := ir.Add; op <= ir.Select; op++ {
		kinds := ints
		switch {
		case op == ir.Length || op == ir.FMinInf || op == ir.FMaxInf:
			continue
		case op == ir.Select:
			kinds = numbers
		case op >= ir.FEq, op >= ir.FAdd && op < ir.Eq:
			kinds = floats
		}
		for _, k := range kinds {
			for _, t := range []ir.Type{k.Vector(64 / k.Size()), k.Vector(s.length())} {
				s.add(func(b *builder) { b.check(b.apply(op, b.vector(t), b.operand)) }, op, t)
			}
		}
	}
	for _, k := range floats {
		t := k.Vector(s.length())
		s.add(func(b *builder) {
			x, y, z := b.vector(t), b.vector(t), b.vector(t)
			b.check(b.Do(ir.FMA, b.Do(ir.FNeg, x), y, z))
			b.check(b.Do(ir.FMA, x, y, b.Do(ir.FNeg, z)))
			b.check(b.Do(ir.FMA, b.Splat(b.Load(k.Scalar(), b.buffer(k.Scalar(), anyLanes), b.Int(0)), 4), b.vector(k.Vector(4)), b.vector(k.Vector(4))))
			b.check(b.Do(ir.FMA, x, b.Do(ir.FNeg, y), b.Do(ir.FNeg, z)))
			for _, c := range []float64{0, math.Copysign(0, -1), 1, math.NaN()} {
				b.check(b.Do(ir.FMin, x, b.Float(t, c)))
				b.check(b.Do(ir.FMax, x, b.Float(t, c)))
			}
		}, "signs", t)
	}
}

// apply returns op of x and of as many more operands as it takes.
func (b *builder) apply(op ir.Op, x *ir.Value, operand func(ir.Type) *ir.Value) *ir.Value {
	args := []*ir.Value{x}
	for len(args) < op.Arity() {
		args = append(args, operand(x.Type))
	}
	switch {
	case op == ir.Select:
		args[0], args[2] = b.mask(x.Type.Lanes), x
	case op.IsDivision():
		args[1] = b.Do(ir.Select, b.DoInt(ir.Eq, args[1], 0), b.Const(x.Type, 3), args[1])
	case op.Arity() == 2 && b.IntN(4) == 0:
		args[0], args[1] = args[1], args[0]
	}
	return b.Do(op, args...)
}

// counts tries shifts with each sort of count, mostly in range.
func (s *suite) counts() {
	for op := ir.Shl; op <= ir.RotL; op++ {
		for _, k := range ints {
			t := k.Vector(s.length())
			s.add(func(b *builder) { b.checkCounts(op, t) }, op, "counts", t)
		}
	}
}

func (b *builder) checkCounts(op ir.Op, t ir.Type) {
	x, k, bits := b.vector(t), t.Kind, int64(t.Kind.Bits())
	for _, count := range []*ir.Value{
		b.Const(t, 1), b.Const(t, 3), b.Const(t, 8), b.Const(t, bits-1), b.Const(t, bits), b.Steps(t, 1),
		b.Splat(b.scalar(k), t.Lanes), b.Splat(b.DoInt(ir.And, b.scalar(k), bits-1), t.Lanes), b.DoInt(ir.And, b.vector(t), bits-1),
	} {
		b.check(b.Do(op, x, count))
	}
}

// limited returns a vector of which the compiler can tell that it needs only so many bits.
func (b *builder) limited(t ir.Type, bits int, signed bool) *ir.Value {
	if signed || b.IntN(2) == 0 {
		return b.within(b.vector(t), bits, signed)
	}
	return b.DoInt(ir.ShrU, b.vector(t), int64(t.Kind.Bits()-bits))
}

// within wraps x to so many bits.
func (b *builder) within(x *ir.Value, bits int, signed bool) *ir.Value {
	if spare := int64(x.Type.Kind.Bits() - bits); signed {
		return b.DoInt(ir.ShrS, b.DoInt(ir.Shl, x, spare), spare)
	}
	return b.DoInt(ir.And, x, 1<<bits-1)
}

// narrowValues tries the operations that have short cuts for small values, on both sides of each limit.
func (s *suite) narrowValues() {
	for k, widths := range [][]int{ir.I16: {7, 8, 9}, ir.I32: {8, 15, 16, 17, 23, 24, 31}, ir.I64: {16, 31, 32, 33, 51, 52}} {
		for _, bits := range widths {
			for _, signed := range []bool{false, true} {
				t := ir.Kind(k).Vector(s.length())
				s.add(func(b *builder) {
					x, y := b.limited(t, bits, signed), b.limited(t, bits, signed)
					for _, op := range []ir.Op{ir.Mul, ir.DivS, ir.RemU, ir.LtU} {
						b.check(b.apply(op, x, func(ir.Type) *ir.Value { return y }))
					}
					b.check(b.Convert(oneOf(s, ir.Trunc, ir.NarrowS, ir.NarrowU), t.Kind-1, x))
					b.check(b.Convert(ir.Trunc, ir.I8, b.Do(oneOf(s, ir.Add, ir.Sub, ir.MaxS, ir.MinS, ir.MinU, ir.AndNot, ir.Xor), x, y)))
					b.check(b.Do(ir.Clz, x))
					for _, narrow := range []*ir.Value{b.vector(t.With(t.Kind - 1)), b.limited(t.With(ir.I8), 7, false)} {
						index, length := b.Convert(oneOf(s, ir.SExt, ir.ZExt), t.Kind, narrow), b.Splat(b.scalar(t.Kind), t.Lanes)
						b.check(b.Do(ir.LtU, index, length))
						b.check(b.Do(ir.LeU, length, index))
					}
					low, high := b.Convert(ir.ZExt, t.Kind, b.vector(t.With(t.Kind-1))), b.Convert(ir.ZExt, t.Kind, b.vector(t.With(t.Kind-1)))
					b.check(b.Do(ir.Or, low, b.DoInt(ir.Shl, high, int64(t.Kind.Bits()/2))))
					b.check(b.Do(oneOf(s, ir.Clz, ir.PopCount), b.Convert(ir.ZExt, t.Kind, b.vector(t.With(ir.I8)))))
					if t.Kind >= ir.I32 {
						b.check(b.Convert(oneOf(s, ir.SToF, ir.UToF), oneOf(s, floats...), y))
					}
				}, t, "of", bits, "bits", signed)
			}
		}
	}
}

// inLoop checks what compute adds in the body of a loop, to which all that exists already is invariant.
func (b *builder) inLoop(compute func() *ir.Value) {
	b.For(b.Int(0), b.Int(1), 1, nil, func(*ir.Value, []*ir.Value) []*ir.Value {
		b.check(compute())
		return nil
	})
}

// invariants tries the operations that prepare an operand before a loop.
func (s *suite) invariants() {
	for _, k := range numbers {
		t, add, ops := k.Vector(s.length()), ir.Add, []ir.Op{ir.LtU, ir.LeU}
		if k.IsFloat() {
			t, add, ops = k.Vector(144), ir.FAdd, []ir.Op{ir.FMin, ir.FMax}
		}
		s.add(func(b *builder) {
			y := b.vector(t)
			for _, op := range ops {
				b.inLoop(func() *ir.Value { return b.Do(op, b.vector(t), y) })
				b.inLoop(func() *ir.Value { return b.Do(op, y, b.Do(add, b.vector(t), y)) })
			}
		}, "invariant", t)
	}
	for _, c := range []struct {
		kind ir.Kind
		bits int
	}{{ir.I8, 8}, {ir.I16, 16}, {ir.I32, 21}, {ir.I32, 22}, {ir.I32, 32}, {ir.I64, 50}, {ir.I64, 64}} {
		for _, op := range []ir.Op{ir.DivS, ir.DivU} {
			t, signed := c.kind.Vector(32), op == ir.DivS
			s.add(func(b *builder) {
				y := b.DoInt(ir.Or, b.limited(t, oneOf(s, 3, c.bits/2, c.bits), signed), 1)
				b.inLoop(func() *ir.Value {
					// Quotients go wrong at a multiple of the divisor, or just below one.
					x := b.limited(t, c.bits, signed)
					near := b.Do(ir.Sub, b.Do(ir.Mul, b.Do(op, x, y), y), b.limited(t, 1, false))
					return b.Do(op, b.within(near, c.bits, signed), y)
				})
			}, op, "by an invariant", t, c.bits)
		}
	}
}

func (s *suite) conversions() {
	convert := func(op ir.Op, from, to ir.Kind) {
		for _, n := range []int{64 / min(from.Size(), to.Size()), s.length()} {
			s.add(func(b *builder) { b.check(b.Convert(op, to, b.vector(from.Vector(n)))) }, op, from.Vector(n), to)
		}
	}
	for _, from := range ints {
		for to := from + 1; to <= ir.I64; to++ {
			for op := ir.SExt; op <= ir.ZExt; op++ {
				convert(op, from, to)
			}
			for op := ir.Trunc; op <= ir.NarrowU; op++ {
				convert(op, to, from)
			}
		}
	}
	for _, float := range floats {
		for _, k := range []ir.Kind{ir.I32, ir.I64} {
			convert(ir.SToF, k, float)
			convert(ir.UToF, k, float)
			for op := ir.FToS; op <= ir.FToUSat; op++ {
				if op != ir.FToU || k == ir.I64 {
					convert(op, float, k)
				}
			}
		}
		convert(ir.FToF, float, ir.F32+ir.F64-float)
	}
	convert(ir.F16ToF32, ir.I16, ir.F32)
	convert(ir.F32ToF16, ir.F32, ir.I16)
	for _, from := range ints {
		for _, to := range ints {
			bytes := max(from.Size(), to.Size()) * s.length()
			s.add(func(b *builder) {
				b.check(b.Op(ir.Bitcast, to.Vector(bytes/to.Size()), b.vector(from.Vector(bytes/from.Size()))))
			}, ir.Bitcast, from, to, bytes)
		}
	}
}
