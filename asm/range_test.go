package asm_test

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/asm"
	"github.com/lanes/lanes/internal/isatest"
)

// These tests take functions to the ends of the range of floats.

func TestCosine(t *testing.T) {
	isatest.Each(t, func(t *testing.T) {
		for _, v := range []float32{1e20, 1e-25, 3e-23, math.MaxFloat32, math.SmallestNonzeroFloat32} {
			assert.InDelta(t, 1, asm.Cosine([]float32{v}, []float32{1}), 1e-6, v)
		}
	})
}

// The product of the squared lengths would overflow or underflow.
func TestCosineOfExtremeLengths(t *testing.T) {
	isatest.Each(t, func(t *testing.T) {
		for _, scale := range []float32{0x1p-60, 0x1p-35, 1, 0x1p35, 0x1p60} {
			assert.Equal(t, float32(0.96), asm.Cosine([]float32{3 * scale, 4 * scale}, []float32{4 * scale, 3 * scale}), scale)
		}
		for _, scale := range []float64{0x1p-500, 0x1p-260, 1, 0x1p260, 0x1p500} {
			assert.Equal(t, 0.96, asm.Cosine([]float64{3 * scale, 4 * scale}, []float64{4 * scale, 3 * scale}), scale)
		}
	})
}

// exactCosine computes in floats that have no limits to speak of.
func exactCosine[T asm.Float](a, b []T) float64 {
	dot := func(x, y []T) *big.Float {
		sum := new(big.Float).SetPrec(128)
		for i := range x {
			term := big.NewFloat(float64(x[i])).SetPrec(128)
			sum.Add(sum, term.Mul(term, big.NewFloat(float64(y[i]))))
		}
		return sum
	}
	lengths := dot(a, a)
	if lengths.Mul(lengths, dot(b, b)).Sign() == 0 {
		return 0
	}
	cosine, _ := lengths.Quo(dot(a, b), lengths.Sqrt(lengths)).Float64()
	return cosine
}

func TestCosineAtEveryMagnitude(t *testing.T) {
	cosineAtEveryMagnitude[float32](t, -149, 127, 0x1p-20, 0x1p-126)
	cosineAtEveryMagnitude[float64](t, -1074, 1023, 0x1p-49, 0x1p-1022)
}

// The products all have one sign, so that nothing cancels, and even a tiny cosine has a small relative error.
func cosineAtEveryMagnitude[T asm.Float](t *testing.T, lowest, highest int, tolerance, leastNormal float64) {
	random := rand.New(rand.NewPCG(1, 2))
	vector := func(n int, sign float64) []T {
		edges := []int{lowest, lowest / 2, lowest / 4, 0, highest / 4, highest / 2, highest, lowest + random.IntN(highest-lowest)}
		top := min(edges[random.IntN(len(edges))]+random.IntN(33)-8, highest)
		spread := 1 << random.IntN(11)
		return tabulate(n, func(int) T { return T(sign * math.Ldexp(1+0.99*random.Float64(), top-random.IntN(spread))) })
	}
	type example struct {
		a, b []T
		want float64
	}
	examples := tabulate(3000, func(int) example {
		n := 1 + random.IntN(1<<random.IntN(8))
		a, b := vector(n, 1), vector(n, float64(1-2*random.IntN(2)))
		return example{a, b, exactCosine(a, b)}
	})
	isatest.Each(t, func(t *testing.T) {
		for _, e := range examples {
			require.InDelta(t, e.want, float64(asm.Cosine(e.a, e.b)), tolerance*math.Abs(e.want)+float64(len(e.a))*leastNormal, e)
		}
	})
}

func TestCosineOfZerosAndNonNumbers(t *testing.T) {
	isatest.Each(t, func(t *testing.T) {
		for _, v := range []float64{math.Inf(1), math.Inf(-1), math.NaN()} {
			assert.Zero(t, asm.Cosine([]float64{v, 1}, []float64{0, 0}), v)
			assert.True(t, math.IsNaN(asm.Cosine([]float64{v, 1}, []float64{0, 1e-300})), v)
		}
		assert.Zero(t, asm.Cosine[float32](nil, nil))
	})
}

func TestSoftmaxOfExtremes(t *testing.T) {
	isatest.Each(t, func(t *testing.T) {
		x := []float32{math.MaxFloat32, -math.MaxFloat32, math.MaxFloat32, 0}
		asm.Softmax(x, x)
		assert.Equal(t, []float32{0.5, 0, 0.5, 0}, x)
		x = []float32{-1000, -1100}
		asm.Softmax(x, x)
		assert.Equal(t, []float32{1, float32(math.Exp(-100))}, x)
	})
}
