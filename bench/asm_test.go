package bench_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/lanes/lanes/asm"
	"github.com/lanes/lanes/internal/isatest"
)

// BenchmarkAsm counts the bytes that each operation reads and writes.
func BenchmarkAsm(b *testing.B) {
	for _, n := range []int{16, 768, 65536} {
		rng := rand.New(rand.NewPCG(1, 2))
		dst, x, y := make([]float32, n), make([]float32, n), make([]float32, n)
		for i := range n {
			x[i], y[i] = 0.5+3*rng.Float32(), 0.5+3*rng.Float32()
		}
		small, halves, sums, index := make([]int8, n), make([]uint16, n), make([]int32, n), rng.Perm(n)
		bitmap := make([]byte, n/8)
		asm.Convert(small, x)
		asm.ToFloat16(halves, x)
		for _, op := range []struct {
			name  string
			bytes int // for each element
			run   func()
		}{
			{"Add", 12, func() { asm.Add(dst, x, y) }},
			{"MulScalar", 8, func() { asm.MulScalar(dst, x, 1.5) }},
			{"Axpy", 12, func() { asm.Axpy(1e-6, x, dst) }},
			{"Clamp", 8, func() { asm.Clamp(dst, x, 1, 2) }},
			{"PrefixSum", 8, func() { asm.PrefixSum(sums, sums) }},
			{"Sum", 4, func() { asm.Sum(x) }},
			{"Dot", 8, func() { asm.Dot(x, y) }},
			{"DotInt8", 2, func() { asm.DotInt8(small, small) }},
			{"DotFloat16", 4, func() { asm.DotFloat16(halves, halves) }},
			{"Cosine", 8, func() { asm.Cosine(x, y) }},
			{"Hamming", 2, func() { asm.Hamming(small, small) }},
			{"Max", 4, func() { asm.Max(x) }},
			{"ArgMax", 4, func() { asm.ArgMax(x) }},
			{"Compare", 4, func() { asm.CompareScalar(bitmap, x, asm.Less, 2) }},
			{"Count", 4, func() { asm.Count(x, asm.Less, 2) }},
			{"Filter", 6, func() { asm.Filter(dst, x, asm.Less, 2) }},
			{"Gather", 16, func() { asm.Gather(dst, x, index) }},
			{"Scatter", 16, func() { asm.Scatter(dst, x, index) }},
			{"Convert", 5, func() { asm.Convert(small, x) }},
			{"Exp", 8, func() { asm.Exp(dst, x) }},
			{"Log", 8, func() { asm.Log(dst, x) }},
			{"Softmax", 8, func() { asm.Softmax(dst, x) }},
		} {
			b.Run(fmt.Sprintf("%s/n=%d", op.name, n), func(b *testing.B) { isatest.TimeEach(b, op.bytes*n, op.run) })
		}
	}
}

func BenchmarkAsmMatMul(b *testing.B) {
	for _, n := range []int{64, 512} {
		c, x := make([]float32, n*n), make([]float32, n*n)
		for i := range x {
			x[i] = 1 / float32(1+i%97)
		}
		b.Run(fmt.Sprint("n=", n), func(b *testing.B) {
			isatest.Each(b, func(b *testing.B) {
				isatest.Time(b, 12*n*n, func() { asm.MatMul(c, x, x, n, n, n) })
				b.ReportMetric(2*float64(n*n*n)*float64(b.N)/float64(b.Elapsed()), "GFLOP/s")
			})
		})
	}
}
