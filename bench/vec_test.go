package bench

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/bench/kernels"
	"github.com/lanes/lanes/internal/isatest"
)

// A move is one Vec operation repeated over a slice.
type move struct {
	plain, compiled func(dst, src []int32)
	uncompiled      map[int]func(dst, src []int32) // by lanes
}

const moved = 2048

// Every 32 elements of pattern are the same, so that BlockStore has one result at any width.
var pattern, scattered = func() (values, index []int32) {
	rng := rand.New(rand.NewPCG(1, 2))
	for i, j := range rng.Perm(moved) {
		values, index = append(values, int32(1+i*7%32)), append(index, int32(j))
	}
	return values, index
}()

func withIndex(scatter func(dst, index, src []int32)) func(dst, src []int32) {
	return func(dst, src []int32) { scatter(dst, scattered, src) }
}

var (
	selectOdd = move{
		func(dst, src []int32) {
			for i := range len(src) / 2 {
				dst[i] = src[2*i+1]
			}
		},
		kernels.SelectCompiled[[32]int32, [16]int32],
		map[int]func(dst, src []int32){32: kernels.Select[[32]int32, [16]int32], 256: kernels.Select[[256]int32, [128]int32]},
	}
	scatter = move{
		withIndex(func(dst, index, src []int32) {
			for i, v := range src {
				dst[index[i]] = v
			}
		}),
		withIndex(kernels.ScatterCompiled[[32]int32]),
		map[int]func(dst, src []int32){32: withIndex(kernels.Scatter[[32]int32]), 256: withIndex(kernels.Scatter[[256]int32])},
	}
	blockStore = move{
		func(dst, src []int32) {
			first := [32]int32(src)
			for i := range dst {
				dst[i] = first[i%32]
			}
		},
		kernels.BlockStoreCompiled[[32]int32],
		map[int]func(dst, src []int32){32: kernels.BlockStore[[32]int32], 256: kernels.BlockStore[[256]int32]},
	}
	copyTo = move{
		func(dst, src []int32) {
			for i := range len(src) {
				dst[i] = src[i]
			}
		},
		kernels.CopyToCompiled[[32]int32],
		map[int]func(dst, src []int32){32: kernels.CopyTo[[32]int32], 256: kernels.CopyTo[[256]int32]},
	}
)

func TestMovesMatchPlainGo(t *testing.T) {
	isatest.Each(t, func(t *testing.T) {
		for name, m := range map[string]move{"Select": selectOdd, "Scatter": scatter, "BlockStore": blockStore, "CopyTo": copyTo} {
			want := make([]int32, moved)
			m.plain(want, pattern)
			for _, run := range []func(dst, src []int32){m.compiled, m.uncompiled[32], m.uncompiled[256]} {
				got := make([]int32, moved)
				run(got, pattern)
				require.Equal(t, want, got, name)
			}
		}
	})
}

func BenchmarkSelect(b *testing.B)     { selectOdd.time(b) }
func BenchmarkScatter(b *testing.B)    { scatter.time(b) }
func BenchmarkBlockStore(b *testing.B) { blockStore.time(b) }
func BenchmarkCopyTo(b *testing.B)     { copyTo.time(b) }

func (m move) time(b *testing.B) {
	dst := make([]int32, moved)
	b.Run("plain", func(b *testing.B) { isatest.Time(b, 4*moved, func() { m.plain(dst, pattern) }) })
	each := func(form string, lanes int, run func(dst, src []int32)) {
		b.Run(fmt.Sprintf("%s/lanes=%d", form, lanes), func(b *testing.B) { isatest.TimeEach(b, 4*moved, func() { run(dst, pattern) }) })
	}
	each("compiled", 32, m.compiled)
	each("uncompiled", 32, m.uncompiled[32])
	each("uncompiled", 256, m.uncompiled[256])
}
