package simd_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/simd"
)

type indices[T simd.Elem] = simd.Vec[T, [5]T]

func checkMemory[T simd.Elem, N simd.Lanes[T]](r *trial, a, b simd.Vec[T, N]) {
	type V = simd.Vec[T, N]
	part, zeros := r.rng.IntN(r.n+1), make([]uint64, r.n)
	both := sliceFrom[T](slices.Concat(r.a, r.b))

	r.exactly("Array", a.Array(), r.a)
	r.exactly("Of", simd.Of[V](both[:r.n]...), r.a)
	r.exactly("Splat", simd.Splat[V](a.Lane(r.n-1)), slices.Repeat(r.a[r.n-1:], r.n))
	r.exactly("WithLane", a.WithLane(0, b.Lane(0)), slices.Concat(r.b[:1], r.a[1:]))
	r.exactly("Load", simd.Load[V](both), r.a)
	r.exactly("BlockLoad", simd.BlockLoad[V](both, part), slices.Concat(r.a[part:], r.b[:part]))
	r.exactly("LoadMasked", simd.LoadMasked(both[:r.lastSet()+1], r.m, b), r.choose(r.a, r.b))
	loaded, n := simd.LoadPart[V](both[:part])
	r.exactly("LoadPart", loaded, slices.Concat(r.a[:part], zeros[part:]))
	require.Equal(r.t, part, n)

	// stored checks that store wrote want to the start of a longer slice, and nothing else.
	background := slices.Concat(r.c, r.c)
	stored := func(op string, want []uint64, store func(dst []T)) {
		dst := sliceFrom[T](background)
		store(dst)
		r.exactly(op, dst, slices.Concat(want, background[len(want):]))
	}
	kept := r.kept()
	stored("CopyTo", r.a, a.CopyTo)
	stored("CopyPart", r.a[:part], func(dst []T) { require.Equal(r.t, part, a.CopyPart(dst[:part])) })
	stored("BlockStore", slices.Concat(r.c[:part], r.a), func(dst []T) { simd.BlockStore(dst, part, a) })
	stored("StoreMasked", r.choose(r.a, r.c), func(dst []T) { simd.StoreMasked(dst[:r.lastSet()+1], a, r.m) })
	stored("CompressTo", kept, func(dst []T) { require.Equal(r.t, len(kept), a.CompressTo(dst[:len(kept)], r.m)) })
	r.exactly("Compress", simd.Compress(a, r.m), slices.Concat(kept, zeros[len(kept):]))
	r.exactly("Expand", simd.Expand(simd.Compress(a, r.m), r.m), r.choose(r.a, zeros))

	size := r.width / 8
	bytes := make([]byte, r.n*size)
	simd.StoreBytes(bytes, a)
	r.lanes("StoreBytes", bytes, func(i int) uint64 { return r.a[i/size] >> (i % size * 8) & 0xff })
	r.exactly("LoadBytes", simd.LoadBytes[V](string(bytes)), r.a)
	loaded, n = simd.LoadBytesPart[V](bytes[:1])
	r.exactly("LoadBytesPart", loaded, slices.Concat([]uint64{r.a[0] & 0xff}, zeros[1:]))
	require.Equal(r.t, 1, n)
}

func (r *trial) lastSet() int {
	last := r.n - 1
	for last >= 0 && r.set[last] == 0 {
		last--
	}
	return last
}

func (r *trial) kept() (lanes []uint64) {
	for i, a := range r.a {
		if r.set[i] == 1 {
			lanes = append(lanes, a)
		}
	}
	return lanes
}

func TestGatherAndScatter(t *testing.T) {
	testGather[int64, int8](t)
	testGather[simd.Float16, int64](t)
	testGather[int8, uint64](t)
}

