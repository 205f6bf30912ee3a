package vectortest

import (
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/test/irtest"
)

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
				counts := b.Do(ir.Add, b.Convert(ir.SExt, k, b.mask(t.Lanes)), b.Convert(ir.SExt, k, b.anyMask(t.Lanes)))
				b.check(b.Do(ir.Add, b.Do(ir.Sub, x, counts), b.Convert(ir.ZExt, k, b.mask(t.Lanes))))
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
