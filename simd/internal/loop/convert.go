package loop

import (
	"unsafe"

	"github.com/lanes/lanes/internal/smallfloat"
)

// wide holds every value of a family of kinds exactly. Going through it takes a loop per
// kind and family instead of one per pair of kinds.
type wide interface{ int64 | uint64 | float64 }

// Convert sets each lane of dst from the same lane of src.
// Integers wrap, or clamp if saturate is set; floats always clamp on the way to an integer.
func Convert(dst, src Span, saturate bool) {
	switch {
	case dst.Kind == src.Kind:
		size := dst.Len * dst.Kind.size()
		copy(unsafe.Slice((*byte)(dst.Data), size), unsafe.Slice((*byte)(src.Data), size))
	case src.Len >= manyConvertedLanes && convertInBulk(dst, src, saturate):
	case src.Kind <= Int64:
		convertVia(dst, src, saturate, smallfloat.OddFromInt64)
	case src.Kind <= Uint64:
		convertVia(dst, src, saturate, smallfloat.OddFromUint64)
	default:
		convertVia(dst, src, true, smallfloat.OddFromFloat64)
	}
}

func convertVia[W wide](dst, src Span, saturate bool, roundToOdd func(W) float32) {
	var buf [chunk]W
	for i := 0; i < src.Len; i += chunk {
		part := src.chunkAt(i)
		widen(buf[:part.Len], part)
		narrow(dst.chunkAt(i), buf[:part.Len], saturate, roundToOdd)
	}
}

func widen[W wide](dst []W, src Span) {
	switch src.Kind {
	case Int8:
		cast(dst, lanes[int8](src))
	case Int16:
		cast(dst, lanes[int16](src))
	case Int32:
		cast(dst, lanes[int32](src))
	case Uint8:
		cast(dst, lanes[uint8](src))
	case Uint16:
		cast(dst, lanes[uint16](src))
	case Uint32:
		cast(dst, lanes[uint32](src))
	case Float32:
		cast(dst, lanes[float32](src))
	case Int64, Uint64, Float64:
		copy(dst, lanes[W](src))
	default:
		var x scratch
		cast(dst, x.decode(src))
	}
}

func narrow[W wide](dst Span, src []W, saturate bool, roundToOdd func(W) float32) {
	switch dst.Kind {
	case Int8:
		toInteger(lanes[int8](dst), src, saturate)
	case Int16:
		toInteger(lanes[int16](dst), src, saturate)
	case Int32:
		toInteger(lanes[int32](dst), src, saturate)
	case Int64:
		toInteger(lanes[int64](dst), src, saturate)
	case Uint8:
		toInteger(lanes[uint8](dst), src, saturate)
	case Uint16:
		toInteger(lanes[uint16](dst), src, saturate)
	case Uint32:
		toInteger(lanes[uint32](dst), src, saturate)
	case Uint64:
		toInteger(lanes[uint64](dst), src, saturate)
	case Float32:
		cast(lanes[float32](dst), src)
	case Float64:
		cast(lanes[float64](dst), src)
	default:
		var x scratch
		mapInto(x[:], src, roundToOdd)
		x.encode(dst)
	}
}

func cast[T, U Number](dst []T, src []U) {
	dst = dst[:len(src)]
	for i, x := range src {
		dst[i] = T(x)
	}
}

func toInteger[T Integer, W wide](dst []T, src []W, saturate bool) {
	if !saturate {
		cast(dst, src)
		return
	}
	lo, hi := limits[T]()
	// A limit that W cannot hold wraps to the wrong sign, and no W lies beyond it.
	floor, ceiling := W(lo), W(hi)
	hasFloor, hasCeiling := floor <= 0, ceiling > 0
	for i, x := range src {
		switch {
		case hasFloor && x <= floor:
			dst[i] = lo
		case hasCeiling && x >= ceiling:
			dst[i] = hi
		case x <= 0 || x > 0:
			dst[i] = T(x)
		default: // NaN
			dst[i] = 0
		}
	}
}
