package vectortest

import (
	"math"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/irtest"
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
			t, bits := k.Vector(s.length()), int64(k.Bits())
			s.add(func(b *builder) {
				x := b.vector(t)
				for _, count := range []*ir.Value{
					b.Const(t, 1), b.Const(t, 3), b.Const(t, 8), b.Const(t, bits-1), b.Const(t, bits), b.Steps(t, 1),
					b.Splat(b.scalar(k), t.Lanes), b.Splat(b.DoInt(ir.And, b.scalar(k), bits-1), t.Lanes), b.DoInt(ir.And, b.vector(t), bits-1),
				} {
					b.check(b.Do(op, x, count))
				}
			}, op, "counts", t)
		}
	}
}

// limited returns a vector of which the compiler can tell that it needs only so many bits.
func (b *builder) limited(t ir.Type, bits int, signed bool) *ir.Value {
	spare := int64(t.Kind.Bits() - bits)
	if signed {
		return b.DoInt(ir.ShrS, b.vector(t), spare)
	}
	if b.IntN(2) == 0 {
		return b.DoInt(ir.ShrU, b.vector(t), spare)
	}
	return b.DoInt(ir.And, b.vector(t), 1<<bits-1)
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
					if t.Kind >= ir.I32 {
						b.check(b.Convert(oneOf(s, ir.SToF, ir.UToF), oneOf(s, floats...), y))
					}
				}, t, "of", bits, "bits", signed)
			}
		}
	}
}

func (s *suite) conversions() {
	convert := func(op ir.Op, from, to ir.Kind) {
		for _, n := range []int{64 / min(from.Size(), to.Size()), s.length()} {
			s.add(func(b *builder) { b.check(b.Convert(op, to, b.vectorOf(from.Vector(n), inRange(op, from, to)))) }, op, from.Vector(n), to)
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
				convert(op, float, k)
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

// inRange keeps a conversion from giving some value.
func inRange(op ir.Op, from, to ir.Kind) lanes {
	if op != ir.FToS && op != ir.FToU {
		return anyLanes
	}
	least, limit := 0.0, math.Ldexp(1, to.Bits())
	if op == ir.FToS {
		least, limit = -limit/2, limit/2
	}
	return func(_ int, x uint64) uint64 {
		if f := from.Float(x); f >= least && f < limit {
			return x
		}
		return from.FloatBits(limit) - 1
	}
}

// anyMask returns one of the ways to come by a mask.
func (b *builder) anyMask(n int) *ir.Value {
	t := ir.Bool.Vector(n)
	switch b.IntN(8) {
	case 0:
		return b.Splat(b.scalar(ir.Bool), n)
	case 1:
		return b.Lanes(t, irtest.Lanes(b.Rand, ir.Bool, n))
	case 2:
		if n <= 64 {
			return b.Op(ir.MaskFromBits, t, b.scalar(ir.I64))
		}
	case 3:
		return b.Do(ir.Not, b.mask(n))
	}
	return b.mask(n)
}

func (s *suite) masks() {
	for _, n := range append([]int{144}, lengths...) {
		for range 3 {
			s.add(func(b *builder) {
				mask := b.anyMask(n)
				b.check(b.Any(mask))
				b.check(b.All(mask))
				b.check(b.Op(ir.MaskBits, ir.I64.Scalar(), b.Slice(mask, 0, min(n, 64))))
				b.check(b.Extract(mask, b.IntN(n)))
				b.check(b.Reduce(oneOf(s, ir.And, ir.Or, ir.Xor), mask))
				b.check(b.OpAux(ir.Insert, mask.Type, int64(b.IntN(n)), mask, b.scalar(ir.Bool)))
			}, "mask tests", n)
			s.add(func(b *builder) {
				mask := b.anyMask(n)
				for range 3 {
					mask = b.apply(oneOf(s, ir.And, ir.Or, ir.Xor, ir.AndNot, ir.Not, ir.Eq, ir.Ne, ir.Select), mask,
						func(ir.Type) *ir.Value { return b.anyMask(n) })
				}
				b.check(mask)
			}, "mask logic", n)
		}
	}
	for _, k := range numbers {
		t := k.Vector(s.length())
		s.add(func(b *builder) {
			x, mask, ops := b.vector(t), b.mask(t.Lanes), []ir.Op{ir.Add, ir.Sub, ir.Or, ir.Xor, ir.Mul, ir.Abs}
			if k.IsFloat() {
				ops = []ir.Op{ir.FAdd, ir.FMA, ir.FSqrt}
				b.check(b.Do(ir.Select, mask, b.Do(ir.FMA, b.vector(t), b.vector(t), x), x))
			} else {
				b.check(b.Do(ir.Select, mask, b.DoInt(ir.Add, x, 1), x))
				b.check(b.Do(ir.Select, mask, b.Const(t, -1), x))
				b.check(b.Do(ir.Xor, b.Do(ir.AndNot, b.vector(t), b.Do(ir.Or, x, b.operand(t))), b.Do(ir.Not, x)))
				b.check(b.Do(ir.Or, b.Do(ir.And, x, b.vector(t)), b.Do(ir.AndNot, b.vector(t), x)))
				b.check(b.DoInt(oneOf(s, ir.Eq, ir.Ne), b.Do(ir.And, x, b.vector(t)), 0))
			}
			for _, op := range ops {
				b.check(b.Do(ir.Select, mask, b.apply(op, x, b.operand), oneOf(s, x, x, b.Const(t, 0))))
			}
			b.check(b.Do(ir.Select, mask, b.Const(t, 0), x))
			b.check(b.Do(ir.Select, b.scalar(ir.Bool), b.operand(t), x))
		}, "select", t)
	}
}

// control carries vectors and masks of mixed widths round loops and through branches.
func (s *suite) control() {
	for _, n := range lengths {
		t := oneOf(s, ints...).Vector(n)
		s.add(func(b *builder) {
			step, other, skip := b.vector(t), b.anyMask(n), b.scalar(ir.Bool)
			loop := b.For(b.Int(0), b.Int(4), 1, []*ir.Value{b.vector(t), b.anyMask(n)}, func(_ *ir.Value, in []*ir.Value) []*ir.Value {
				b.Exit(b.Do(ir.Not, b.Any(in[1])), step, other)
				x := b.Do(ir.Select, in[1], b.Do(ir.Add, in[0], step), in[0])
				return b.If(skip,
					func() []*ir.Value { return []*ir.Value{x, b.Do(ir.Xor, in[1], other)} },
					func() []*ir.Value { return []*ir.Value{b.Do(ir.Neg, x), b.Do(ir.And, in[1], b.Do(ir.LtU, x, step))} })
			})
			b.check(loop.Results[0])
			b.check(loop.Results[1])
		}, "loop", t)
	}
}
