package vectortest

import "github.com/lanes/lanes/gen/internal/ir"

// bitLengths has less than a register of any kind, exactly one of each, and more.
var bitLengths = []int{2, 3, 8, 16, 32, 64, 100}

func (s *suite) bitCounts() {
	for _, k := range ints {
		for _, n := range bitLengths {
			t := k.Vector(n)
			s.add(func(b *builder) {
				b.check(b.Do(ir.PopCount, b.vector(t)))
				b.check(b.Do(ir.Ctz, b.vector(t)))
				b.check(b.Do(ir.Select, b.mask(n), b.Do(ir.PopCount, b.operand(t)), b.operand(t)))
			}, ir.PopCount, t)
		}
	}
}

// compressions has the narrow lanes, all that end in zeros, and their inverses.
func (s *suite) compressions() {
	for _, k := range numbers {
		for _, n := range bitLengths {
			t := k.Vector(n)
			s.add(func(b *builder) {
				x, mask := b.vector(t), b.mask(n)
				if n <= 64 && b.IntN(2) == 0 {
					mask = b.Op(ir.MaskFromBits, mask.Type, b.scalar(ir.I64))
				}
				b.check(b.OpAux(ir.Compress, t, ir.ZeroRest, x, mask))
				if k.Size() < 4 {
					b.Op(ir.StoreCompress, ir.Type{}, b.buffer(t, anyLanes), b.Int(0), x, mask)
				}
			}, ir.Compress, "with zeros", t)
			s.add(func(b *builder) { b.check(b.Op(ir.Expand, t, b.vector(t), b.mask(n))) }, ir.Expand, t)
		}
	}
}

func (s *suite) doubleShifts() {
	for _, k := range ints {
		for _, n := range []int{3, 32} {
			t := k.Vector(n)
			s.add(func(b *builder) {
				for _, missing := range []int64{0, 0, 1} {
					c := 1 + b.Int64N(int64(k.Bits()-1))
					b.check(b.Do(ir.Or, b.DoInt(ir.Shl, b.vector(t), c), b.DoInt(ir.ShrU, b.vector(t), int64(k.Bits())-c-missing)))
					b.check(b.Do(ir.RotL, b.vector(t), b.operand(t)))
					b.check(b.DoInt(ir.RotL, b.vector(t), 5*c))
				}
			}, "double shift", t)
		}
	}
}
