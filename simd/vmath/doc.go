// Package vmath has scalar math functions for kernels.
package vmath

import "math"

// Exp is [math.Exp] for any float type.
func Exp[T Float](x T) T { return T(math.Exp(float64(x))) }

// Exp2 is [math.Exp2] for any float type.
func Exp2[T Float](x T) T { return T(math.Exp2(float64(x))) }

// Log is [math.Log] for any float type.
func Log[T Float](x T) T { return T(math.Log(float64(x))) }

// Log2 is [math.Log2] for any float type.
func Log2[T Float](x T) T { return T(math.Log2(float64(x))) }

// Sin is [math.Sin] for any float type.
func Sin[T Float](x T) T { return T(math.Sin(float64(x))) }

// Cos is [math.Cos] for any float type.
func Cos[T Float](x T) T { return T(math.Cos(float64(x))) }

// Tan is [math.Tan] for any float type.
func Tan[T Float](x T) T { return T(math.Tan(float64(x))) }

// Atan is [math.Atan] for any float type.
func Atan[T Float](x T) T { return T(math.Atan(float64(x))) }

// Tanh is [math.Tanh] for any float type.
func Tanh[T Float](x T) T { return T(math.Tanh(float64(x))) }

// Erf is [math.Erf] for any float type.
func Erf[T Float](x T) T { return T(math.Erf(float64(x))) }

// Pow is [math.Pow] for any float type.
func Pow[T Float](x, y T) T { return T(math.Pow(float64(x), float64(y))) }

// Atan2 is [math.Atan2] for any float type.
func Atan2[T Float](x, y T) T { return T(math.Atan2(float64(x), float64(y))) }
