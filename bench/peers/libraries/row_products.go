//go:build cgo && amd64

package main

import (
	"errors"
	"fmt"

	"github.com/lanes/lanes/bench/peers/libraries/bfloat16"
	"github.com/lanes/lanes/bench/peers/libraries/internal/intrinsics"
	"github.com/lanes/lanes/bench/peers/libraries/q4"
	"github.com/lanes/lanes/simd"
)

// The operands are such small multiples of a power of two that no order of their sums rounds.

func init() {
	register(row{name: "bfloat16 matrix product", unit: "rows", sizes: [2]int{96, 384}, prepare: bfloat16Product})
	register(row{name: "4-bit matrix-vector product, in natural Go", unit: "rows", sizes: [2]int{256, 2048}, prepare: q4Product})
}

func bfloat16Product(n int) contest {
	matrix := func(seed byte) (elements []simd.BFloat16) {
		for _, x := range randomBytes(seed, n*n) {
			elements = append(elements, simd.Cast[simd.BFloat16](float32(int8(x))/64))
		}
		return elements
	}
	a, b, scratch := matrix(1), matrix(2), intrinsics.Aligned[float32](n*(n+32))
	return floatContest(n*n, func(c []float32) { bfloat16.Multiply(c, a, b, n, scratch) }, intrinsics.MultiplyBFloat16(a, b, n))
}

func q4Product(n int) contest {
	matrix, x, random := make([]q4.Weights, n*n/32), make([]q4.Inputs, n/32), randomBytes(1, n*n)
	for i := range matrix {
		matrix[i] = q4.Weights{Scale: float32(1+random[32*i+16]%4) / 8, Nibbles: [16]uint8(random[32*i:])}
	}
	for i, value := range randomBytes(2, n) {
		x[i/32].Scale, x[i/32].Values[i%32] = float32(1+value%2)/4, int8(value)
	}
	return floatContest(n, func(out []float32) { q4.Multiply(out, matrix, x) }, intrinsics.MultiplyQ4(matrix, x))
}

// floatContest gives each side a result of n floats to fill.
func floatContest(n int, ours func([]float32), peers map[string]func([]float32)) contest {
	result, theirs := make([]float32, n), map[string][]float32{}
	c := contest{ours: func() { ours(result) }, peers: map[string]func(){}}
	for name, peer := range peers {
		own := make([]float32, n)
		theirs[name], c.peers[name] = own, func() { peer(own) }
	}
	c.check = func() (wrong error) {
		for name, own := range theirs {
			if err := same(result, own); err != nil {
				wrong = errors.Join(wrong, fmt.Errorf("%s: %w", name, err))
			}
		}
		return wrong
	}
	return c
}
