package bitpack

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/internal/isatest"
)

// rising returns values whose differences need a given width.
func rising(n, width int) []uint32 {
	rng, values, last := rand.New(rand.NewPCG(1, 2)), make([]uint32, n), uint32(0)
	for i := range values {
		last += (rng.Uint32() | 1<<31) >> (32 - width)
		values[i] = last
	}
	return values
}

func plain(values, words []uint32, width int) {
	last, mask := uint32(0), uint32(1)<<width-1
	for i := range uint(len(values)) {
		bit := i / streams * uint(width)
		at, shift := bit/32*streams+i%streams, bit%32
		difference := words[at] >> shift
		if shift+uint(width) > 32 {
			difference |= words[at+streams] << (32 - shift)
		}
		last += difference & mask
		values[i] = last
	}
}

func TestUnpack(t *testing.T) {
	check := func(t *testing.T, unpack func(values, words []uint32, width int)) {
		for width := 1; width <= 32; width++ {
			for _, n := range []int{1, 7, 8, 9, 256, 301} {
				want, got := rising(n, width), make([]uint32, n)
				words, packed := Pack(want)
				require.Equal(t, width, packed)
				unpack(got, words, width)
				require.Equal(t, want, got, "width %d", width)
			}
		}
	}
	check(t, plain)
	isatest.Each(t, func(t *testing.T) {
		check(t, Unpack)
		require.Panics(t, func() { Unpack(make([]uint32, 9), make([]uint32, 8), 17) })
		require.Panics(t, func() { Unpack(nil, nil, 33) })
	})
}

func BenchmarkUnpack(b *testing.B) {
	values := rising(4096, 11)
	words, width := Pack(values)
	isatest.Beside(b, 4*len(values), "plain", func() { plain(values, words, width) }, func() { Unpack(values, words, width) })
}
