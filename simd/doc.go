// Package simd has fixed-size vectors for kernels that "go tool lanes gen" compiles.
//
// # Uncompiled code is not the fast path
//
// Every operation here is ordinary Go, so a kernel runs, debugs and race-checks as it stands.
// Run that way, each operation copies its vectors and loops over their lanes, which is slower
// than a plain Go loop, even though wide arithmetic, conversions, Sqrt, Exp, Log and Tanh go
// through the kernels of package asm. The speed comes from marking the function with //lanes:compile: its
// generated twin keeps the vectors in registers, and gives the same results. For one fast
// call over whole slices, use package asm itself.
//
// # Types
//
// A [Vec] is a value of N lanes of type T. Go has no constant type parameters, so N is the
// array type; aliases such as [F32x8] and [X16] spell the common cases. A function that makes
// a vector takes the result type first and infers the rest:
//
//	v := simd.Load[simd.F32x8](src)
//	odd := simd.Select[simd.F32x4](v, 1, 2)
//
// What every element type can do is a method. What needs [Integer] or [Float] lanes is a
// function. Comparisons give a [Mask], which fits any vector of as many lanes.
//
// # Arithmetic
//
// Lanes follow Go's rules: integers wrap and are never promoted, a shift by the width or more
// shifts everything out, a negative shift or an integer division by zero panics, and Min and
// Max pass NaN on and put -0 below +0. Only [Vec.MulAdd] and [DotAddBFloat16] fuse.
// [Float16], [BFloat16] and [TFloat32] lanes compute in float32 and round after each operation.
// Results have the same bits on every platform, except for the sign and payload of a NaN.
//
// # Polynomials
//
// [CarrylessMultiplyEven] and its kin multiply polynomials over GF(2), as CRCs and GHASH do.
// [GaloisFieldMul] and [GaloisFieldAffineTransform] compute in fields of 256 elements, as erasure codes do.
//
// # Faults
//
// Offsets and indices count elements, unless the name says Bytes. A lane or an index out of
// range panics with a [runtime.Error] that names the operation, the index and the length.
// Lanes that a mask leaves out are never checked, read or written. Lane counts that disagree
// are an error at generation, and a panic that names both in uncompiled code.
package simd

//go:generate go run ./internal/mkalias
