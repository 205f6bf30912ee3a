package bfloat16

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/lanes/lanes/internal/isatest"
	"github.com/lanes/lanes/simd"
)

// The comparison checks the form that this CPU takes. This checks the other against it.
func TestBothFormsAgree(t *testing.T) {
	const n = 96
	a, b := make([]simd.BFloat16, n*n), make([]simd.BFloat16, n*n)
	for i := range a {
		a[i], b[i] = simd.Cast[simd.BFloat16](i%61-30), simd.Cast[simd.BFloat16](i%53-26)
	}
	isatest.Each(t, func(t *testing.T) {
		ofPairs, ofFloats := make([]float32, n*n), make([]float32, n*n)
		ByPairs(ofPairs, a, b, n)
		ByFloats(ofFloats, a, b, n, make([]float32, n*(n+32)))
		assert.Equal(t, ofFloats, ofPairs)
	})
}
