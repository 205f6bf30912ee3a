package main

import (
	"math/rand/v2"
	"slices"

	"github.com/tphakala/simd/f16"
	"github.com/tphakala/simd/f32"
	"github.com/tphakala/simd/i32"
	"github.com/tphakala/simd/i8"
	"github.com/viterin/vek"
	"github.com/viterin/vek/vek32"

	"github.com/lanes/lanes/asm"
)

// operands returns three slices of numbers from 0.5 to 3.5.
func operands[T asm.Number](r *rand.Rand, n int) (dst, a, b []T) {
	dst, a, b = make([]T, n), make([]T, n), make([]T, n)
	for i := range n {
		a[i], b[i] = T(0.5+3*r.Float64()), T(0.5+3*r.Float64())
	}
	return dst, a, b
}

func contests(n int) []contest {
	r := rand.New(rand.NewPCG(1, 2))
	return slices.Concat(float32Contests(r, n), float64Contests(r, n), integerContests(r, n), conversionContests(r, n))
}

func integerContests(r *rand.Rand, n int) []contest {
	dst32, a32, b32 := operands[int32](r, n)
	dst8, a8, b8 := operands[int8](r, n)
	return []contest{
		{"Add int32", [3]func(){func() { asm.Add(dst32, a32, b32) }, nil, func() { i32.Add(dst32, a32, b32) }}},
		{"Sub int32", [3]func(){func() { asm.Sub(dst32, a32, b32) }, nil, func() { i32.Sub(dst32, a32, b32) }}},
		{"Sum int32", [3]func(){func() { SinkInt = int(asm.Sum(a32)) }, nil, func() { SinkInt = int(i32.Sum(a32)) }}},
		{"Clamp int8", [3]func(){func() { asm.Clamp(dst8, a8, 1, 2) }, nil, func() { i8.Clamp(dst8, a8, 1, 2) }}},
		{"DotInt8", [3]func(){func() { SinkInt = int(asm.DotInt8(a8, b8)) }, nil, func() { SinkInt = int(i8.DotProduct(a8, b8)) }}},
	}
}

func conversionContests(r *rand.Rand, n int) []contest {
	_, int8s, _ := operands[int8](r, n)
	toInt16, int16s, _ := operands[int16](r, n)
	toInt32, int32s, _ := operands[int32](r, n)
	toInt64, int64s, _ := operands[int64](r, n)
	toFloat32, float32s, more := operands[float32](r, n)
	toFloat64, float64s, _ := operands[float64](r, n)
	toHalves, halves, others := operands[f16.Float16](r, n)
	asm.ToFloat16(halves, float32s)
	asm.ToFloat16(others, more)
	return []contest{
		{"Convert int8 to int16", [3]func(){func() { asm.Convert(toInt16, int8s) }, nil, func() { i8.ToInt16(toInt16, int8s) }}},
		{"Convert int8 to int32", [3]func(){func() { asm.Convert(toInt32, int8s) }, nil, func() { i8.ToInt32(toInt32, int8s) }}},
		{"Convert int16 to float32", [3]func(){func() { asm.Convert(toFloat32, int16s) }, nil, func() { f32.Int16ToFloat32Scale(toFloat32, int16s, 1) }}},
		{"Convert float32 to int16", [3]func(){func() { asm.Convert(toInt16, float32s) }, nil, func() { f32.Float32ToInt16Scale(toInt16, float32s, 1) }}},
		{"Convert int32 to float32", [3]func(){func() { asm.Convert(toFloat32, int32s) }, func() { vek32.FromInt32_Into(toFloat32, int32s) }, func() { f32.Int32ToFloat32Scale(toFloat32, int32s, 1) }}},
		{"Convert float32 to int32", [3]func(){func() { asm.Convert(toInt32, float32s) }, func() { vek32.ToInt32_Into(toInt32, float32s) }, func() { f32.Float32ToInt32ScaleClamp(toInt32, float32s, 1, 0, -0x1p31, 0x1p31-128) }}},
		{"Convert int64 to float32", [3]func(){func() { asm.Convert(toFloat32, int64s) }, func() { vek32.FromInt64_Into(toFloat32, int64s) }, nil}},
		{"Convert float32 to int64", [3]func(){func() { asm.Convert(toInt64, float32s) }, func() { vek32.ToInt64_Into(toInt64, float32s) }, nil}},
		{"Convert int32 to float64", [3]func(){func() { asm.Convert(toFloat64, int32s) }, func() { vek.FromInt32_Into(toFloat64, int32s) }, nil}},
		{"Convert float64 to int32", [3]func(){func() { asm.Convert(toInt32, float64s) }, func() { vek.ToInt32_Into(toInt32, float64s) }, nil}},
		{"Convert int64 to float64", [3]func(){func() { asm.Convert(toFloat64, int64s) }, func() { vek.FromInt64_Into(toFloat64, int64s) }, nil}},
		{"Convert float64 to int64", [3]func(){func() { asm.Convert(toInt64, float64s) }, func() { vek.ToInt64_Into(toInt64, float64s) }, nil}},
		{"Convert float32 to float64", [3]func(){func() { asm.Convert(toFloat64, float32s) }, func() { vek32.ToFloat64_Into(toFloat64, float32s) }, nil}},
		{"Convert float64 to float32", [3]func(){func() { asm.Convert(toFloat32, float64s) }, func() { vek.ToFloat32_Into(toFloat32, float64s) }, nil}},
		{"FromFloat16", [3]func(){func() { asm.FromFloat16(toFloat32, halves) }, nil, func() { f16.ToFloat32Slice(toFloat32, halves) }}},
		{"ToFloat16", [3]func(){func() { asm.ToFloat16(toHalves, float32s) }, nil, func() { f16.FromFloat32Slice(toHalves, float32s) }}},
		{"DotFloat16", [3]func(){func() { Sink32 = asm.DotFloat16(halves, others) }, nil, func() { Sink32 = f16.DotProductF32(halves, others) }}},
	}
}
