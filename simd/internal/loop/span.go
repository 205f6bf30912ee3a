// Package loop holds the per-lane loops behind uncompiled vector operations.
//
// No loop knows a lane count at compile time, so all vectors of one element type share its
// code. An operation that one Go expression can serve is generic over slices. One that must
// also serve the small floats takes a Span, and picks its loop once per call.
//
// Results replace the first operand. Nothing here may let an operand escape.
package loop

import "unsafe"

// MaxLanes is the lane count of the widest vector.
const MaxLanes = 256

// Integer is simd.Integer.
type Integer interface {
	~int8 | ~int16 | ~int32 | ~int64 | ~int | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uint
}

// Float is simd.Float.
type Float interface{ ~float32 | ~float64 }

// Number is an element type that Go's operators serve.
type Number interface{ Integer | Float }

// Kind is the representation of a lane.
type Kind uint8

// The kinds, in the order signed, unsigned, float, small float.
const (
	Int8 Kind = iota
	Int16
	Int32
	Int64
	Uint8
	Uint16
	Uint32
	Uint64
	Float32
	Float64
	Float16
	BFloat16
	TFloat32
)

// bitsKind is the unsigned kind of the same size.
var bitsKind = [...]Kind{
	Int8: Uint8, Int16: Uint16, Int32: Uint32, Int64: Uint64,
	Uint8: Uint8, Uint16: Uint16, Uint32: Uint32, Uint64: Uint64,
	Float32: Uint32, Float64: Uint64, Float16: Uint16, BFloat16: Uint16, TFloat32: Uint32,
}

func (k Kind) size() int { return 1 << (bitsKind[k] - Uint8) }

// Span is a slice whose element type is known only at run time.
// Further operands of the same kind and length are passed as bare pointers.
type Span struct {
	Data unsafe.Pointer
	Len  int
	Kind Kind
}

// slice returns n lanes from lane i on. The lane must exist.
func (s Span) slice(i, n int) Span { return Span{unsafe.Add(s.Data, i*s.Kind.size()), n, s.Kind} }

// at returns a span like s that lies at p.
func (s Span) at(p unsafe.Pointer) Span { return Span{p, s.Len, s.Kind} }

func lanes[T any](s Span) []T { return unsafe.Slice((*T)(s.Data), s.Len) }

func sizeOf[T any]() int {
	var x T
	return int(unsafe.Sizeof(x))
}

func signed[T Integer]() bool { return ^T(0) < 0 }

func limits[T Integer]() (lo, hi T) {
	if signed[T]() {
		lo = 1 << (8*sizeOf[T]() - 1)
	}
	return lo, ^lo
}

// Bits holds a flag per lane; lane 0 is bit 0.
type Bits [MaxLanes / 64]uint64

// Has reports whether lane i is set.
func (b *Bits) Has(i int) bool { return b[uint8(i)/64]>>(uint(i)%64)&1 != 0 }

func (b *Bits) put(i int, set bool) {
	var bit uint64
	if set {
		bit = 1
	}
	b[uint8(i)/64] |= bit << (uint(i) % 64)
}
