package vmath_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/simd/vmath"
)

func TestSincosIsSinAndCos(t *testing.T) {
	for x := -1e-3; !math.IsInf(float64(float32(x)), 0); x *= -1.01 {
		sin, cos := vmath.Sincos(x)
		require.Equal(t, [2]float64{vmath.Sin(x), vmath.Cos(x)}, [2]float64{sin, cos}, x)
		sin32, cos32 := vmath.Sincos(float32(x))
		require.Equal(t, [2]float32{vmath.Sin(float32(x)), vmath.Cos(float32(x))}, [2]float32{sin32, cos32}, x)
	}
}
