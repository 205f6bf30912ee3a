//go:build goexperiment.simd && go1.27 && amd64

package gopeers

import (
	"simd/archsimd"
	"unsafe"
)

// The kernels for Go's own simd package are AVX2 intrinsics, unrolled by hand and without bounds checks.
// They take the benchmarks' sizes only, which are whole numbers of their steps. The package has no gather.

func init() {
	Peers[Intrinsics] = Kernels{
		"peer_saxpy": func(a Args) func() {
			y, x, factor := a.floats(0), a.floats(1), a.float(3)
			return func() { saxpy(y, x, factor) }
		},
		"peer_dot_f32": func(a Args) func() {
			out, x, y := a.floats(0), a.floats(1), a.floats(2)
			return func() { out[0] = dotF32(x, y) }
		},
		"peer_dot_i8": func(a Args) func() {
			out, x, y := a.int32s(0), a.int8s(1), a.int8s(2)
			return func() { out[0] = dotI8(x, y) }
		},
		"peer_mandelbrot": func(a Args) func() {
			return func() {
				mandelbrot(a.int32s(0), a.int(1), a.int(2), a.int(3), a.float(4), a.float(5), a.float(6), a.float(7))
			}
		},
		"peer_black_scholes": func(a Args) func() {
			return func() { blackScholes(a.floats(0), a.floats(1), a.floats(2), a.floats(3), a.float(5), a.float(6)) }
		},
		"peer_gray": func(a Args) func() { return func() { gray(a.bytes(0), a.bytes(1)) } },
		"peer_blur": func(a Args) func() { return func() { blur(a.bytes(0), a.bytes(1), a.int(2), a.int(3)) } },
		"peer_stencil": func(a Args) func() {
			return func() { stencil(a.floats(0), a.floats(1), a.int(2), a.int(3), a.float(4), a.float(5)) }
		},
		"peer_count": func(a Args) func() {
			out, in, value := a.int32s(0), a.bytes(1), uint8(a.int(3))
			return func() { out[0] = count(in, value) }
		},
		"peer_filter": func(a Args) func() {
			return func() { a.int32s(0)[0] = filter(a.int32s(1), a.int32s(2), int32(a.int(4))) }
		},
		"peer_softmax": func(a Args) func() { return func() { softmax(a.floats(0), a.floats(1), a.int(2), a.int(3)) } },
	}
}

// at returns the memory from s[i] on as an A.
func at[A, T any](s []T, i int) *A {
	return (*A)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(s)), uintptr(i)*unsafe.Sizeof(s[0])))
}

// next returns the A after p. Go folds offsets from such a pointer into its loads, and not those from an index.
// The suite's buffers have spare bytes after them, so it may point past the last.
func next[A any](p *A) *A { return (*A)(unsafe.Add(unsafe.Pointer(p), unsafe.Sizeof(*p))) }

type floats = archsimd.Float32x8

func load(p *[8]float32) floats { return archsimd.LoadFloat32x8Array(p) }
func splat(x float32) floats    { return archsimd.BroadcastFloat32x8(x) }

// total returns the sum in every lane. Go's scalar float instructions are slow among vector ones.
func total(v floats) floats {
	v = v.Add(v.ConcatPermute128Scalars(1, 0, v))
	v = v.ConcatAddPairsGrouped(v)
	return v.ConcatAddPairsGrouped(v)
}

func totalInt(v archsimd.Int32x8) int32 {
	half := v.GetLo().Add(v.GetHi())
	half = half.ConcatAddPairs(half)
	return half.ConcatAddPairs(half).GetElem(0)
}

func (a Args) bytes(i int) []uint8 { return a[i].([]uint8) }
