package simd

import "github.com/lanes/lanes/simd/internal/loop"

// Gather returns src[index[i]] in lane i.
func Gather[V Vector[V, T], T Elem, I Integer, M Lanes[I]](src []T, index Vec[I, M]) (v V) {
	loop.Gather("simd.Gather", view[T](&v), src, view[I](&index), nil)
	return v
}

// GatherMasked returns src[index[i]] where m is set, and otherwise[i] elsewhere.
// The indices of the other lanes may be anything.
func GatherMasked[T Elem, I Integer, M Lanes[I], N Lanes[T]](src []T, index Vec[I, M], m Mask, otherwise Vec[T, N]) Vec[T, N] {
	const op = "simd.GatherMasked"
	loop.Gather(op, view[T](&otherwise), src, view[I](&index), m.fit(op, len(otherwise.lanes)))
	return otherwise
}

// GatherBytes is Gather with byte offsets into src, which must be multiples of the element size.
func GatherBytes[V Vector[V, T], T Elem, I Integer, M Lanes[I]](src []T, offsets Vec[I, M]) (v V) {
	const op = "simd.GatherBytes"
	loop.OffsetsToIndices(op, view[I](&offsets), src, nil)
	loop.Gather(op, view[T](&v), src, view[I](&offsets), nil)
	return v
}

// GatherBytesMasked is GatherMasked with the byte offsets of GatherBytes.
func GatherBytesMasked[T Elem, I Integer, M Lanes[I], N Lanes[T]](src []T, offsets Vec[I, M], m Mask, otherwise Vec[T, N]) Vec[T, N] {
	const op = "simd.GatherBytesMasked"
	active := m.fit(op, len(otherwise.lanes))
	loop.OffsetsToIndices(op, view[I](&offsets), src, active)
	loop.Gather(op, view[T](&otherwise), src, view[I](&offsets), active)
	return otherwise
}

// Scatter sets dst[index[i]] to v[i]. Of lanes with the same index, the highest wins.
// If an index is out of range, nothing is written.
func Scatter[T Elem, I Integer, M Lanes[I], N Lanes[T]](dst []T, index Vec[I, M], v Vec[T, N]) {
	loop.Scatter("simd.Scatter", dst, view[T](&v), view[I](&index), nil)
}

// ScatterMasked is Scatter for the lanes that m sets. The indices of the others may be anything.
func ScatterMasked[T Elem, I Integer, M Lanes[I], N Lanes[T]](dst []T, index Vec[I, M], v Vec[T, N], m Mask) {
	const op = "simd.ScatterMasked"
	loop.Scatter(op, dst, view[T](&v), view[I](&index), m.fit(op, len(v.lanes)))
}

// ScatterBytes is Scatter with byte offsets into dst, which must be multiples of the element size.
func ScatterBytes[T Elem, I Integer, M Lanes[I], N Lanes[T]](dst []T, offsets Vec[I, M], v Vec[T, N]) {
	const op = "simd.ScatterBytes"
	loop.OffsetsToIndices(op, view[I](&offsets), dst, nil)
	loop.Scatter(op, dst, view[T](&v), view[I](&offsets), nil)
}

// ScatterBytesMasked is ScatterMasked with the byte offsets of ScatterBytes.
func ScatterBytesMasked[T Elem, I Integer, M Lanes[I], N Lanes[T]](dst []T, offsets Vec[I, M], v Vec[T, N], m Mask) {
	const op = "simd.ScatterBytesMasked"
	active := m.fit(op, len(v.lanes))
	loop.OffsetsToIndices(op, view[I](&offsets), dst, active)
	loop.Scatter(op, dst, view[T](&v), view[I](&offsets), active)
}
