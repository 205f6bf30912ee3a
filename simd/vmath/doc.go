// Package vmath has scalar math functions for kernels, for float32 and float64.
//
// They are plain Go that the lanes compiler takes: in a marked loop or a work-item kernel they are
// inlined and run across the lanes. They give the same bits on every target, compiled or not,
// NaN payloads aside, which package math does not. Uncompiled, package math is mostly faster.
//
// # Accuracy
//
// Each bound holds for both types and for all arguments, subnormal and huge ones included. It is the
// distance from the true value, in units in the last place (ULP); correct rounding is 0.5.
//
//	Bound    Functions
//	exact    Abs, Floor, Ceil, Trunc, RoundToEven, Mod
//	0.5      Sqrt, FMA
//	1        Exp, Exp2, Log, Pow, Sin, Cos, Sincos
//	1.5      Log2, Tan, Asin, Acos, Erf
//	2        Atan, Atan2
//	3        Tanh
//
// The bounds are tested on samples, not proved. NaNs, infinities and signed zeros give the
// results that package math documents.
//
// # Speed
//
// The common case is straight-line code without tables, and float32 stays in 32-bit lanes except
// in [Pow]. A vector takes a slower path only if one of its lanes needs it:
//
//	Exp, Exp2, Pow   results near or beyond underflow and overflow
//	Log, Log2, Pow   arguments that are not positive normal numbers
//	Sin, Cos, Tan    |x| above 2^16 (float32) or 2^36 (float64); much slower
//	Mod              |x/y| of 2^24 (float32) or 2^53 (float64) and more; a step for each such factor
package vmath

//go:generate go run ./internal/minimax coefficients.gen.go
