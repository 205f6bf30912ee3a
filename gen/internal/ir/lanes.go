package ir

import (
	"math"
	"math/bits"
	"slices"
)

// This file holds the meaning of one lane for the rows of the table that need more than a line.

// Float returns the value of a float lane.
func (k Kind) Float(x uint64) float64 {
	if k == F32 {
		return float64(math.Float32frombits(uint32(x)))
	}
	return math.Float64frombits(x)
}

// FloatBits rounds x to a float lane.
func (k Kind) FloatBits(x float64) uint64 {
	if k == F32 {
		return uint64(math.Float32bits(float32(x)))
	}
	return math.Float64bits(x)
}

func hasZero(lanes []uint64) bool { return slices.Contains(lanes, 0) }

func pick(cond bool, x, y uint64) uint64 {
	if cond {
		return x
	}
	return y
}

func unsigned(f func(x, y uint64) uint64) LaneFunc {
	return func(_, _ Kind, x, y, _ uint64) uint64 { return f(x, y) }
}

func signed(f func(x, y int64) int64) LaneFunc {
	return func(k, _ Kind, x, y, _ uint64) uint64 { return uint64(f(k.Signed(x), k.Signed(y))) }
}

func float(f func(x, y float64) float64) LaneFunc {
	return func(k, _ Kind, x, y, _ uint64) uint64 { return k.FloatBits(f(k.Float(x), k.Float(y))) }
}

func unaryFloat(f func(float64) float64) LaneFunc {
	return func(k, _ Kind, x, _, _ uint64) uint64 { return k.FloatBits(f(k.Float(x))) }
}

func test(f func(k Kind, x, y uint64) bool) LaneFunc {
	return func(k, _ Kind, x, y, _ uint64) uint64 { return pick(f(k, x, y), math.MaxUint64, 0) }
}

func rotateLeft(k, _ Kind, x, y, _ uint64) uint64 {
	width := uint64(k.Bits())
	return x<<(y%width) | x>>(width-y%width)
}

func mulHighUnsigned(k, _ Kind, x, y, _ uint64) uint64 {
	hi, _ := bits.Mul64(x<<(64-k.Bits()), y)
	return hi
}

func mulHighSigned(k, _ Kind, x, y, _ uint64) uint64 {
	return mulHighUnsigned(k, k, x, y, 0) - pick(k.Signed(x) < 0, y, 0) - pick(k.Signed(y) < 0, x, 0)
}

func saturated(k Kind, negative bool) uint64 {
	return pick(negative, uint64(k.MinInt()), uint64(k.MaxInt()))
}

func addSaturatedSigned(k, _ Kind, x, y, _ uint64) uint64 {
	sum := x + y
	return pick(k.Signed((sum^x)&(sum^y)) < 0, saturated(k, k.Signed(x) < 0), sum)
}

func subSaturatedSigned(k, _ Kind, x, y, _ uint64) uint64 {
	diff := x - y
	return pick(k.Signed((x^y)&(diff^x)) < 0, saturated(k, k.Signed(x) < 0), diff)
}

// fusedMultiplyAdd rounds a float32 sum to odd in float64, so that the second rounding is exact.
func fusedMultiplyAdd(k, _ Kind, x, y, z uint64) uint64 {
	if k == F64 {
		return k.FloatBits(math.FMA(k.Float(x), k.Float(y), k.Float(z)))
	}
	product, addend := float64(k.Float(x)*k.Float(y)), k.Float(z)
	sum := product + addend
	part := sum - product
	lost := (product - (sum - part)) + (addend - part)
	if (lost > 0 || lost < 0) && math.Float64bits(sum)&1 == 0 {
		sum = math.Nextafter(sum, math.Copysign(math.Inf(1), lost))
	}
	return k.FloatBits(sum)
}

func signExtend(k, _ Kind, x, _, _ uint64) uint64 {
	return pick(k == Bool, -x, uint64(k.Signed(x)))
}

func narrowSigned(k, to Kind, x, _, _ uint64) uint64 {
	return uint64(min(max(k.Signed(x), to.MinInt()), to.MaxInt()))
}

func narrowUnsigned(k, to Kind, x, _, _ uint64) uint64 {
	return min(uint64(max(k.Signed(x), 0)), to.Wrap(math.MaxUint64))
}

func intToFloat[I int64 | uint64](to Kind, x I) uint64 {
	if to == F32 {
		return uint64(math.Float32bits(float32(x)))
	}
	return math.Float64bits(float64(x))
}

func truncateOrLeast(k, to Kind, x, _, _ uint64) uint64 {
	fits := k.Float(x) < math.Ldexp(1, to.Bits()-1)
	return pick(fits, floatToSigned(k, to, x, 0, 0), uint64(to.MinInt()))
}

func truncateWrapping(k, to Kind, x, _, _ uint64) uint64 {
	if f := k.Float(x); f >= 0 && f < 0x1p64 {
		return uint64(f)
	}
	return truncateOrLeast(k, to, x, 0, 0)
}

func floatToSigned(k, to Kind, x, _, _ uint64) uint64 {
	f := k.Float(x)
	switch {
	case math.IsNaN(f):
		return 0
	case math.Abs(f) >= math.Ldexp(1, to.Bits()-1):
		return saturated(to, f < 0)
	}
	return uint64(int64(f))
}

func floatToUnsigned(k, to Kind, x, _, _ uint64) uint64 {
	f := k.Float(x)
	switch {
	case !(f > 0):
		return 0
	case f >= math.Ldexp(1, to.Bits()):
		return math.MaxUint64
	}
	return uint64(f)
}

func halfToSingle(_, _ Kind, x, _, _ uint64) uint64 {
	sign, exponent, fraction := x>>15<<31, int(x>>10&31), x&1023
	switch exponent {
	case 31:
		return sign | 0xff<<23 | fraction<<13 | pick(fraction != 0, 1<<22, 0)
	case 0:
		return sign | F32.FloatBits(math.Ldexp(float64(fraction), -24))
	}
	return sign | F32.FloatBits(math.Ldexp(float64(fraction+1024), exponent-25))
}

func singleToHalf(_, _ Kind, x, _, _ uint64) uint64 {
	sign, f := x>>31<<15, math.Abs(F32.Float(x))
	switch {
	case math.IsNaN(f):
		return sign | 0x7e00 | x>>13&1023
	case f >= 65520:
		return sign | 0x7c00
	}
	_, exponent := math.Frexp(max(f, 0x1p-14))
	// A fraction that rounds up to 2048 carries into the exponent.
	return sign | (uint64(exponent+13)<<10 + uint64(math.RoundToEven(math.Ldexp(f, 11-exponent))))
}
