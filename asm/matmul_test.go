package asm_test

import (
	"math/rand/v2"
	"testing"

	"github.com/lanes/lanes/asm"
	"github.com/lanes/lanes/internal/guardpage"
	"github.com/lanes/lanes/internal/isatest"
	"github.com/lanes/lanes/simd/vmath"
)

func multiply(c *trial, m, n, k int) {
	matrix := func(size int) []float32 {
		return place(c, tabulate(size, func(int) float32 { return number[float32](c) }))
	}
	a, b, got := matrix(m*k), matrix(k*n), matrix(m*n)
	asm.MatMul(got, a, b, m, n, k)
	equal(c, "MatMul", tabulate(m*n, func(i int) (sum float32) {
		for p := range k {
			sum = vmath.FMA(a[i/n*k+p], b[p*n+i%n], sum)
		}
		return sum
	}), got)
}

func TestMatMul(t *testing.T) {
	check(t, "c4ca30edd5f90cc2", func(c *trial) { multiply(c, c.rand.IntN(15), c.n, c.rand.IntN(9)) })
}

func TestMatMulAcrossBlocks(t *testing.T) {
	isatest.Each(t, func(t *testing.T) {
		for _, side := range guardpage.Sides {
			for _, s := range [][3]int{{7, 33, 257}, {6, 16, 513}, {530, 17, 3}, {1, 1, 600}, {261, 5, 258}} {
				multiply(&trial{T: t, side: side, rand: rand.New(rand.NewPCG(1, 2))}, s[0], s[1], s[2])
			}
		}
	})
}