func testGather[T simd.Elem, I simd.Integer](t *testing.T) {
	type V = indices[T]
	trials(t, V{}, func(r *trial) {
		const length = 7
		old, at := r.random(r.rng, length), r.below(length)
		src, v, index := sliceFrom[T](old), from[V](r.a), from[indices[I]](at)
		wild := from[indices[I]](r.choose(at, slices.Repeat([]uint64{200}, r.n)))
		offsets := from[indices[I]](tabulate(r.n, func(i int) uint64 { return at[i] * uint64(r.width/8) }))

		picked := tabulate(r.n, func(i int) uint64 { return old[at[i]] })
		r.exactly("Gather", simd.Gather[V](src, index), picked)
		r.exactly("GatherBytes", simd.GatherBytes[V](src, offsets), picked)
		r.exactly("GatherMasked", simd.GatherMasked(src, wild, r.m, v), r.choose(picked, r.a))
		wildOffsets := offsets.IfElse(r.m, simd.Splat[indices[I]](101))
		r.exactly("GatherBytesMasked", simd.GatherBytesMasked(src, wildOffsets, r.m, v), r.choose(picked, r.a))

		scattered := func(op string, masked bool, scatter func(dst []T)) {
			dst, want := slices.Clone(src), slices.Clone(old)
			scatter(dst)
			for i, a := range r.a {
				if !masked || r.set[i] == 1 {
					want[at[i]] = a
				}
			}
			r.exactly(op, dst, want)
		}
		scattered("Scatter", false, func(dst []T) { simd.Scatter(dst, index, v) })
		scattered("ScatterBytes", false, func(dst []T) { simd.ScatterBytes(dst, offsets, v) })
		scattered("ScatterMasked", true, func(dst []T) { simd.ScatterMasked(dst, wild, v, r.m) })
		scattered("SetPermute", true, func(dst []T) {
			lanes := simd.Load[simd.Vec[T, [length]T]](dst)
			simd.SetPermute(&lanes, wild, v, r.m)
			lanes.CopyTo(dst)
		})
		scattered("ScatterBytesMasked", true, func(dst []T) { simd.ScatterBytesMasked(dst, wildOffsets, v, r.m) })
	})
}

func TestBlocksClipToTheSurface(t *testing.T) {
	for _, s := range []simd.Surface{{Width: 6, Height: 5, Pitch: 7}, {Width: 2, Height: 1, Pitch: 2}} {
		picture := sliceFrom[uint8](tabulate((s.Height-1)*s.Pitch+s.Width, func(i int) uint64 { return uint64(100 + i) }))
		for place := range 13 * 13 {
			x, y := place%13-5, place/13-5
			var block [16]uint8
			got, want := slices.Clone(picture), slices.Clone(picture)
			for i := range block {
				if cx, cy := x+i%4, y+i/4; cx >= 0 && cx < s.Width && cy >= 0 && cy < s.Height {
					block[i], want[cy*s.Pitch+cx] = picture[cy*s.Pitch+cx], uint8(i)
				}
			}
			require.Equal(t, block, simd.BlockLoad2D[simd.U8x16, simd.U8x4](picture, s, x, y).Array(), "at %d, %d", x, y)
			simd.BlockStore2D[simd.U8x4](got, s, x, y, simd.Iota[simd.U8x16](0, 1))
			require.Equal(t, want, got, "at %d, %d", x, y)
		}
	}
}

func TestRGBA(t *testing.T) {
	pixels := []uint8{1, 2, 3, 4, 5, 6, 7, 8}
	index, m := simd.Of[simd.I32x4](4, -9, 0, 99), simd.MaskOf(4, 0b0101)
	r, g, b, a := simd.GatherRGBA[simd.U8x4](pixels, index, m)
	assert.Equal(t, [4][4]uint8{{5, 0, 1}, {6, 0, 2}, {7, 0, 3}, {8, 0, 4}}, [4][4]uint8{r.Array(), g.Array(), b.Array(), a.Array()})

	assert.Panics(t, func() { simd.ScatterRGBA(pixels[:7], index, a, b, g, r, m) })
	assert.Equal(t, []uint8{1, 2, 3, 4, 5, 6, 7, 8}, pixels)
	simd.ScatterRGBA(pixels, index, a, b, g, r, m)
	assert.Equal(t, []uint8{4, 3, 2, 1, 8, 7, 6, 5}, pixels)
	assert.NotPanics(t, func() { simd.ScatterRGBA(nil, index, a, b, g, r, simd.Mask{}) })
}
