package smallfloat

import (
	"math"
	"math/bits"
)

// Rounding to odd truncates, and sets the last bit if anything was lost. An inexact result is
// then never a tie of a format with at least two bits fewer, and lies on the same side of
// every such tie as the source, so rounding it again equals rounding the source once.

// OddFromFloat64 rounds x to odd.
func OddFromFloat64(x float64) float32 {
	nearest := float32(x)
	b := math.Float32bits(nearest)
	got, want := math.Abs(float64(nearest)), math.Abs(x)
	if got > want {
		b = (b - 1) | 1
	} else if got < want {
		b |= 1
	}
	return math.Float32frombits(b)
}

// OddFromUint64 rounds x to odd.
func OddFromUint64(x uint64) float32 {
	lost := uint64(1)<<uint(max(bits.Len64(x)-24, 0)) - 1
	return float32((x | (x&lost + lost)) &^ lost)
}

// OddFromInt64 rounds x to odd.
func OddFromInt64(x int64) float32 {
	sign := x >> 63
	abs := OddFromUint64(uint64((x ^ sign) - sign))
	return math.Float32frombits(math.Float32bits(abs) | uint32(sign)&signBit)
}
