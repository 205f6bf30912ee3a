// Package asm has ready-made operations on whole slices, and chooses the instruction set that they and
// all other compiled kernels run on. The operations are plain Go loops that "go tool lanes gen" has
// compiled for AVX2, AVX-512 and NEON; elsewhere, and with -tags purego, the loops themselves run.
//
//	Element-wise   Add Sub Mul Div, and AddScalar to DivScalar; Axpy Abs Sqrt Clamp PrefixSum
//	Functions      Exp Log Tanh Sigmoid Softmax
//	Sums           Sum Dot DotInt8 DotUint8 DotFloat16 DotBFloat16 SquaredDistance Cosine Hamming
//	Searches       Min Max ArgMin ArgMax Index
//	Comparisons    Compare CompareScalar Count Filter
//	Moves          Gather Scatter
//	Conversions    Convert FromFloat16 ToFloat16 FromBFloat16 ToBFloat16
//	Matrices       MatMul
//	ISA            Available Active Use EnvError
//
// # Operands
//
// The destination comes first, and slices that go element by element must be equally long: anything else
// panics with a [runtime.Error] that names the function and both lengths. The destination may be one of the
// sources. Slices that overlap otherwise give what a loop from the first element to the last would, more
// slowly; [Softmax], [Compare] and [CompareScalar] do not promise that, and [MatMul] refuses overlap. Integers wrap.
// No function allocates, except that MatMul keeps a pool of buffers.
//
// Named types run the code of the type under them, and a program links only the functions and types that
// it uses. There is vector code for every type that a function takes, but for some pairs of [Convert], and:
//
//	Mul                    integers of 8 and 64 bits
//	MulScalar, Axpy, Dot   integers of 8, 16 and 64 bits
//	Div, DivScalar         integers
//	PrefixSum              floats, and integers of 8 and 16 bits
//	Filter                 integers of 16 bits
//	Gather, Scatter        elements or indices of 8 and 16 bits, and unsigned indices; the rest is
//	                       unrolled scalar code, but with AVX-512 a long Gather is vector code
//
// # The same bits everywhere
//
// Every result is the same on every instruction set and with purego, but for the sign and payload of a NaN.
// Sums of products, MatMul and the functions of [vmath] fuse each multiplication with its addition. Axpy does not.
//
// A sum of floats has this order, in which a block is a number of elements that fill so many bytes:
//
//  1. Element i of each whole block of 256 bytes is added to running sum i. The sums start at +0.
//  2. The upper half of the sums is added to the lower half until they fill 32 bytes.
//  3. Element i of each remaining whole block of 32 bytes is added to sum i.
//  4. The sums are halved again until one is left, and the last elements are added to it in turn.
//
// The dot products of 16-bit floats count in float32 elements. [Cosine] keeps three sums, and so its
// larger blocks have 128 bytes; it skips steps 1 and 2 unless there are two. These orders mostly round less than a plain loop does.
//
// # Overflow and underflow
//
// [Cosine] and [Softmax] take finite elements of any magnitude. Every other function that is defined by a formula
// computes that formula, in the order above, and overflows or underflows where one of its steps does: a running sum can
// overflow though the total would fit, and [Sigmoid] is 0 where its true value is below the reciprocal of the largest float.
package asm

//go:generate go tool lanes gen
