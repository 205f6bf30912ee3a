package bitmap

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/internal/isatest"
)

func TestKernelsSeeEveryBit(t *testing.T) {
	isatest.Each(t, func(t *testing.T) {
		r := rand.New(rand.NewPCG(1, 2))
		for n := range 70 {
			words, want := make([]uint64, n), []uint32{}
			for i := range words {
				words[i] = []uint64{0, r.Uint64(), r.Uint64() & r.Uint64(), math.MaxUint64 >> r.IntN(WordBits)}[r.IntN(4)]
				for bit := range WordBits {
					if words[i]>>bit&1 != 0 {
						want = append(want, uint32(WordBits*i+bit))
					}
				}
			}
			got := make([]uint32, len(want))
			require.Equal(t, len(want), ToArray(got, words))
			require.Equal(t, want, got)
			require.Equal(t, len(want), CountAnd(words, words))
		}
	})
}
