package main

import (
	"math"
	"math/rand/v2"

	"github.com/tphakala/simd/f32"
	"github.com/tphakala/simd/f64"
	"github.com/viterin/vek"
	"github.com/viterin/vek/vek32"

	"github.com/lanes/lanes/asm"
	"github.com/lanes/lanes/simd/vmath"
)

// Results go to exported variables, so that no call is dropped and no linter calls them unused.
var (
	Sink32  float32
	Sink64  float64
	SinkInt int
)

// The calls are written out, since a table of functions would keep the libraries' wrappers from being inlined.
func float32Contests(r *rand.Rand, n int) []contest {
	dst, a, b := operands[float32](r, n)
	bitmap, bools, index := make([]byte, (n+7)/8), make([]bool, n), r.Perm(n)
	side := int(math.Sqrt(float64(n)))
	area := side * side
	return []contest{
		{"Add float32", [3]func(){func() { asm.Add(dst, a, b) }, func() { vek32.Add_Into(dst, a, b) }, func() { f32.Add(dst, a, b) }}},
		{"Sub float32", [3]func(){func() { asm.Sub(dst, a, b) }, func() { vek32.Sub_Into(dst, a, b) }, func() { f32.Sub(dst, a, b) }}},
		{"Mul float32", [3]func(){func() { asm.Mul(dst, a, b) }, func() { vek32.Mul_Into(dst, a, b) }, func() { f32.Mul(dst, a, b) }}},
		{"Div float32", [3]func(){func() { asm.Div(dst, a, b) }, func() { vek32.Div_Into(dst, a, b) }, func() { f32.Div(dst, a, b) }}},
		{"AddScalar float32", [3]func(){func() { asm.AddScalar(dst, a, 1.5) }, func() { vek32.AddNumber_Into(dst, a, 1.5) }, func() { f32.AddScalar(dst, a, 1.5) }}},
		{"SubScalar float32", [3]func(){func() { asm.SubScalar(dst, a, 1.5) }, func() { vek32.SubNumber_Into(dst, a, 1.5) }, func() { f32.AddScalar(dst, a, -1.5) }}},
		{"MulScalar float32", [3]func(){func() { asm.MulScalar(dst, a, 1.5) }, func() { vek32.MulNumber_Into(dst, a, 1.5) }, func() { f32.Scale(dst, a, 1.5) }}},
		{"DivScalar float32", [3]func(){func() { asm.DivScalar(dst, a, 1.5) }, func() { vek32.DivNumber_Into(dst, a, 1.5) }, nil}},
		{"Abs float32", [3]func(){func() { asm.Abs(dst, a) }, func() { vek32.Abs_Into(dst, a) }, func() { f32.Abs(dst, a) }}},
		{"Sqrt float32", [3]func(){func() { asm.Sqrt(dst, a) }, func() { vek32.Sqrt_Into(dst, a) }, func() { f32.Sqrt(dst, a) }}},
		{"Clamp float32", [3]func(){func() { asm.Clamp(dst, a, 1, 2) }, nil, func() { f32.Clamp(dst, a, 1, 2) }}},
		{"Axpy float32", [3]func(){func() { asm.Axpy(1e-6, a, dst) }, nil, func() { f32.AddScaled(dst, 1e-6, a) }}},
		{"PrefixSum float32", [3]func(){func() { asm.PrefixSum(dst, a) }, func() { vek32.CumSum_Into(dst, a) }, func() { f32.CumulativeSum(dst, a) }}},
		{"Exp float32", [3]func(){func() { asm.Exp(dst, a) }, func() { vek32.Exp_Into(dst, a) }, func() { f32.Exp(dst, a) }}},
		{"Log float32", [3]func(){func() { asm.Log(dst, a) }, func() { vek32.Log_Into(dst, a) }, func() { f32.Log(dst, a) }}},
		{"Tanh float32", [3]func(){func() { asm.Tanh(dst, a) }, nil, func() { f32.Tanh(dst, a) }}},
		{"Sigmoid float32", [3]func(){func() { asm.Sigmoid(dst, a) }, nil, func() { f32.Sigmoid(dst, a) }}},
		{"Sum float32", [3]func(){func() { Sink32 = asm.Sum(a) }, func() { Sink32 = vek32.Sum(a) }, func() { Sink32 = f32.Sum(a) }}},
		{"Min float32", [3]func(){func() { Sink32 = asm.Min(a) }, func() { Sink32 = vek32.Min(a) }, func() { Sink32 = f32.Min(a) }}},
		{"Max float32", [3]func(){func() { Sink32 = asm.Max(a) }, func() { Sink32 = vek32.Max(a) }, func() { Sink32 = f32.Max(a) }}},
		{"ArgMin float32", [3]func(){func() { SinkInt = asm.ArgMin(a) }, func() { SinkInt = vek32.ArgMin(a) }, func() { SinkInt = f32.MinIdx(a) }}},
		{"ArgMax float32", [3]func(){func() { SinkInt = asm.ArgMax(a) }, func() { SinkInt = vek32.ArgMax(a) }, func() { SinkInt = f32.MaxIdx(a) }}},
		{"Dot float32", [3]func(){func() { Sink32 = asm.Dot(a, b) }, func() { Sink32 = vek32.Dot(a, b) }, func() { Sink32 = f32.DotProduct(a, b) }}},
		{"Distance float32", [3]func(){func() { Sink32 = vmath.Sqrt(asm.SquaredDistance(a, b)) }, func() { Sink32 = vek32.Distance(a, b) }, func() { Sink32 = f32.EuclideanDistance(a, b) }}},
		{"Cosine float32", [3]func(){func() { Sink32 = asm.Cosine(a, b) }, func() { Sink32 = vek32.CosineSimilarity(a, b) }, nil}},
		{"Index float32", [3]func(){func() { SinkInt = asm.Index(a, -1) }, func() { SinkInt = vek32.Find(a, -1) }, nil}},
		{"Compare float32", [3]func(){func() { asm.Compare(bitmap, a, asm.Less, b) }, func() { vek32.Lt_Into(bools, a, b) }, nil}},
		{"CompareScalar float32", [3]func(){func() { asm.CompareScalar(bitmap, a, asm.Less, 2) }, func() { vek32.LtNumber_Into(bools, a, 2) }, nil}},
		{"Count float32", [3]func(){func() { SinkInt = asm.Count(a, asm.Less, 2) }, func() { SinkInt = vek32.Count(vek32.LtNumber_Into(bools, a, 2)) }, nil}},
		{"Filter float32", [3]func(){func() { asm.Filter(dst, a, asm.Less, 2) }, func() { vek32.Select_Into(dst, a, vek32.LtNumber_Into(bools, a, 2)) }, nil}},
		{"Gather float32", [3]func(){func() { asm.Gather(dst, a, index) }, func() { vek32.Gather_Into(dst, a, index) }, nil}},
		{"Scatter float32", [3]func(){func() { asm.Scatter(dst, a, index) }, func() { vek32.Scatter_Into(dst, a, index) }, nil}},
		{"MatMul float32, square", [3]func(){func() { asm.MatMul(dst[:area], a[:area], b[:area], side, side, side) }, func() { vek32.MatMul_Into(dst[:area], a[:area], b[:area], side) }, nil}},
	}
}

