package asm_test

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/asm"
	"github.com/lanes/lanes/internal/isatest"
	"github.com/lanes/lanes/simd"
)

func TestConvert(t *testing.T) {
	check(t, "8dc8e8363554872d", convertFrom[int8], convertFrom[int16], convertFrom[int32], convertFrom[int64], convertFrom[uint8],
		convertFrom[uint16], convertFrom[uint32], convertFrom[uint64], convertFrom[float32], convertFrom[float64],
		convertFrom[celsius])
}

func convertFrom[T asm.Number](c *trial) {
	x := numbers[T](c)
	for _, to := range []func(*trial, []T){
		convertTo[int8, T], convertTo[int16, T], convertTo[int32, T], convertTo[int64, T], convertTo[uint8, T],
		convertTo[uint16, T], convertTo[uint32, T], convertTo[uint64, T], convertTo[float32, T], convertTo[float64, T],
	} {
		to(c, x)
	}
}

func convertTo[U, T asm.Number](c *trial, x []T) {
	dst := place(c, make([]U, c.n))
	asm.Convert(dst, x)
	equal(c, "Convert", tabulate(c.n, func(i int) U { return simd.Cast[U](x[i]) }), dst)
	c.taken--
}

// Small integers take a shorter way to float32, so each magnitude fills a slice of its own.
func TestConvertEachMagnitude(t *testing.T) {
	isatest.Each(t, func(t *testing.T) {
		for power := range 64 {
			for _, near := range []int64{1 << power, -1 << power, 1<<power + 1<<power>>24} { // the last is a tie
				for step := int64(-1); step <= 1; step++ {
					x, got := near+step, make([]float32, 40)
					asm.Convert(got, slices.Repeat([]int64{x}, len(got)))
					require.Equal(t, slices.Repeat([]float32{float32(x)}, len(got)), got, x)
					asm.Convert(got, slices.Repeat([]uint64{uint64(x)}, len(got)))
					require.Equal(t, slices.Repeat([]float32{float32(uint64(x))}, len(got)), got, uint64(x))
				}
			}
		}
	})
}

type smallFloat interface {
	simd.Float16 | simd.BFloat16
	Float32() float32
}

// format is the functions for one 16-bit float.
type format[T smallFloat] struct {
	fromBits func(uint16) T
	from     func([]float32, []T)
	to       func([]T, []float32)
	dot      func(a, b []T) float32
}

var (
	halves = format[simd.Float16]{simd.Float16FromBits, asm.FromFloat16[simd.Float16], asm.ToFloat16[simd.Float16], asm.DotFloat16[simd.Float16]}
	brains = format[simd.BFloat16]{simd.BFloat16FromBits, asm.FromBFloat16[simd.BFloat16], asm.ToBFloat16[simd.BFloat16], asm.DotBFloat16[simd.BFloat16]}
)

func values[T smallFloat](x []T) []float32 {
	return tabulate(len(x), func(i int) float32 { return x[i].Float32() })
}

func (f format[T]) round(c *trial, dst []T, x []float32) {
	f.to(dst, x)
	equal(c, "rounding to 16 bits", tabulate(len(x), func(i int) float32 { return simd.Cast[T](x[i]).Float32() }), values(dst))
}

func (f format[T]) check(c *trial) {
	a, b, x := place(c, make([]T, c.n)), place(c, make([]T, c.n)), numbers[float32](c)
	f.round(c, a, x)
	f.round(c, b, numbers[float32](c))
	f.from(x, a)
	equal(c, "widening 16 bits", values(a), x)
	equalOne(c, "the Dot of 16-bit floats", orderedDot(values(a), values(b)), f.dot(a, b))
}

func TestSmallFloats(t *testing.T) { check(t, "af6a4d952aa28a82", halves.check, brains.check) }

// checkAll widens every encoding, and rounds each tie between two of them and the floats beside it.
func (f format[T]) checkAll(t *testing.T) {
	c := &trial{T: t, n: 1 << 16}
	all := tabulate(c.n, func(i int) T { return f.fromBits(uint16(i)) })
	x := make([]float32, c.n)
	f.from(x, all)
	equal(c, "widening 16 bits", values(all), x)
	for _, step := range []uint32{math.MaxUint32, 0, 1} {
		f.round(c, all, tabulate(c.n, func(i int) float32 {
			tie := float32((float64(x[i]) + float64(x[(i+1)%c.n])) / 2)
			return math.Float32frombits(math.Float32bits(tie) + step)
		}))
	}
}

func TestEverySmallFloat(t *testing.T) {
	isatest.Each(t, func(t *testing.T) {
		halves.checkAll(t)
		brains.checkAll(t)
	})
}
