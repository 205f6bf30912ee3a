package asm

import (
	"github.com/lanes/lanes/internal/bulk"
	"github.com/lanes/lanes/internal/fault"
	"github.com/lanes/lanes/simd/vmath"
)

// Exp sets dst[i] = [vmath.Exp](x[i]), within 1 ULP of e^x[i].
func Exp[T Float](dst, x []T) { bulk.Exp(dst, x) }

// Log sets dst[i] = [vmath.Log](x[i]), within 1 ULP of the natural logarithm.
func Log[T Float](dst, x []T) { bulk.Log(dst, x) }

// Tanh sets dst[i] = [vmath.Tanh](x[i]), within 3 ULP of the hyperbolic tangent.
func Tanh[T Float](dst, x []T) { bulk.Tanh(dst, x) }

// sigmoid sets dst[i] = 1 / (1 + [vmath.Exp](-x[i])).
//
//lanes:compile Sigmoid T=float32,float64
func sigmoid[T Float](dst, x []T) {
	fault.SameLength("asm.Sigmoid", len(dst), len(x))
	//lanes:simd
	for i := range dst {
		dst[i] = 1 / (1 + vmath.Exp(-x[i]))
	}
}

// Softmax sets dst[i] to e^x[i] over the sum of all those powers. It subtracts the greatest element
// first, so that large ones do not overflow. An element of -Inf gives 0, unless all are -Inf;
// then, or if one is +Inf or NaN, every result is NaN.
func Softmax[T Float](dst, x []T) {
	fault.SameLength("asm.Softmax", len(dst), len(x))
	if len(x) == 0 {
		return
	}
	AddScalar(dst, x, -Max(x))
	Exp(dst, dst)
	MulScalar(dst, dst, 1/Sum(dst)) // The sum is from 1 to len(x), so its reciprocal is normal.
}
