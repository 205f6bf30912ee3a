package simd_test

import (
	"math/big"
	"slices"
	"testing"

	"github.com/lanes/lanes/simd"
)

func TestIntegers(t *testing.T) {
	testInteger[int8, [256]int8](t)
	testInteger[int16, [17]int16](t)
	testInteger[namedInt, [8]namedInt](t)
	testInteger[int64, [5]int64](t)
	testInteger[int, [3]int](t)
	testInteger[uint8, [16]uint8](t)
	testInteger[uint16, [96]uint16](t)
	testInteger[uint32, [31]uint32](t)
	testInteger[uint64, [4]uint64](t)
}

func testInteger[T simd.Integer, N simd.Lanes[T]](t *testing.T) {
	trials(t, simd.Vec[T, N]{}, func(r *trial) {
		r.avoidZeroDivisors()
		r.c = r.below(r.width + 3)
		n, size := int(r.c[0]), r.rng.IntN(r.width+1)
		a, b, counts := from[simd.Vec[T, N]](r.a), from[simd.Vec[T, N]](r.b), from[simd.Vec[T, N]](r.c)
		r.checkIntegerArithmetic(simd.Rem(a, b), simd.AddSaturated(a, b), simd.SubSaturated(a, b), simd.MulHigh(a, b), simd.Average(a, b))
		r.checkShifts(r.c, simd.ShiftLeft(a, counts), simd.ShiftRight(a, counts), simd.RotateLeft(a, counts), simd.RotateRight(a, counts))
		r.checkShifts(slices.Repeat(r.c[:1], r.n),
			simd.ShiftAllLeft(a, n), simd.ShiftAllRight(a, uint64(n)), simd.RotateAllLeft(a, n-128), simd.RotateAllRight(a, uint64(n)))
		r.checkBitCounts(simd.OnesCount(a), simd.LeadingZeros(a), simd.TrailingZeros(a), simd.ReverseBits(a))
		r.checkFields(n, size, simd.ExtractBits(a, n, size), simd.InsertBits(a, b, n, size))
		r.checkPrefixSum(simd.PrefixSum(a))
	})
}

func (r *trial) checkIntegerArithmetic(rem, addSaturated, subSaturated, mulHigh, average any) {
	z, x := new(big.Int), r.integer
	r.binary("Rem", rem, func(a, b uint64) uint64 { return r.wrap(z.Rem(x(a), x(b))) })
	r.binary("AddSaturated", addSaturated, func(a, b uint64) uint64 { return r.clamp(z.Add(x(a), x(b))) })
	r.binary("SubSaturated", subSaturated, func(a, b uint64) uint64 { return r.clamp(z.Sub(x(a), x(b))) })
	r.binary("MulHigh", mulHigh, func(a, b uint64) uint64 { return r.wrap(z.Rsh(z.Mul(x(a), x(b)), uint(r.width))) })
	r.binary("Average", average, func(a, b uint64) uint64 { return r.wrap(z.Rsh(z.Add(z.Add(x(a), x(b)), x(1)), 1)) })
}

// bitByBit checks bit j of lane i.
func (r *trial) bitByBit(op string, got any, bit func(i, j int) uint64) {
	r.lanes(op, got, func(i int) (lane uint64) {
		for j := range r.width {
			lane |= bit(i, j) << j
		}
		return lane
	})
}

// bit extends b with zeros below, and with its sign above.
func (f format) bit(b uint64, j int) uint64 {
	if j < 0 || j >= f.width && !f.signed {
		return 0
	}
	return b >> min(j, f.width-1) & 1
}

func (r *trial) checkShifts(n []uint64, left, right, rotatedLeft, rotatedRight any) {
	r.bitByBit("left shift", left, func(i, j int) uint64 { return r.bit(r.a[i], j-int(n[i])) })
	r.bitByBit("right shift", right, func(i, j int) uint64 { return r.bit(r.a[i], j+int(n[i])) })
	r.bitByBit("left rotation", rotatedLeft, func(i, j int) uint64 { return r.bit(r.a[i], (j-int(n[i])+128)%r.width) })
	r.bitByBit("right rotation", rotatedRight, func(i, j int) uint64 { return r.bit(r.a[i], (j+int(n[i]))%r.width) })
}

func (r *trial) checkBitCounts(ones, leading, trailing, reversed any) {
	count := func(counts func(a uint64, j int) bool) func(uint64) uint64 {
		return func(a uint64) (n uint64) {
			for j := range r.width {
				if counts(a, j) {
					n++
				}
			}
			return n
		}
	}
	r.unary("OnesCount", ones, count(func(a uint64, j int) bool { return r.bit(a, j) == 1 }))
	r.unary("LeadingZeros", leading, count(func(a uint64, j int) bool { return a>>j == 0 }))
	r.unary("TrailingZeros", trailing, count(func(a uint64, j int) bool { return a<<(63-j) == 0 }))
	r.bitByBit("ReverseBits", reversed, func(i, j int) uint64 { return r.bit(r.a[i], r.width-1-j) })
}

func (r *trial) checkFields(offset, size int, extracted, inserted any) {
	r.bitByBit("ExtractBits", extracted, func(i, j int) uint64 {
		if size == 0 || j >= size && !r.signed {
			return 0
		}
		return r.bit(r.a[i], offset+min(j, size-1))
	})
	r.bitByBit("InsertBits", inserted, func(i, j int) uint64 {
		if j >= offset && j < offset+size {
			return r.bit(r.b[i], j-offset)
		}
		return r.bit(r.a[i], j)
	})
}

func TestWidening(t *testing.T) {
	trials(t, simd.U8x16{}, func(r *trial) {
		a, b, signed := from[simd.U8x16](r.a), from[simd.U8x16](r.b), from[simd.I8x16](r.b)
		dot := func(group int) func(int) uint64 {
			return func(k int) uint64 {
				sum := int32(-7)
				for i := k * group; i < (k+1)*group; i++ {
					sum += int32(r.a[i]) * int32(int8(r.b[i]))
				}
				return uint64(uint32(sum))
			}
		}
		r.lanes("DotAdd of 4", simd.DotAdd(simd.Splat[simd.I32x4](-7), a, signed), dot(4))
		r.lanes("DotAdd of 2", simd.DotAdd(simd.Splat[simd.I32x8](-7), a, signed), dot(2))
		r.binary("AddWiden", simd.AddWiden[simd.U16x16](a, b), func(a, b uint64) uint64 { return a + b })
		r.binary("MulWiden", simd.MulWiden[simd.U16x16](a, b), func(a, b uint64) uint64 { return a * b })
	})
}
