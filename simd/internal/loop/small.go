package loop

import (
	"unsafe"

	"github.com/lanes/lanes/internal/smallfloat"
)

// chunk is how many lanes pass through a scratch buffer at a time; the buffer is zeroed per call.
const chunk = 16

type scratch [chunk]float32

// decode fills the buffer from the small floats in s.
func (buf *scratch) decode(s Span) []float32 {
	out := buf[:s.Len]
	switch s.Kind {
	case Float16:
		for i, b := range lanes[uint16](s) {
			out[i] = smallfloat.Float16ToFloat32(b)
		}
	case BFloat16:
		for i, b := range lanes[uint16](s) {
			out[i] = smallfloat.BFloat16ToFloat32(b)
		}
	default:
		for i, b := range lanes[uint32](s) {
			out[i] = smallfloat.TFloat32ToFloat32(b)
		}
	}
	return out
}

// encode rounds the buffer into the small floats in s.
func (buf *scratch) encode(s Span) {
	in := buf[:s.Len]
	switch s.Kind {
	case Float16:
		mapInto(lanes[uint16](s), in, smallfloat.Float16FromFloat32)
	case BFloat16:
		mapInto(lanes[uint16](s), in, smallfloat.BFloat16FromFloat32)
	default:
		mapInto(lanes[uint32](s), in, smallfloat.TFloat32FromFloat32)
	}
}

func mapInto[T, U any](dst []T, src []U, f func(U) T) {
	for i, x := range src {
		dst[i] = f(x)
	}
}

// chunkAt returns the chunk of s that starts at lane i.
func (s Span) chunkAt(i int) Span { return s.slice(i, min(chunk, s.Len-i)) }

func applySmall(op Op, v Span, b, c unsafe.Pointer) {
	if op == Iota {
		iotaSmall(v, b, c)
		return
	}
	var x, y, z scratch
	for i := 0; i < v.Len; i += chunk {
		if b != nil {
			y.decode(v.at(b).chunkAt(i))
		}
		if c != nil {
			z.decode(v.at(c).chunkAt(i))
		}
		applyFloat(op, x.decode(v.chunkAt(i)), unsafe.Pointer(&y), unsafe.Pointer(&z))
		x.encode(v.chunkAt(i))
	}
}

// iotaSmall rounds the product and then the sum. Lane numbers are exact in every small float.
func iotaSmall(v Span, basePtr, stepPtr unsafe.Pointer) {
	var x scratch
	base := x.decode(Span{basePtr, 1, v.Kind})[0]
	step := x.decode(Span{stepPtr, 1, v.Kind})[0]
	for i := 0; i < v.Len; i += chunk {
		part := v.chunkAt(i)
		for j := range x {
			x[j] = float32(i+j) * step
		}
		x.encode(part)
		for j := range x.decode(part) {
			x[j] += base
		}
		x.encode(part)
	}
}
