package loop

import (
	"unsafe"

	"github.com/lanes/lanes/internal/bulk"
	"github.com/lanes/lanes/internal/smallfloat"
)

// chunk is how many lanes pass through a scratch buffer at a time; the buffer is zeroed per call.
const chunk = 16

type scratch [chunk]float32

// decode fills the buffer from the small floats in s.
func (buf *scratch) decode(s Span) []float32 {
	decode(buf[:s.Len], s)
	return buf[:s.Len]
}

// encode rounds the buffer into the small floats in s.
func (buf *scratch) encode(s Span) { encode(s, buf[:s.Len]) }

func decode(dst []float32, src Span) {
	switch many := src.Len >= manyConvertedLanes; {
	case src.Kind == TFloat32:
		mapInto(dst, lanes[uint32](src), smallfloat.TFloat32ToFloat32)
	case src.Kind == Float16 && many:
		bulk.FromFloat16(dst, lanes[uint16](src))
	case src.Kind == Float16:
		mapInto(dst, lanes[uint16](src), smallfloat.Float16ToFloat32)
	case many:
		bulk.FromBFloat16(dst, lanes[uint16](src))
	default:
		mapInto(dst, lanes[uint16](src), smallfloat.BFloat16ToFloat32)
	}
}

func encode(dst Span, src []float32) {
	switch many := dst.Len >= manyConvertedLanes; {
	case dst.Kind == TFloat32:
		mapInto(lanes[uint32](dst), src, smallfloat.TFloat32FromFloat32)
	case dst.Kind == Float16 && many:
		bulk.ToFloat16(lanes[uint16](dst), src)
	case dst.Kind == Float16:
		mapInto(lanes[uint16](dst), src, smallfloat.Float16FromFloat32)
	case many:
		bulk.ToBFloat16(lanes[uint16](dst), src)
	default:
		mapInto(lanes[uint16](dst), src, smallfloat.BFloat16FromFloat32)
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
