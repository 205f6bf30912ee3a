package quantized

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/internal/isatest"
	"github.com/lanes/lanes/simd"
)

func random(n int) ([]Block4, []Block8) {
	rng := rand.New(rand.NewPCG(1, 2))
	weights, inputs := make([]Block4, n), make([]Block8, n)
	for i := range n {
		weights[i].Scale, inputs[i].Scale = simd.Cast[simd.Float16](rng.Float32()-0.5), simd.Cast[simd.Float16](rng.Float32()/128)
		for j := range 32 {
			weights[i].Nibbles[j/2], inputs[i].Values[j] = uint8(rng.Uint32()), int8(rng.Uint32())
		}
	}
	return weights, inputs
}

func plain(weights []Block4, inputs []Block8) (sum float32) {
	for i := range weights {
		w, x, products := &weights[i], &inputs[i], 0
		for j, b := range w.Nibbles {
			products += (int(b&15)-8)*int(x.Values[j]) + (int(b>>4)-8)*int(x.Values[j+16])
		}
		sum += float32(products) * w.Scale.Float32() * x.Scale.Float32()
	}
	return sum
}

func TestDot(t *testing.T) {
	one := simd.Cast[simd.Float16](1)
	extreme := []Block8{{Scale: one, Values: simd.Splat[simd.I8x32](-128).Array()}}
	isatest.Each(t, func(t *testing.T) {
		for n := range 20 {
			weights, inputs := random(n)
			require.InDelta(t, plain(weights, inputs), Dot(weights, inputs), 1e-4)
			require.Equal(t, dot(weights, inputs), Dot(weights, inputs))
		}
		require.EqualValues(t, 32*8*128, Dot([]Block4{{Scale: one}}, extreme))
		require.Panics(t, func() { Dot(nil, extreme) })
	})
}

func BenchmarkDot(b *testing.B) {
	weights, inputs := random(128)
	var sum float32
	isatest.Beside(b, 128*(18+34), "plain", func() { sum += plain(weights, inputs) }, func() { sum += Dot(weights, inputs) })
}
