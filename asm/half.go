package asm

import (
	"unsafe"

	"github.com/lanes/lanes/internal/bulk"
	"github.com/lanes/lanes/internal/fault"
	"github.com/lanes/lanes/internal/smallfloat"
)

// Float16 admits simd.Float16, and uint16 types that hold the encoding of an IEEE 754 half-precision number.
type Float16 interface{ ~smallfloat.Half | ~uint16 }

// BFloat16 admits simd.BFloat16, and uint16 types that hold the upper half of a float32.
type BFloat16 interface{ ~smallfloat.Brain | ~uint16 }

// FromFloat16 sets dst[i] to the exact value of src[i].
func FromFloat16[T Float16](dst []float32, src []T) { bulk.FromFloat16(dst, encodings(src)) }

// FromBFloat16 sets dst[i] to the exact value of src[i].
func FromBFloat16[T BFloat16](dst []float32, src []T) { bulk.FromBFloat16(dst, encodings(src)) }

// ToFloat16 sets dst[i] to src[i], rounded to nearest, ties to even.
func ToFloat16[T Float16](dst []T, src []float32) { bulk.ToFloat16(encodings(dst), src) }

// ToBFloat16 sets dst[i] to src[i], rounded to nearest, ties to even.
func ToBFloat16[T BFloat16](dst []T, src []float32) { bulk.ToBFloat16(encodings(dst), src) }

// DotFloat16 returns the [Dot] of a and b as float32 slices.
func DotFloat16[T Float16](a, b []T) float32 { return dotHalves(encodings(a), encodings(b)) }

// DotBFloat16 returns the [Dot] of a and b as float32 slices.
func DotBFloat16[T BFloat16](a, b []T) float32 { return dotBrains(encodings(a), encodings(b)) }

// encodings is view, but small enough that the functions above are inlined.
func encodings[T Float16 | BFloat16](s []T) []uint16 { return *(*[]uint16)(unsafe.Pointer(&s)) }

//lanes:compile dotHalves
func sumHalfProducts(a, b []uint16) float32 {
	fault.SameLength("asm.DotFloat16", len(a), len(b))
	return accumulate[float32](float16Products, a, b)
}

//lanes:compile dotBrains
func sumBrainProducts(a, b []uint16) float32 {
	fault.SameLength("asm.DotBFloat16", len(a), len(b))
	return accumulate[float32](bfloat16Products, a, b)
}