func float64Contests(r *rand.Rand, n int) []contest {
	dst, a, b := operands[float64](r, n)
	bitmap, bools, index := make([]byte, (n+7)/8), make([]bool, n), r.Perm(n)
	return []contest{
		{"Add float64", [3]func(){func() { asm.Add(dst, a, b) }, func() { vek.Add_Into(dst, a, b) }, func() { f64.Add(dst, a, b) }}},
		{"Sub float64", [3]func(){func() { asm.Sub(dst, a, b) }, func() { vek.Sub_Into(dst, a, b) }, func() { f64.Sub(dst, a, b) }}},
		{"Mul float64", [3]func(){func() { asm.Mul(dst, a, b) }, func() { vek.Mul_Into(dst, a, b) }, func() { f64.Mul(dst, a, b) }}},
		{"Div float64", [3]func(){func() { asm.Div(dst, a, b) }, func() { vek.Div_Into(dst, a, b) }, func() { f64.Div(dst, a, b) }}},
		{"AddScalar float64", [3]func(){func() { asm.AddScalar(dst, a, 1.5) }, func() { vek.AddNumber_Into(dst, a, 1.5) }, func() { f64.AddScalar(dst, a, 1.5) }}},
		{"SubScalar float64", [3]func(){func() { asm.SubScalar(dst, a, 1.5) }, func() { vek.SubNumber_Into(dst, a, 1.5) }, func() { f64.AddScalar(dst, a, -1.5) }}},
		{"MulScalar float64", [3]func(){func() { asm.MulScalar(dst, a, 1.5) }, func() { vek.MulNumber_Into(dst, a, 1.5) }, func() { f64.Scale(dst, a, 1.5) }}},
		{"DivScalar float64", [3]func(){func() { asm.DivScalar(dst, a, 1.5) }, func() { vek.DivNumber_Into(dst, a, 1.5) }, nil}},
		{"Abs float64", [3]func(){func() { asm.Abs(dst, a) }, func() { vek.Abs_Into(dst, a) }, func() { f64.Abs(dst, a) }}},
		{"Sqrt float64", [3]func(){func() { asm.Sqrt(dst, a) }, func() { vek.Sqrt_Into(dst, a) }, func() { f64.Sqrt(dst, a) }}},
		{"Clamp float64", [3]func(){func() { asm.Clamp(dst, a, 1, 2) }, nil, func() { f64.Clamp(dst, a, 1, 2) }}},
		{"Axpy float64", [3]func(){func() { asm.Axpy(1e-6, a, dst) }, nil, func() { f64.AddScaled(dst, 1e-6, a) }}},
		{"PrefixSum float64", [3]func(){func() { asm.PrefixSum(dst, a) }, func() { vek.CumSum_Into(dst, a) }, func() { f64.CumulativeSum(dst, a) }}},
		{"Exp float64", [3]func(){func() { asm.Exp(dst, a) }, nil, func() { f64.Exp(dst, a) }}},
		{"Log float64", [3]func(){func() { asm.Log(dst, a) }, nil, func() { f64.Log(dst, a) }}},
		{"Tanh float64", [3]func(){func() { asm.Tanh(dst, a) }, nil, func() { f64.Tanh(dst, a) }}},
		{"Sigmoid float64", [3]func(){func() { asm.Sigmoid(dst, a) }, nil, func() { f64.Sigmoid(dst, a) }}},
		{"Sum float64", [3]func(){func() { Sink64 = asm.Sum(a) }, func() { Sink64 = vek.Sum(a) }, func() { Sink64 = f64.Sum(a) }}},
		{"Min float64", [3]func(){func() { Sink64 = asm.Min(a) }, func() { Sink64 = vek.Min(a) }, func() { Sink64 = f64.Min(a) }}},
		{"Max float64", [3]func(){func() { Sink64 = asm.Max(a) }, func() { Sink64 = vek.Max(a) }, func() { Sink64 = f64.Max(a) }}},
		{"ArgMin float64", [3]func(){func() { SinkInt = asm.ArgMin(a) }, func() { SinkInt = vek.ArgMin(a) }, func() { SinkInt = f64.MinIdx(a) }}},
		{"ArgMax float64", [3]func(){func() { SinkInt = asm.ArgMax(a) }, func() { SinkInt = vek.ArgMax(a) }, func() { SinkInt = f64.MaxIdx(a) }}},
		{"Dot float64", [3]func(){func() { Sink64 = asm.Dot(a, b) }, func() { Sink64 = vek.Dot(a, b) }, func() { Sink64 = f64.DotProduct(a, b) }}},
		{"Distance float64", [3]func(){func() { Sink64 = vmath.Sqrt(asm.SquaredDistance(a, b)) }, func() { Sink64 = vek.Distance(a, b) }, func() { Sink64 = f64.EuclideanDistance(a, b) }}},
		{"Cosine float64", [3]func(){func() { Sink64 = asm.Cosine(a, b) }, func() { Sink64 = vek.CosineSimilarity(a, b) }, nil}},
		{"Index float64", [3]func(){func() { SinkInt = asm.Index(a, -1) }, func() { SinkInt = vek.Find(a, -1) }, nil}},
		{"Compare float64", [3]func(){func() { asm.Compare(bitmap, a, asm.Less, b) }, func() { vek.Lt_Into(bools, a, b) }, nil}},
		{"CompareScalar float64", [3]func(){func() { asm.CompareScalar(bitmap, a, asm.Less, 2) }, func() { vek.LtNumber_Into(bools, a, 2) }, nil}},
		{"Count float64", [3]func(){func() { SinkInt = asm.Count(a, asm.Less, 2) }, func() { SinkInt = vek.Count(vek.LtNumber_Into(bools, a, 2)) }, nil}},
		{"Filter float64", [3]func(){func() { asm.Filter(dst, a, asm.Less, 2) }, func() { vek.Select_Into(dst, a, vek.LtNumber_Into(bools, a, 2)) }, nil}},
		{"Gather float64", [3]func(){func() { asm.Gather(dst, a, index) }, func() { vek.Gather_Into(dst, a, index) }, nil}},
		{"Scatter float64", [3]func(){func() { asm.Scatter(dst, a, index) }, func() { vek.Scatter_Into(dst, a, index) }, nil}},
	}
}
