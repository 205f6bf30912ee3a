package ir

import "math"

// ComposeDotBF16 computes a DotBF16, of scalars or vectors, by fused multiply-adds. In a Fast function it keeps subnormals.
func ComposeDotBF16(b *Builder, sum, x, y *Value) *Value {
	const leastNormal = 0x1p-126
	// zeroIf returns v, or a zero of its sign where |test| < limit.
	zeroIf := func(v, test *Value, limit float64) *Value {
		if b.Func.Fast {
			return v
		}
		bits, tiny := b.Convert(Bitcast, I32, v), b.Do(FLt, b.Do(FAbs, test), b.Float(test.Type, limit))
		return b.Convert(Bitcast, F32, b.Do(Select, tiny, b.DoInt(And, bits, math.MinInt32), bits))
	}
	flushed := func(v *Value) *Value { return zeroIf(v, v, leastNormal) }
	odd := func(pairs *Value) *Value { return b.DoInt(And, pairs, -1<<16) }
	even := func(pairs *Value) *Value { return b.DoInt(Shl, pairs, 16) }
	sum = flushed(sum)
	for _, half := range []func(*Value) *Value{odd, even} {
		p, q := flushed(b.Convert(Bitcast, F32, half(x))), flushed(b.Convert(Bitcast, F32, half(y)))
		// An FMA rounds 2^-126 - 2^-150 up to a normal number, but it must go. Twice that has all 24 bits.
		// Where doubling an operand overflows, the test fails, and rightly: the sum is then the addend, zero or large.
		twice := b.Do(FMA, b.Do(FAdd, p, p), q, b.Do(FAdd, sum, sum))
		sum = zeroIf(b.Do(FMA, p, q, sum), twice, 2*leastNormal)
	}
	return sum
}
