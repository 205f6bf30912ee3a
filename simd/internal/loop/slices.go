package loop

import "github.com/lanes/lanes/internal/bulk"

// This file hands lanes to package bulk where that repays the call.

// The lane counts from which bulk is faster than a Go loop.
const (
	manyCheapLanes     = 32 // one instruction for each lane
	manyConvertedLanes = 8
)

// arithmeticInBulk is arithmetic, and reports whether it did the work.
func arithmeticInBulk[T Number](op Op, v, w []T) bool {
	switch op {
	case Add:
		bulk.Add(v, v, w)
	case Sub:
		bulk.Sub(v, v, w)
	case Mul:
		bulk.Mul(v, v, w)
	case Div:
		bulk.Div(v, v, w)
	default:
		return false
	}
	return true
}

// convertInBulk is Convert, and reports whether it did the work. Only a float32 or an int32 on one side has vector code.
func convertInBulk(dst, src Span, saturate bool) bool {
	switch {
	case src.Kind == Float32 && dst.Kind >= Float16:
		encode(dst, lanes[float32](src))
		return true
	case dst.Kind == Float32 && src.Kind >= Float16:
		decode(lanes[float32](dst), src)
		return true
	case src.Kind == Float32:
		return convertFrom(dst, lanes[float32](src))
	case dst.Kind == Float32:
		return convertTo(lanes[float32](dst), src)
	case saturate:
		return false
	case src.Kind == Int32:
		return convertFrom(dst, lanes[int32](src))
	case dst.Kind == Int32:
		return convertTo(lanes[int32](dst), src)
	}
	return false
}

func convertFrom[T int32 | float32](dst Span, src []T) bool {
	switch dst.Kind {
	case Int8:
		bulk.Convert(lanes[int8](dst), src)
	case Int16:
		bulk.Convert(lanes[int16](dst), src)
	case Int32:
		bulk.Convert(lanes[int32](dst), src)
	case Uint8:
		bulk.Convert(lanes[uint8](dst), src)
	case Uint16:
		bulk.Convert(lanes[uint16](dst), src)
	case Float64:
		bulk.Convert(lanes[float64](dst), src)
	default:
		return false
	}
	return true
}

func convertTo[T int32 | float32](dst []T, src Span) bool {
	switch src.Kind {
	case Int8:
		bulk.Convert(dst, lanes[int8](src))
	case Int16:
		bulk.Convert(dst, lanes[int16](src))
	case Int32:
		bulk.Convert(dst, lanes[int32](src))
	case Uint8:
		bulk.Convert(dst, lanes[uint8](src))
	case Uint16:
		bulk.Convert(dst, lanes[uint16](src))
	case Float64:
		bulk.Convert(dst, lanes[float64](src))
	default:
		return false
	}
	return true
}
