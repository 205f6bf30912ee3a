package simd_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/simd"
)

func TestMask(t *testing.T) {
	words := []uint64{0xdeadbeef12345670, 0, 0xf00d, 1 << 63}
	for n := 1; n <= 256; n++ {
		m, front := simd.MaskOf(n, words...), simd.FirstN(n/2, n)
		bitmap, count, first := make([]byte, (n+7)/8), 0, -1
		for i := n - 1; i >= 0; i-- {
			x, y := words[i/64]>>(i%64)&1 == 1, i < n/2
			if x {
				bitmap[i/8] |= 1 << (i % 8)
				count, first = count+1, i
			}
			require.True(t, [...]bool{x, y, !x, x && y, x || y, x != y, x && !y} == [...]bool{
				m.Lane(i), front.Lane(i), m.Not().Lane(i),
				m.And(front).Lane(i), m.Or(front).Lane(i), m.Xor(front).Lane(i), m.AndNot(front).Lane(i),
			}, "lane %d of %d", i, n)
		}
		require.Equal(t, []int{n, count, n - count, first}, []int{m.Len(), m.Count(), m.Not().Count(), m.First()})
		require.Equal(t, count > 0, m.Any())
		require.Equal(t, words[0]&(1<<n-1), m.Bits())
		require.True(t, simd.FirstN(n+1, n).All())
		require.False(t, simd.FirstN(n-1, n).All())
		require.False(t, simd.FirstN(-1, n).Any())

		got := make([]byte, len(bitmap)+1)
		got[len(bitmap)-1], got[len(bitmap)] = 0xff, 0xff
		m.CopyTo(got)
		require.Equal(t, append(bitmap, 0xff), got)
		require.Equal(t, m, simd.LoadMask(got, n))
	}
}

func TestZeroMaskFitsAnyWidth(t *testing.T) {
	var none simd.Mask
	all, m, v := none.Not(), simd.MaskOf(4, 0b0110), simd.Iota[simd.I32x4](1, 1)
	assert.Equal(t, []bool{false, false, true, true}, []bool{none.Any(), none.All(), all.Any(), all.All()})
	assert.Equal(t, []int{0, -1, 0}, []int{none.Count(), none.First(), all.First()})
	assert.Equal(t, []simd.Mask{m, m, m, m.Not()}, []simd.Mask{none.Or(m), m.Or(none), all.And(m), m.Xor(all)})
	assert.Equal(t, []simd.I32x4{{}, v}, []simd.I32x4{v.Masked(none), v.Masked(all)})
	assert.Equal(t, 4, v.CompressTo(make([]int32, 4), all))
	assert.Equal(t, "[0 ...] [1 ...]", none.String()+" "+all.String())
	assert.Panics(t, func() { all.Count() })
}
