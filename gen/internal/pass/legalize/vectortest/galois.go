package vectortest

import "github.com/lanes/lanes/gen/internal/ir"

func (s *suite) carryless() {
	for _, n := range []int{2, 4, 6, 8, 18} {
		t := ir.I64.Vector(n)
		s.add(func(b *builder) {
			x := b.vector(t)
			for odd := range int64(4) {
				b.check(b.OpAux(ir.CarrylessMul, t, odd, x, b.operand(t)))
			}
		}, ir.CarrylessMul, t)
		s.add(func(b *builder) { b.checkFolds(t) }, ir.CarrylessMul, "in a loop", t)
	}
}

// checkFolds carries products round a loop and through a branch, beside a sum of them.
func (b *builder) checkFolds(t ir.Type) {
	factor, data := b.operand(t), b.vector(t)
	loop := b.For(b.Int(0), b.Int(3), 1, []*ir.Value{b.vector(t), data}, func(i *ir.Value, carried []*ir.Value) []*ir.Value {
		product := b.OpAux(ir.CarrylessMul, t, ir.OddX, carried[0], factor)
		bytes := b.DoInt(ir.ShrU, b.Op(ir.Bitcast, ir.I8.Vector(t.Size()), product), 3)
		next := b.If(b.DoInt(ir.Eq, i, 1),
			func() []*ir.Value { return []*ir.Value{b.Do(ir.Xor, b.Op(ir.Bitcast, t, bytes), data)} },
			func() []*ir.Value { return []*ir.Value{b.Do(ir.Sub, product, data)} })
		return []*ir.Value{next[0], b.Do(ir.Add, carried[1], product)}
	})
	b.check(loop.Results[0])
	b.check(loop.Results[1])
}

func (s *suite) fields() {
	for _, n := range []int{1, 2, 3, 8, 12} {
		words, bytes := ir.I64.Vector(n), ir.I8.Vector(8*n-s.IntN(2))
		s.add(func(b *builder) {
			x := b.vector(words)
			inverse := b.Op(ir.Bitcast, words, b.Do(ir.GFInverse, b.vector(ir.I8.Vector(8*n))))
			for _, matrices := range []*ir.Value{b.vector(words), b.Splat(b.scalar(ir.I64), n), b.Bits(words, b.Uint64())} {
				b.check(b.OpAux(ir.GFAffine, words, oneOf[int64](s, 0, 0x63, 0xf1), oneOf(s, x, x, inverse), matrices))
			}
		}, ir.GFAffine, words)
		s.add(func(b *builder) {
			x, factor := b.vector(bytes), b.Splat(b.scalar(ir.I8), bytes.Lanes)
			b.check(b.Do(ir.GFMul, x, b.vector(bytes)))
			b.check(b.Do(ir.Select, b.mask(bytes.Lanes), b.Do(ir.GFMul, b.operand(bytes), x), x))
			b.inLoop(func() *ir.Value { return b.Do(ir.GFMul, factor, b.vector(bytes)) })
			if n == 2 {
				b.check(b.Do(ir.GFInverse, x))
			}
		}, ir.GFMul, bytes)
	}
}

// byteMaps tries what moves the bits of a byte.
func (s *suite) byteMaps() {
	for _, n := range []int{3, 16, 97} {
		t := ir.I8.Vector(n)
		for op := ir.Shl; op <= ir.RotL; op++ {
			s.add(func(b *builder) { b.checkCounts(op, t) }, op, "counts", t)
			s.add(func(b *builder) { b.check(b.Do(op, b.vector(t), b.vector(t))) }, op, t)
		}
		for range 8 {
			s.add(func(b *builder) { b.checkChain(t) }, "chain", t)
		}
		for _, k := range ints {
			s.add(func(b *builder) { b.check(b.Do(ir.BitReverse, b.vector(t.With(k)))) }, ir.BitReverse, t.With(k))
		}
	}
}

// checkChain combines shifted and masked copies of a vector, with bits in common or without.
func (b *builder) checkChain(t ir.Type) {
	values := []*ir.Value{b.vector(t)}
	term := func(bits int64) *ir.Value {
		shifted := b.DoInt(oneOf(b.suite, ir.Shl, ir.ShrU, ir.ShrS, ir.RotL), oneOf(b.suite, values...), b.Int64N(9))
		return b.DoInt(ir.And, oneOf(b.suite, shifted, shifted, b.Do(ir.BitReverse, shifted), b.Do(ir.Add, shifted, shifted)), bits)
	}
	for range 3 {
		bits := b.Int64N(256)
		values = append(values, b.Do(oneOf(b.suite, ir.Xor, ir.Or, ir.Add), term(bits), term(oneOf(b.suite, ^bits, ^bits, -1))))
		b.check(values[len(values)-1])
	}
}
