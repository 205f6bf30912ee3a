package main

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/simd/vmath/internal/precise"
)

// The best cubic for x⁴ on [-1, 1] is x² - 1/8, since their difference is a Chebyshev polynomial.
func TestFitFindsTheKnownBestPolynomial(t *testing.T) {
	quartic := fit{from: -1, to: 1, target: func(x precise.Real) (y, weight precise.Real) {
		return x.Mul(x).Mul(x).Mul(x), one
	}}
	coefficients, worst := roundedFit(quartic.samples(), 4, precise.Real.Float64)
	assert.InDeltaSlice(t, []float64{-0.125, 0, 1, 0}, coefficients, 1e-4)
	assert.InDelta(t, 0.125, worst, 1e-4)
}

// All the fits take seconds, so this repeats the first.
func TestCommittedCoefficientsCanBeReproduced(t *testing.T) {
	committed, err := os.ReadFile("../../coefficients.gen.go")
	require.NoError(t, err)
	var p printer
	p.function(fits[0])
	p.twoOverPi()
	for line := range strings.Lines(p.String()) {
		assert.Contains(t, string(committed), strings.TrimSpace(line))
	}
}
