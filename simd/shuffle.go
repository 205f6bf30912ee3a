package simd

import (
	"github.com/lanes/lanes/internal/fault"
	"github.com/lanes/lanes/simd/internal/loop"
)

// Select returns v[offset+i*stride] in lane i. The stride may be zero or negative.
func Select[V Vector[V, T], T Elem, N Lanes[T]](v Vec[T, N], offset, stride int) (r V) {
	loop.ReadStrided("simd.Select", view[T](&r), view[T](&v), offset, stride)
	return r
}

// SetSelect sets lane offset+i*stride of *v to w[i], and leaves the other lanes alone.
// With a stride of zero the highest lane of w wins. If a lane is out of range, *v is unchanged.
func SetSelect[T Elem, N, M Lanes[T]](v *Vec[T, N], offset, stride int, w Vec[T, M]) {
	loop.WriteStrided("simd.SetSelect", view[T](v), view[T](&w), offset, stride)
}

// Region picks rows of Width lanes from a vector: lane r*Width+j of the region is lane
// Offset + r*RowStride + j*Stride. Width is at least 1, and the last row may be partial.
// Strides may be zero or negative, and rows may overlap.
//
// Of a row-major matrix with c columns:
//
//	Region{Offset: y*c + x, Width: w, RowStride: c, Stride: 1} // the block of width w at (x, y)
//	Region{Offset: y * c, Width: c, Stride: 1}                 // row y, repeated
//	Region{Offset: x, Width: 1, RowStride: c}                  // column x
//	Region{Width: rows, RowStride: 1, Stride: c}               // the transpose
type Region struct{ Offset, Width, RowStride, Stride int }

// SelectRegion returns the lanes of v that r picks.
func SelectRegion[V Vector[V, T], T Elem, N Lanes[T]](v Vec[T, N], r Region) (picked V) {
	readRegion(view[T](&picked), view[T](&v), r)
	return picked
}

// SetRegion sets the lanes of *v that r picks to those of w, and leaves the other lanes alone.
// Where r picks a lane twice, the highest lane of w wins. If a lane is out of range, *v is unchanged.
func SetRegion[T Elem, N, M Lanes[T]](v *Vec[T, N], r Region, w Vec[T, M]) {
	updated := *v
	writeRegion(view[T](&updated), view[T](&w), r)
	*v = updated
}

// Permute returns v[index[i]] in lane i. V has as many lanes as index.
func Permute[V Vector[V, T], T Elem, N Lanes[T], I Integer, M Lanes[I]](v Vec[T, N], index Vec[I, M]) (r V) {
	loop.Gather("simd.Permute", view[T](&r), view[T](&v), view[I](&index), nil)
	return r
}

// SetPermute sets lane index[i] of *v to w[i] where m is set, and leaves the other lanes alone. Of lanes with
// the same index, the highest wins. If an index that m sets is out of range, *v is unchanged.
func SetPermute[T Elem, N Lanes[T], I Integer, M Lanes[I], K Lanes[T]](v *Vec[T, N], index Vec[I, M], w Vec[T, K], m Mask) {
	const op = "simd.SetPermute"
	loop.Scatter(op, view[T](v), view[T](&w), view[I](&index), m.fit(op, len(w.lanes)))
}

// Lookup returns table[index[i]] in lane i, or 0 where the index is beyond the table.
func Lookup[M, N Lanes[uint8]](table Vec[uint8, M], index Vec[uint8, N]) Vec[uint8, N] {
	loop.Lookup(view[uint8](&index), view[uint8](&table))
	return index
}

// Compress returns the lanes that m sets, in order, and then zeros.
func Compress[T Elem, N Lanes[T]](v Vec[T, N], m Mask) (r Vec[T, N]) {
	loop.Compress(view[T](&r), view[T](&v), m.fit("simd.Compress", len(v.lanes)))
	return r
}

// Expand undoes Compress: the lanes that m sets get the first lanes of v, in order, and the others are zero.
func Expand[T Elem, N Lanes[T]](v Vec[T, N], m Mask) (r Vec[T, N]) {
	loop.Expand(view[T](&r), view[T](&v), m.fit("simd.Expand", len(v.lanes)))
	return r
}

// Concat returns the lanes of lo, then those of hi. V has twice their lanes.
func Concat[V Vector[V, T], T Elem, N Lanes[T]](lo, hi Vec[T, N]) (r V) {
	lanes := view[T](&r)
	loop.CheckLanes("simd.Concat", len(lanes), 2*len(lo.lanes))
	copy(lanes[copy(lanes, view[T](&lo)):], view[T](&hi))
	return r
}

// Interleave returns parts[p][i] in lane i*len(parts)+p. V has as many lanes as all the parts.
// To get part p back, use Select(v, p, len(parts)).
func Interleave[V Vector[V, T], T Elem, N Lanes[T]](parts ...Vec[T, N]) (r V) {
	const op = "simd.Interleave"
	var part N
	loop.CheckLanes(op, len(view[T](&r)), len(parts)*len(part))
	for p := range parts {
		loop.WriteStrided(op, view[T](&r), view[T](&parts[p]), p, len(parts))
	}
	return r
}

// Slide returns the lanes of lo from lane n on, then the first n lanes of hi.
// The count n is from 0 to Len, inclusive. Slide(v, v, n) rotates the lanes.
func Slide[T Elem, N Lanes[T]](lo, hi Vec[T, N], n int) Vec[T, N] {
	lanes := view[T](&lo)
	checkBlock("simd.Slide", n, 0, len(lanes))
	copy(lanes[copy(lanes, lanes[n:]):], view[T](&hi))
	return lo
}

func readRegion[T Elem](picked, v []T, r Region) {
	const op = "simd.SelectRegion"
	r.check(op)
	for at := r.Offset; len(picked) > 0; at += r.RowStride {
		n := min(r.Width, len(picked))
		loop.ReadStrided(op, picked[:n], v, at, r.Stride)
		picked = picked[n:]
	}
}

func writeRegion[T Elem](v, w []T, r Region) {
	const op = "simd.SetRegion"
	r.check(op)
	for at := r.Offset; len(w) > 0; at += r.RowStride {
		n := min(r.Width, len(w))
		loop.WriteStrided(op, v, w[:n], at, r.Stride)
		w = w[n:]
	}
}

func (r Region) check(op string) {
	if r.Width < 1 {
		panic(fault.Newf(op, "Region.Width is %d, and must be at least 1", r.Width))
	}
}
