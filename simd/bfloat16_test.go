package simd_test

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/simd"
)

type bfloat16x8 = simd.Vec[simd.BFloat16, [8]simd.BFloat16]

func ExampleDotAddBFloat16() {
	a := simd.Convert[bfloat16x8](simd.Of[simd.F32x8](1, 2, 3, 4, 5, 6, 7, 8))
	b := simd.Convert[bfloat16x8](simd.Of[simd.F32x8](1, 1, 1, -1, 0.5, 0.5, 0, 2))
	fmt.Println(simd.DotAddBFloat16(simd.Splat[simd.F32x4](100), a, b))
	// Output: [103 99 105.5 116]
}

// dotOfPair returns sum + a[1]*b[1] + a[0]*b[0], by DotAddBFloat16.
func dotOfPair(sum float32, a, b [2]float32) float32 {
	pairs := func(p [2]float32) bfloat16x8 {
		return simd.Convert[bfloat16x8](simd.Of[simd.F32x8](0, 0, p[0], p[1], 0, 0, 0, 0))
	}
	return simd.DotAddBFloat16(simd.Splat[simd.F32x4](sum), pairs(a), pairs(b)).Lane(1)
}

func TestDotAddBFloat16Rounding(t *testing.T) {
	negativeZero, infinity := float32(math.Copysign(0, -1)), float32(math.Inf(1))
	for name, c := range map[string]struct {
		sum  float32
		a, b [2]float32
		want float32
	}{
		"the odd product is first":      {1, [2]float32{-0x1p24, 0x1p24}, [2]float32{1, 1}, 0},
		"the even product is last":      {1, [2]float32{0x1p24, -0x1p24}, [2]float32{1, 1}, 1},
		"a product does not overflow":   {-0x1.8p127, [2]float32{0, 0x1p64}, [2]float32{0, 0x1p64}, 0x1p126},
		"a sum overflows":               {0x1p127, [2]float32{-1, 0x1p64}, [2]float32{0x1p127, 0x1p63}, infinity},
		"a subnormal factor":            {0, [2]float32{0x1p-127, 0}, [2]float32{0x1p100, 0}, 0},
		"a subnormal sum":               {0x1p-127, [2]float32{0, 0x1p-63}, [2]float32{0, 0x1p-63}, 0x1p-126},
		"a subnormal between":           {0, [2]float32{0x1p-63, 0x1p-64}, [2]float32{0x1p-63, 0x1p-63}, 0x1p-126},
		"a subnormal keeps its sign":    {0, [2]float32{-0x1p-64, 0}, [2]float32{0x1p-63, 0}, negativeZero},
		"a tiny product counts":         {0x1p-126, [2]float32{0x1p-70, 0}, [2]float32{0x1p-70, 0}, 0x1p-126 + 0x1p-140},
		"just below a normal number":    {0x1p-126, [2]float32{-0x1p-75, 0}, [2]float32{0x1p-75, 0}, 0},
		"rounded up to a normal number": {0x1p-126, [2]float32{-0x1p-76, 0}, [2]float32{0x1p-75, 0}, 0x1p-126},
	} {
		assert.Equal(t, math.Float32bits(c.want), math.Float32bits(dotOfPair(c.sum, c.a, c.b)), name)
	}
}

func TestDotAddBFloat16RoundsEachStepOnce(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	draw := func() float32 { return float32(math.Ldexp(r.NormFloat64(), r.IntN(40)-20)) }
	factor := func() float32 { return simd.Cast[simd.BFloat16](draw()).Float32() }
	for range 2000 {
		sum, a, b := draw(), [2]float32{factor(), factor()}, [2]float32{factor(), factor()}
		exact := big.NewFloat(float64(sum)).SetPrec(24)
		exact.Add(exact, big.NewFloat(float64(a[1])*float64(b[1])))
		exact.Add(exact, big.NewFloat(float64(a[0])*float64(b[0])))
		want, _ := exact.Float32()
		require.Equal(t, want, dotOfPair(sum, a, b))
	}
}

func TestDotAddBFloat16ChecksItsLanes(t *testing.T) {
	assert.PanicsWithError(t, "runtime error: simd.DotAddBFloat16: lane counts disagree: 8 products are not 2 for each of 8 sums",
		func() { simd.DotAddBFloat16(simd.F32x8{}, bfloat16x8{}, bfloat16x8{}) })
}
