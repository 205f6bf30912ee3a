package bench

import (
	"fmt"
	"testing"

	"github.com/lanes/lanes/bench/kernels"
	"github.com/lanes/lanes/internal/isatest"
)

// BenchmarkCall is the cost of calling a twin: a saxpy of 8 elements.
func BenchmarkCall(b *testing.B) {
	x, y := make([]float32, 8), make([]float32, 8)
	isatest.Each(b, func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			kernels.Saxpy(y, x, 2)
		}
	})
}

// BenchmarkShort times every length from 1 to 32, beside a direct call of the plain loop.
// It has hundreds of parts; -benchtime 20ms is enough for each.
func BenchmarkShort(b *testing.B) {
	for n := 1; n <= 32; n++ {
		x, y, text := make([]float32, n), make([]float32, n), make([]byte, n)
		for _, k := range []struct {
			name        string
			bytes       int
			plain, twin func()
		}{
			{"saxpy", 12 * n, func() { plainSaxpy(y, x, 2) }, func() { kernels.Saxpy(y, x, 2) }},
			{"dot", 8 * n, func() { plainDot(x, y) }, func() { kernels.DotF32(x, y) }},
			{"count", n, func() { plainCount(text, 10) }, func() { kernels.Count(text, 10) }},
		} {
			b.Run(fmt.Sprintf("%s/n=%d", k.name, n), func(b *testing.B) { isatest.Beside(b, k.bytes, "plain", k.plain, k.twin) })
		}
	}
}

//go:noinline
func plainSaxpy(y, x []float32, a float32) {
	for i := range x {
		y[i] += a * x[i]
	}
}

//go:noinline
func plainDot(x, y []float32) (sum float32) {
	for i := range x {
		sum += x[i] * y[i]
	}
	return sum
}

//go:noinline
func plainCount(text []byte, value byte) (n int) {
	for i := range text {
		if text[i] == value {
			n++
		}
	}
	return n
}
