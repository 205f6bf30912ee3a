package asm

import (
	"unsafe"

	"github.com/lanes/lanes/internal/smallfloat"
)

// Float16 admits simd.Float16, and uint16 types that hold the encoding of an IEEE 754 half-precision number.
type Float16 interface{ ~smallfloat.Half | ~uint16 }

// BFloat16 admits simd.BFloat16, and uint16 types that hold the upper half of a float32.
type BFloat16 interface{ ~smallfloat.Brain | ~uint16 }

// FromFloat16 sets dst[i] to the exact value of src[i].
func FromFloat16[T Float16](dst []float32, src []T) { fromHalves(dst, encodings(src)) }

// FromBFloat16 sets dst[i] to the exact value of src[i].
func FromBFloat16[T BFloat16](dst []float32, src []T) { fromBrains(dst, encodings(src)) }

// ToFloat16 sets dst[i] to src[i], rounded to nearest, ties to even.
func ToFloat16[T Float16](dst []T, src []float32) { toHalves(encodings(dst), src) }

// ToBFloat16 sets dst[i] to src[i], rounded to nearest, ties to even.
func ToBFloat16[T BFloat16](dst []T, src []float32) { toBrains(encodings(dst), src) }

// DotFloat16 returns the [Dot] of a and b as float32 slices.
func DotFloat16[T Float16](a, b []T) float32 { return dotHalves(encodings(a), encodings(b)) }

// DotBFloat16 returns the [Dot] of a and b as float32 slices.
func DotBFloat16[T BFloat16](a, b []T) float32 { return dotBrains(encodings(a), encodings(b)) }

// encodings is view, but small enough that the functions above are inlined.
func encodings[T Float16 | BFloat16](s []T) []uint16 { return *(*[]uint16)(unsafe.Pointer(&s)) }

//lanes:compile fromHalves
func widenHalves(dst []float32, src []uint16) {
	sameLength("asm.FromFloat16", len(dst), len(src))
	//lanes:simd
	for i := range dst {
		dst[i] = smallfloat.Float16ToFloat32(src[i])
	}
}

//lanes:compile fromBrains
func widenBrains(dst []float32, src []uint16) {
	sameLength("asm.FromBFloat16", len(dst), len(src))
	//lanes:simd
	for i := range dst {
		dst[i] = smallfloat.BFloat16ToFloat32(src[i])
	}
}

//lanes:compile toHalves
func roundToHalves(dst []uint16, src []float32) {
	sameLength("asm.ToFloat16", len(dst), len(src))
	//lanes:simd
	for i := range dst {
		dst[i] = smallfloat.Float16FromFloat32(src[i])
	}
}

//lanes:compile toBrains
func roundToBrains(dst []uint16, src []float32) {
	sameLength("asm.ToBFloat16", len(dst), len(src))
	//lanes:simd
	for i := range dst {
		dst[i] = smallfloat.BFloat16FromFloat32(src[i])
	}
}

//lanes:compile dotHalves
func sumHalfProducts(a, b []uint16) float32 {
	sameLength("asm.DotFloat16", len(a), len(b))
	return accumulate[float32](float16Products, a, b)
}

//lanes:compile dotBrains
func sumBrainProducts(a, b []uint16) float32 {
	sameLength("asm.DotBFloat16", len(a), len(b))
	return accumulate[float32](bfloat16Products, a, b)
}
