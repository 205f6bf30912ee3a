package sgemm

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/internal/isatest"
)

// random returns small integers, whose sums of products are exact in any order.
func random(n int) []float32 {
	rng, s := rand.New(rand.NewPCG(uint64(n), 2)), make([]float32, n)
	for i := range s {
		s[i] = float32(rng.IntN(41) - 20)
	}
	return s
}

func plain(c, a, b []float32, m, n, k int) {
	clear(c)
	for i := range m {
		row := c[i*n:][:n]
		for p, x := range a[i*k:][:k] {
			for j, y := range b[p*n:][:n] {
				row[j] += x * y
			}
		}
	}
}

func TestMultiply(t *testing.T) {
	isatest.Each(t, func(t *testing.T) {
		for _, size := range [][3]int{{0, 3, 2}, {3, 0, 2}, {2, 3, 0}, {1, 1, 1}, {6, 32, 5}, {13, 47, 9}, {2, 300, 7}, {7, 17, 520}, {1, 257, 257}} {
			m, n, k := size[0], size[1], size[2]
			a, b, got, want := random(m*k), random(k*n), random(m*n), random(m*n)
			Multiply(got, a, b, m, n, k)
			plain(want, a, b, m, n, k)
			require.Equal(t, want, got, "%v", size)
		}
		require.Panics(t, func() { Multiply(random(4), random(4), random(3), 2, 2, 2) })
	})
}

// BenchmarkMultiply counts an operation as a byte, so MB/s reads as MFLOP/s.
func BenchmarkMultiply(b *testing.B) {
	const n = 256
	x, y, c := random(n*n), random(n*n), random(n*n)
	isatest.Beside(b, 2*n*n*n, "plain", func() { plain(c, x, y, n, n, n) }, func() { Multiply(c, x, y, n, n, n) })
}
