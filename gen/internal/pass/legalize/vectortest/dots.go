package vectortest

import (
	"math"

	"github.com/lanes/lanes/gen/internal/ir"
)

func (s *suite) wordDots() {
	for _, n := range []int{1, 4, 8, 16, 35} {
		s.dots(ir.I16.Vector(2*n), ir.I32.Vector(n), ir.DotSignedX|ir.DotSignedY)
	}
}

// bfloat16Dots draws factors and sums of every size, of one size, so that the order of the steps shows,
// and where the products are too small for a float32 but take the sum across the least normal number.
func (s *suite) bfloat16Dots() {
	near := func(exponent, spread int, fraction uint32) uint32 {
		return math.Float32bits(float32(math.Ldexp(1, exponent+s.IntN(2*spread+1)-spread))) | s.Uint32()&(1<<31|fraction)
	}
	factors := func(call int, random uint64) uint64 {
		exponent := []int{0, 0, -63, -75, -75, 0}[call]
		return oneIf(call == 0, random, uint64(near(exponent, oneIf(call == 5, 127, 1), 0x7f0000)|near(exponent, 1, 0x7f0000)>>16))
	}
	sums := func(call int, random uint64) uint64 {
		return []uint64{random, uint64(near(4, 4, 1<<23-1)), uint64(near(-126, 2, 1<<23-1)), uint64(near(-126, 0, 0)), uint64(near(-126, 0, 1)), 0}[call]
	}
	for _, n := range []int{1, 3, 4, 8, 16, 35, 64} {
		s.add(func(b *builder) {
			t, pairs := ir.F32.Vector(n), ir.I32.Vector(n)
			repeated := b.Splat(b.Load(ir.I32.Scalar(), b.buffer(ir.I32.Scalar(), factors), b.Int(0)), n)
			for _, y := range []*ir.Value{b.vectorOf(pairs, factors), repeated, b.operand(pairs)} {
				b.check(b.Op(ir.DotBF16, t, b.vectorOf(t, sums), b.vectorOf(pairs, factors), y))
			}
		}, ir.DotBF16, n)
	}
}

func oneIf[T any](cond bool, x, y T) T {
	if cond {
		return x
	}
	return y
}
