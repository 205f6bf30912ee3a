package asm

import "github.com/lanes/lanes/asm/abi"

// Convert sets dst[i] to src[i] as a U, by the rules of simd.Convert: integers wrap, a result that is a
// float is rounded to nearest, and a float becomes an integer by truncating and clamping, with NaN as 0.
//
// Vector code converts int32 to and from every type, and float32 to and from float64, int16 and
// the 8-bit types. Most other pairs take one element at a time.
func Convert[U, T Number](dst []U, src []T) {
	switch {
	case abi.KindOf[U]() == abi.KindOf[T]():
		convert(dst, src)
	case abi.KindOf[U]() == abi.Float32:
		toFloat32(view[float32](dst), src)
	case abi.KindOf[T]() == abi.Float32:
		fromFloat32(dst, view[float32](src))
	case abi.KindOf[U]() == abi.Int32 || abi.KindOf[U]() == abi.Uint32 && !isFloat[T]():
		toInt32(view[int32](dst), src)
	case abi.KindOf[T]() == abi.Int32 || abi.KindOf[T]() == abi.Uint32 && sizeOf[U]() <= 4:
		fromInt32(dst, view[int32](src))
	default:
		convert(dst, src)
	}
}

//lanes:compile toFloat32 T=int8,int16,int32,uint8,uint16,float64
func convertToFloat32[T Number](dst []float32, src []T) { convert(dst, src) }

//lanes:compile fromFloat32 U=int8,int16,int32,uint8,float64
func convertFloat32[U Number](dst []U, src []float32) { convert(dst, src) }

//lanes:compile toInt32 T=int8,int16,int64,uint8,uint16,uint64,float64
func convertToInt32[T Number](dst []int32, src []T) { convert(dst, src) }

//lanes:compile fromInt32 U=int8,int16,int64,uint8,uint16,uint64,float64
func convertInt32[U Number](dst []U, src []int32) { convert(dst, src) }

func convert[U, T Number](dst []U, src []T) {
	sameLength("asm.Convert", len(dst), len(src))
	//lanes:simd
	for i := range dst {
		if isFloat[T]() && !isFloat[U]() {
			dst[i] = truncate[U](src[i])
		} else {
			dst[i] = U(src[i])
		}
	}
}

// truncate converts a float to an integer. Go's own conversion is only ever given a value in range.
func truncate[U, T Number](x T) U {
	lo, hi := integerLimits[U]()
	if x != x {
		x = 0
	}
	if x < T(lo) {
		x = T(lo)
	}
	if sizeOf[U]() < sizeOf[T]() { // T holds hi exactly
		if x > T(hi) {
			x = T(hi)
		}
		return U(x)
	}
	if x >= T(hi) {
		return hi
	}
	return U(x)
}
