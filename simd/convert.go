package simd

import (
	"github.com/lanes/lanes/internal/fault"
	"github.com/lanes/lanes/simd/internal/loop"
)

// Convert returns each lane of v as V's element type. V has as many lanes as v.
//
//   - Integer to integer keeps the low bits of the value.
//   - Float to integer rounds toward zero and clamps to the target's range; NaN gives 0.
//   - Anything to a float rounds once, to nearest with ties to even; overflow gives an infinity.
func Convert[V Vector[V, T], T, U Elem, N Lanes[U]](v Vec[U, N]) (r V) {
	convert("simd.Convert", view[T](&r), view[U](&v), false)
	return r
}

// Saturate is Convert to an integer type, except that integers clamp instead of wrapping.
func Saturate[V Vector[V, T], T Integer, U Elem, N Lanes[U]](v Vec[U, N]) (r V) {
	convert("simd.Saturate", view[T](&r), view[U](&v), true)
	return r
}

// Cast converts one value by the rules of [Convert].
func Cast[U, T Elem](x T) (r U) {
	loop.Convert(spanOf(view[U](&r)), spanOf(view[T](&x)), false)
	return r
}

// BitCast returns the little-endian bytes of v, read as a V of the same size.
func BitCast[V Vector[V, T], T, U Elem, N Lanes[U]](v Vec[U, N]) (r V) {
	bitCast(view[byte](&r), sizeOf[T](), view[byte](&v), sizeOf[U]())
	return r
}

func convert[T, U Elem](op string, dst []T, src []U, saturate bool) {
	loop.CheckLanes(op, len(dst), len(src))
	loop.Convert(spanOf(dst), spanOf(src), saturate)
}

func bitCast(dst []byte, dstSize int, src []byte, srcSize int) {
	if len(dst) != len(src) {
		panic(fault.Newf("simd.BitCast", "sizes disagree: %d bytes in %d lanes and %d bytes in %d lanes",
			len(dst), len(dst)/dstSize, len(src), len(src)/srcSize))
	}
	loop.SwapIfBigEndian(src, srcSize)
	copy(dst, src)
	loop.SwapIfBigEndian(dst, dstSize)
}
