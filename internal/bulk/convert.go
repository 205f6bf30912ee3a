package bulk

import (
	"math"

	"github.com/lanes/lanes/internal/fault"
	"github.com/lanes/lanes/internal/number"
	"github.com/lanes/lanes/internal/saturate"
	"github.com/lanes/lanes/internal/smallfloat"
)

//lanes:compile Convert U=float32,float64 T=int32,int64
//lanes:compile Convert U=int32,int64 T=float32,float64
//lanes:compile Convert U=float32 T=int8,int16,uint8,uint16,float64
//lanes:compile Convert U=int8,int16,uint8,float64 T=float32
//lanes:compile Convert U=int32,uint32 T=int8,int16,int64,uint8,uint16,uint64
//lanes:compile Convert U=int8,int16,uint8,uint16 T=int32,uint32
//lanes:compile Convert U=int64,uint64 T=int32
//lanes:compile Convert U=int16,uint16 T=int8
func convert[U, T number.Any](dst []U, src []T) {
	fault.SameLength("asm.Convert", len(dst), len(src))
	//lanes:simd
	for i := range dst {
		switch {
		case !number.IsFloat[T]() || number.IsFloat[U]():
			dst[i] = U(src[i])
		case number.SizeOf[T]() == 4:
			dst[i] = truncate[U](float32(src[i]))
		default:
			dst[i] = truncate[U](float64(src[i]))
		}
	}
}

// truncate converts a float to an integer. Go's own conversion is only ever given a value in range.
func truncate[U number.Any, T number.Float](x T) U {
	switch lo, hi := number.Limits[U](); {
	case number.SizeOf[U]() < 4 || number.SizeOf[U]() == 4 && number.IsSigned[U]():
		return U(min(max(saturate.Int32(x), int32(lo)), int32(hi)))
	case number.SizeOf[U]() == 4 || number.IsSigned[U]():
		return U(min(max(saturate.Int64(x), int64(lo)), int64(hi)))
	case x >= math.MaxUint64:
		return hi
	case x > 0:
		return U(x)
	}
	return 0
}

//lanes:compile FromFloat16
func widenHalves(dst []float32, src []uint16) {
	fault.SameLength("asm.FromFloat16", len(dst), len(src))
	//lanes:simd
	for i := range dst {
		dst[i] = smallfloat.Float16ToFloat32(src[i])
	}
}

//lanes:compile FromBFloat16
func widenBrains(dst []float32, src []uint16) {
	fault.SameLength("asm.FromBFloat16", len(dst), len(src))
	//lanes:simd
	for i := range dst {
		dst[i] = smallfloat.BFloat16ToFloat32(src[i])
	}
}

//lanes:compile ToFloat16
func roundToHalves(dst []uint16, src []float32) {
	fault.SameLength("asm.ToFloat16", len(dst), len(src))
	//lanes:simd
	for i := range dst {
		dst[i] = smallfloat.Float16FromFloat32(src[i])
	}
}

//lanes:compile ToBFloat16
func roundToBrains(dst []uint16, src []float32) {
	fault.SameLength("asm.ToBFloat16", len(dst), len(src))
	//lanes:simd
	for i := range dst {
		dst[i] = smallfloat.BFloat16FromFloat32(src[i])
	}
}
