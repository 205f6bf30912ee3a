package simd

import (
	"github.com/lanes/lanes/internal/fault"
	"github.com/lanes/lanes/simd/internal/loop"
)

// Load returns src[i] in lane i. It panics if src is short.
func Load[V Vector[V, T], T Elem](src []T) (v V) {
	lanes := view[T](&v)
	copy(lanes, block("simd.Load", src, 0, len(lanes)))
	return v
}

// LoadPart returns src[i] in lane i, or zero where src is short, and the number of lanes read.
func LoadPart[V Vector[V, T], T Elem](src []T) (v V, n int) {
	n = copy(view[T](&v), src)
	return v, n
}

// LoadMasked returns src[i] where m is set, and otherwise[i] elsewhere.
// Only the set lanes need lie within src.
func LoadMasked[T Elem, N Lanes[T]](src []T, m Mask, otherwise Vec[T, N]) Vec[T, N] {
	n := m.reach("simd.LoadMasked", len(otherwise.lanes), len(src))
	loop.CopyMasked(view[T](&otherwise), src, n, &m.bits)
	return otherwise
}

// StoreMasked sets dst[i] to v[i] where m is set, and touches no other element.
// Only the set lanes need lie within dst; if one does not, nothing is written.
func StoreMasked[T Elem, N Lanes[T]](dst []T, v Vec[T, N], m Mask) {
	n := m.reach("simd.StoreMasked", len(v.lanes), len(dst))
	loop.CopyMasked(dst, view[T](&v), n, &m.bits)
}

// BlockLoad returns src[offset+i] in lane i.
func BlockLoad[V Vector[V, T], T Elem](src []T, offset int) (v V) {
	lanes := view[T](&v)
	copy(lanes, block("simd.BlockLoad", src, offset, len(lanes)))
	return v
}

// BlockStore sets dst[offset+i] to v[i]. If a lane does not fit, nothing is written.
func BlockStore[T Elem, N Lanes[T]](dst []T, offset int, v Vec[T, N]) {
	copy(block("simd.BlockStore", dst, offset, len(v.lanes)), view[T](&v))
}

// CopyTo sets dst[i] to v[i]. If dst is short, it writes nothing and panics.
func (v Vec[T, N]) CopyTo(dst []T) { copy(block("simd.CopyTo", dst, 0, len(v.lanes)), view[T](&v)) }

// CopyPart sets dst[i] to v[i] for the lanes that fit, and returns their number.
func (v Vec[T, N]) CopyPart(dst []T) int { return copy(dst, view[T](&v)) }

// CompressTo writes the lanes that m sets to the start of dst, in order, and returns their
// number. It touches no other element. If they do not all fit, it writes nothing and panics.
func (v Vec[T, N]) CompressTo(dst []T, m Mask) int { return compress(dst, view[T](&v), &m) }

// LoadBytes reads the lanes from the start of src, little-endian. It panics if src is short.
func LoadBytes[V Vector[V, T], T Elem, S ~string | ~[]byte](src S) V {
	checkBlock("simd.LoadBytes", 0, sizeOf[V](), len(src))
	v, _ := LoadBytesPart[V](src)
	return v
}

// LoadBytesPart is LoadBytes with zeros for the bytes that src lacks.
// It also returns the number of bytes read.
func LoadBytesPart[V Vector[V, T], T Elem, S ~string | ~[]byte](src S) (v V, n int) {
	n = copy(view[byte](&v), src)
	loop.SwapIfBigEndian(view[byte](&v), sizeOf[T]())
	return v, n
}

// StoreBytes writes the lanes to the start of dst, little-endian.
// If dst is short, it writes nothing and panics.
func StoreBytes[T Elem, N Lanes[T]](dst []byte, v Vec[T, N]) {
	bytes := view[byte](&v)
	loop.SwapIfBigEndian(bytes, sizeOf[T]())
	copy(block("simd.StoreBytes", dst, 0, len(bytes)), bytes)
}

// Prefetch hints that s[i] will be read soon. Any i will do: it never faults.
// Uncompiled, it does nothing.
func Prefetch[T any](s []T, i int) { _, _ = s, i }

// block returns the n elements of s from offset on, which must lie within its length.
func block[T any](op string, s []T, offset, n int) []T {
	checkBlock(op, offset, n, len(s))
	return s[offset : offset+n]
}

// checkBlock blames the offset if that lies outside the slice, and else the last element.
func checkBlock(op string, offset, n, length int) {
	if uint(offset) > uint(length) {
		panic(fault.Range(op, offset, length))
	}
	if n > length-offset {
		panic(fault.Range(op, offset+n-1, length))
	}
}

// reach fits m to a vector and returns how many elements a masked access spans,
// which must lie within length.
func (m *Mask) reach(op string, lanes, length int) int {
	m.fit(op, lanes)
	n := m.end()
	checkBlock(op, 0, n, length)
	return n
}

func compress[T Elem](dst, v []T, m *Mask) int {
	const op = "simd.CompressTo"
	kept := m.fit(op, len(v))
	dst = block(op, dst, 0, m.Count())
	loop.Compress(dst, v, kept)
	return len(dst)
}
