package simd_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/lanes/lanes/simd"
)

func checkShuffles[T simd.Elem, N simd.Lanes[T]](r *trial, a, b simd.Vec[T, N]) {
	type V = simd.Vec[T, N]
	last, n, at := r.n-1, r.rng.IntN(r.n+1), r.rng.IntN(r.n)
	reversed := tabulate(r.n, func(i int) uint64 { return r.a[last-i] })

	r.exactly("Slide", simd.Slide(a, b, n), slices.Concat(r.a[n:], r.b[:n]))
	r.exactly("Select", simd.Select[V](a, last, -1), reversed)
	r.exactly("SelectRegion", simd.SelectRegion[V](a, simd.Region{Width: at + 1, Stride: 1}),
		tabulate(r.n, func(i int) uint64 { return r.a[i%(at+1)] }))

	v := a
	simd.SetSelect(&v, last, -1, v)
	r.exactly("SetSelect onto itself", v, reversed)
	simd.SetRegion(&a, simd.Region{Offset: at, Width: 2}, b)
	r.exactly("SetRegion of one lane", a, slices.Concat(r.a[:at], r.b[last:], r.a[at+1:]))
}

func TestShufflesBetweenLaneCounts(t *testing.T) {
	v, w := simd.Iota[simd.U8x16](10, 1), simd.Of[simd.U8x4](1, 2, 3, 200)
	block := simd.Region{Offset: 5, Width: 2, RowStride: 4, Stride: 2}

	assert.Equal(t, [4]uint8{11, 14, 17, 20}, simd.Select[simd.U8x4](v, 1, 3).Array())
	assert.Equal(t, [4]uint8{15, 17, 19, 21}, simd.SelectRegion[simd.U8x4](v, block).Array())
	assert.Equal(t, [4]uint8{25, 10, 10, 13}, simd.Permute[simd.U8x4](v, simd.Of[simd.I32x4](15, 0, 0, 3)).Array())
	assert.Equal(t, [4]uint8{10, 25, 0, 0}, simd.Lookup(v, simd.Of[simd.U8x4](0, 15, 16, 255)).Array())
	assert.Equal(t, [8]uint8{1, 2, 3, 200, 254, 253, 252, 55}, simd.Concat[simd.U8x8](w, w.Not()).Array())
	assert.Equal(t, [8]uint8{1, 254, 2, 253, 3, 252, 200, 55}, simd.Interleave[simd.U8x8](w, w.Not()).Array())

	var target simd.U8x16
	simd.SetRegion(&target, block, w)
	simd.SetSelect(&target, 12, 1, w)
	assert.Equal(t, [16]uint8{5: 1, 7: 2, 9: 3, 11: 200, 1, 2, 3, 200}, target.Array())

	simd.SetPermute(&w, simd.Of[simd.I8x8](3, -1, 0, 3, 9, 1, 9, 9), simd.Iota[simd.U8x8](50, 1), simd.MaskOf(8, 0b1101))
	assert.Equal(t, [4]uint8{52, 2, 3, 53}, w.Array())
}
