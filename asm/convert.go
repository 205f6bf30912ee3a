package asm

import (
	"math"

	"github.com/lanes/lanes/internal/saturate"
)

// convert sets dst[i] to src[i] as a U, by the rules of simd.Convert: integers wrap, a result that is a
// float is rounded to nearest, and a float becomes an integer by truncating and clamping, with NaN as 0.
//
// Compiled code converts int32 to and from every type but uint32, the floats to and from each other and int64,
// float32 to and from int16 and the 8-bit types, and int8 to int16. Most other pairs run as plain Go.
//
//lanes:compile Convert U=float32,float64 T=int32,int64
//lanes:compile Convert U=int32,int64 T=float32,float64
//lanes:compile Convert U=float32 T=int8,int16,uint8,uint16,float64
//lanes:compile Convert U=int8,int16,uint8,float64 T=float32
//lanes:compile Convert U=int32,uint32 T=int8,int16,int64,uint8,uint16,uint64
//lanes:compile Convert U=int8,int16,uint8,uint16 T=int32,uint32
//lanes:compile Convert U=int64,uint64 T=int32
//lanes:compile Convert U=int16,uint16 T=int8
func convert[U, T Number](dst []U, src []T) {
	sameLength("asm.Convert", len(dst), len(src))
	//lanes:simd
	for i := range dst {
		switch {
		case !isFloat[T]() || isFloat[U]():
			dst[i] = U(src[i])
		case sizeOf[T]() == 4:
			dst[i] = truncate[U](float32(src[i]))
		default:
			dst[i] = truncate[U](float64(src[i]))
		}
	}
}

// truncate converts a float to an integer. Go's own conversion is only ever given a value in range.
func truncate[U Number, T Float](x T) U {
	switch lo, hi := integerLimits[U](); {
	case sizeOf[U]() < 4 || sizeOf[U]() == 4 && isSigned[U]():
		return U(min(max(saturate.Int32(x), int32(lo)), int32(hi)))
	case sizeOf[U]() == 4 || isSigned[U]():
		return U(min(max(saturate.Int64(x), int64(lo)), int64(hi)))
	case x >= math.MaxUint64:
		return hi
	case x > 0:
		return U(x)
	}
	return 0
}
