package main

import (
	"math"
	"math/rand/v2"

	"github.com/tphakala/simd/f16"
	"github.com/tphakala/simd/f32"
	"github.com/tphakala/simd/f64"
	"github.com/tphakala/simd/i32"
	"github.com/tphakala/simd/i8"
	"github.com/viterin/vek"
	"github.com/viterin/vek/vek32"

	"github.com/lanes/lanes/asm"
	"github.com/lanes/lanes/simd/vmath"
)

// Sink keeps results from being optimised away.
var Sink float32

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
	dst, a, b := operands[float32](r, n)
	dst64, a64, b64 := operands[float64](r, n)
	dst32, a32, b32 := operands[int32](r, n)
	dst8, a8, b8 := operands[int8](r, n)
	dst16, a16, b16 := operands[f16.Float16](r, n)
	asm.ToFloat16(a16, a)
	asm.ToFloat16(b16, b)
	bitmap, bools, index := make([]byte, (n+7)/8), make([]bool, n), r.Perm(n)
	side := int(math.Sqrt(float64(n)))
	area := side * side
	return []contest{
		{"Add float32", [3]func(){func() { asm.Add(dst, a, b) }, func() { vek32.Add_Into(dst, a, b) }, func() { f32.Add(dst, a, b) }}},
		{"Sub float32", [3]func(){func() { asm.Sub(dst, a, b) }, func() { vek32.Sub_Into(dst, a, b) }, func() { f32.Sub(dst, a, b) }}},
		{"Mul float32", [3]func(){func() { asm.Mul(dst, a, b) }, func() { vek32.Mul_Into(dst, a, b) }, func() { f32.Mul(dst, a, b) }}},
		{"Div float32", [3]func(){func() { asm.Div(dst, a, b) }, func() { vek32.Div_Into(dst, a, b) }, func() { f32.Div(dst, a, b) }}},
		{"AddScalar float32", [3]func(){func() { asm.AddScalar(dst, a, 1.5) }, func() { vek32.AddNumber_Into(dst, a, 1.5) }, func() { f32.AddScalar(dst, a, 1.5) }}},
		{"MulScalar float32", [3]func(){func() { asm.MulScalar(dst, a, 1.5) }, func() { vek32.MulNumber_Into(dst, a, 1.5) }, func() { f32.Scale(dst, a, 1.5) }}},
		{"Abs float32", [3]func(){func() { asm.Abs(dst, a) }, func() { vek32.Abs_Into(dst, a) }, func() { f32.Abs(dst, a) }}},
		{"Sqrt float32", [3]func(){func() { asm.Sqrt(dst, a) }, func() { vek32.Sqrt_Into(dst, a) }, func() { f32.Sqrt(dst, a) }}},
		{"Clamp float32", [3]func(){func() { asm.Clamp(dst, a, 1, 2) }, nil, func() { f32.Clamp(dst, a, 1, 2) }}},
		{"Axpy float32", [3]func(){func() { asm.Axpy(1e-6, a, dst) }, nil, func() { f32.AddScaled(dst, 1e-6, a) }}},
		{"Sum float32", [3]func(){func() { asm.Sum(a) }, func() { vek32.Sum(a) }, func() { f32.Sum(a) }}},
		{"Dot float32", [3]func(){func() { asm.Dot(a, b) }, func() { vek32.Dot(a, b) }, func() { f32.DotProduct(a, b) }}},
		{"Max float32", [3]func(){func() { asm.Max(a) }, func() { vek32.Max(a) }, func() { f32.Max(a) }}},
		{"Exp float32", [3]func(){func() { asm.Exp(dst, a) }, func() { vek32.Exp_Into(dst, a) }, func() { f32.Exp(dst, a) }}},
		{"Distance float32", [3]func(){func() { Sink = vmath.Sqrt(asm.SquaredDistance(a, b)) }, func() { vek32.Distance(a, b) }, func() { f32.EuclideanDistance(a, b) }}},
		{"Cosine float32", [3]func(){func() { asm.Cosine(a, b) }, func() { vek32.CosineSimilarity(a, b) }, nil}},
		{"Min float32", [3]func(){func() { asm.Min(a) }, func() { vek32.Min(a) }, func() { f32.Min(a) }}},
		{"ArgMax float32", [3]func(){func() { asm.ArgMax(a) }, func() { vek32.ArgMax(a) }, func() { f32.MaxIdx(a) }}},
		{"PrefixSum float32", [3]func(){func() { asm.PrefixSum(dst, a) }, func() { vek32.CumSum_Into(dst, a) }, func() { f32.CumulativeSum(dst, a) }}},
		{"Log float32", [3]func(){func() { asm.Log(dst, a) }, func() { vek32.Log_Into(dst, a) }, func() { f32.Log(dst, a) }}},
		{"Tanh float32", [3]func(){func() { asm.Tanh(dst, a) }, nil, func() { f32.Tanh(dst, a) }}},
		{"Sigmoid float32", [3]func(){func() { asm.Sigmoid(dst, a) }, nil, func() { f32.Sigmoid(dst, a) }}},
		{"Compare float32", [3]func(){func() { asm.Compare(bitmap, a, asm.Less, 2) }, func() { vek32.LtNumber_Into(bools, a, 2) }, nil}},
		{"Index float32", [3]func(){func() { asm.Index(a, -1) }, func() { vek32.Find(a, -1) }, nil}},
		{"Filter float32", [3]func(){func() { asm.Filter(dst, a, asm.Less, 2) }, func() { vek32.Select_Into(dst, a, vek32.LtNumber_Into(bools, a, 2)) }, nil}},
		{"Gather float32", [3]func(){func() { asm.Gather(dst, a, index) }, func() { vek32.Gather_Into(dst, a, index) }, nil}},
		{"Scatter float32", [3]func(){func() { asm.Scatter(dst, a, index) }, func() { vek32.Scatter_Into(dst, a, index) }, nil}},
		{"Convert int32 to float32", [3]func(){func() { asm.Convert(dst, a32) }, func() { vek32.FromInt32_Into(dst, a32) }, func() { f32.Int32ToFloat32Scale(dst, a32, 1) }}},
		{"Convert float32 to int32", [3]func(){func() { asm.Convert(dst32, a) }, func() { vek32.ToInt32_Into(dst32, a) }, nil}},
		{"Convert float32 to float64", [3]func(){func() { asm.Convert(dst64, a) }, func() { vek32.ToFloat64_Into(dst64, a) }, nil}},
		{"MatMul float32, square", [3]func(){func() { asm.MatMul(dst[:area], a[:area], b[:area], side, side, side) }, func() { vek32.MatMul_Into(dst[:area], a[:area], b[:area], side) }, nil}},
		{"Add float64", [3]func(){func() { asm.Add(dst64, a64, b64) }, func() { vek.Add_Into(dst64, a64, b64) }, func() { f64.Add(dst64, a64, b64) }}},
		{"Axpy float64", [3]func(){func() { asm.Axpy(1e-6, a64, dst64) }, nil, func() { f64.AddScaled(dst64, 1e-6, a64) }}},
		{"Sum float64", [3]func(){func() { asm.Sum(a64) }, func() { vek.Sum(a64) }, func() { f64.Sum(a64) }}},
		{"Dot float64", [3]func(){func() { asm.Dot(a64, b64) }, func() { vek.Dot(a64, b64) }, func() { f64.DotProduct(a64, b64) }}},
		{"Max float64", [3]func(){func() { asm.Max(a64) }, func() { vek.Max(a64) }, func() { f64.Max(a64) }}},
		{"Exp float64", [3]func(){func() { asm.Exp(dst64, a64) }, nil, func() { f64.Exp(dst64, a64) }}},
		{"Add int32", [3]func(){func() { asm.Add(dst32, a32, b32) }, nil, func() { i32.Add(dst32, a32, b32) }}},
		{"Sum int32", [3]func(){func() { asm.Sum(a32) }, nil, func() { i32.Sum(a32) }}},
		{"Clamp int8", [3]func(){func() { asm.Clamp(dst8, a8, 1, 2) }, nil, func() { i8.Clamp(dst8, a8, 1, 2) }}},
		{"DotInt8", [3]func(){func() { asm.DotInt8(a8, b8) }, nil, func() { i8.DotProduct(a8, b8) }}},
		{"Convert int8 to int32", [3]func(){func() { asm.Convert(dst32, a8) }, nil, func() { i8.ToInt32(dst32, a8) }}},
		{"DotFloat16", [3]func(){func() { asm.DotFloat16(a16, b16) }, nil, func() { f16.DotProductF32(a16, b16) }}},
		{"FromFloat16", [3]func(){func() { asm.FromFloat16(dst, a16) }, nil, func() { f16.ToFloat32Slice(dst, a16) }}},
		{"ToFloat16", [3]func(){func() { asm.ToFloat16(dst16, a) }, nil, func() { f16.FromFloat32Slice(dst16, a) }}},
	}
}
