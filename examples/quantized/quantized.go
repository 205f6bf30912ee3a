// Package quantized multiplies vectors that are stored in blocks of small integers, as language models' weights are.
//
// It is an example to copy from, and may change in any release.
package quantized

import "github.com/lanes/lanes/simd"

//go:generate go tool lanes gen

// Block4 holds 32 numbers in 18 bytes. Number i is Scale * (nibble - 8); the low nibbles come first.
type Block4 struct {
	Scale   simd.Float16
	Nibbles [16]uint8
}

// Block8 holds 32 numbers in 34 bytes. Number i is Scale * Values[i].
type Block8 struct {
	Scale  simd.Float16
	Values [32]int8
}

// dot returns the dot product of two vectors, with the same bits on every instruction set.
// It panics if their lengths differ.
//
//lanes:compile Dot
func dot(weights []Block4, inputs []Block8) float32 {
	if len(weights) != len(inputs) {
		panic("quantized.Dot: the lengths differ")
	}
	var sum simd.F32x8
	for i := range weights {
		w, x := &weights[i], &inputs[i]
		packed := simd.Load[simd.U8x16](w.Nibbles[:])
		nibbles := simd.Concat[simd.U8x32](packed, simd.ShiftAllRight(packed, 4)).And(simd.Splat[simd.U8x32](15))
		signed := simd.Convert[simd.I8x32](nibbles).Sub(simd.Splat[simd.I8x32](8))
		products := simd.DotAdd(simd.I32x8{}, signed, simd.Load[simd.I8x32](x.Values[:]))
		scale := simd.Splat[simd.F32x8](w.Scale.Float32() * x.Scale.Float32())
		sum = simd.Convert[simd.F32x8](products).MulAdd(scale, sum)
	}
	return sum.Sum()
}
