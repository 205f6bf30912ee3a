package vmath_test

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/simd/vmath"
)

func testExactFunctions[T vmath.Float](t *testing.T, f format) {
	for name, fn := range map[string]struct {
		ours func(T) T
		std  func(float64) float64
	}{
		"Sqrt": {vmath.Sqrt[T], math.Sqrt}, "Abs": {vmath.Abs[T], math.Abs},
		"Floor": {vmath.Floor[T], math.Floor}, "Ceil": {vmath.Ceil[T], math.Ceil},
		"Trunc": {vmath.Trunc[T], math.Trunc}, "RoundToEven": {vmath.RoundToEven[T], math.RoundToEven},
	} {
		for _, x := range f.edges() {
			assert.True(t, same(f.round(fn.std(x)), float64(fn.ours(T(x)))), "%s(%g)", name, x)
		}
	}
}

func TestExactFunctionsAreAsInMath(t *testing.T) {
	testExactFunctions[float32](t, single)
	testExactFunctions[float64](t, double)
}

func TestFMARoundsOnce(t *testing.T) {
	assert.Equal(t, float32(1+0x1p-11+0x1p-23), vmath.FMA[float32](1+0x1p-12, 1+0x1p-12, 0x1p-60))
	assert.Equal(t, 0x1p-60, vmath.FMA(1+0x1p-30, 1+0x1p-30, -1-0x1p-29))

	// Products of short mantissas often fall halfway between two floats, where a tiny z decides.
	r := rand.New(rand.NewPCG(1, 2))
	short := func(exp int) float32 { return float32(math.Ldexp(float64(r.IntN(1<<14)-1<<13), exp)) }
	wide := func(x float32) *big.Float { return big.NewFloat(float64(x)).SetPrec(600) }
	twiceIsWrong := 0
	for range 30_000 {
		exp := r.IntN(140) - 85
		x, y, z := short(exp), short(exp), short(min(2*exp+20-r.IntN(90), 100))
		sum := wide(x)
		want, _ := sum.Mul(sum, wide(y)).Add(sum, wide(z)).Float32()
		if got := vmath.FMA(x, y, z); !same(float64(got), float64(want)) {
			require.Failf(t, "wrong sum", "FMA(%x, %x, %x) = %x, want %x", x, y, z, got, want)
		}
		if float32(math.FMA(float64(x), float64(y), float64(z))) != want {
			twiceIsWrong++
		}
	}
	assert.Greater(t, twiceIsWrong, 100, "the inputs must reach the hard case")
}

func TestFMAIsRightForSubnormalsAndInfinities(t *testing.T) {
	const odd = 0x1p-127 + 0x1p-149 // the product is just under half a step, so it must not round up
	assert.Equal(t, float32(odd), vmath.FMA[float32](0x1p-75+0x1p-98, 0x1p-75-0x1p-98, odd))

	values := []float64{0, math.Copysign(0, -1), 1, -1, math.MaxFloat32, math.Inf(1), math.Inf(-1), math.NaN()}
	for _, x := range values {
		for _, y := range values {
			for _, z := range values {
				got := vmath.FMA(float32(x), float32(y), float32(z))
				assert.True(t, same(single.round(math.FMA(x, y, z)), float64(got)), "FMA(%g, %g, %g) = %g", x, y, z, got)
			}
		}
	}
}
