package asm

import (
	"github.com/lanes/lanes/internal/bulk"
	"github.com/lanes/lanes/internal/fault"
	"github.com/lanes/lanes/internal/number"
)

// Add sets dst[i] = a[i] + b[i].
func Add[T Number](dst, a, b []T) { bulk.Add(dst, a, b) }

// Sub sets dst[i] = a[i] - b[i].
func Sub[T Number](dst, a, b []T) { bulk.Sub(dst, a, b) }

// Mul sets dst[i] = a[i] * b[i].
func Mul[T Number](dst, a, b []T) { bulk.Mul(dst, a, b) }

// Div sets dst[i] = a[i] / b[i]. Integers are divided one at a time, and a zero divisor panics.
func Div[T Number](dst, a, b []T) { bulk.Div(dst, a, b) }

// addScalar sets dst[i] = a[i] + s.
//
//lanes:compile AddScalar T=int8,int16,int32,int64,uint8,uint16,uint32,uint64,float32,float64
func addScalar[T Number](dst, a []T, s T) {
	fault.SameLength("asm.AddScalar", len(dst), len(a))
	//lanes:simd
	for i := range dst {
		dst[i] = a[i] + s
	}
}

// SubScalar sets dst[i] = a[i] - s.
func SubScalar[T Number](dst, a []T, s T) {
	inline(func() {
		fault.SameLength("asm.SubScalar", len(dst), len(a))
		AddScalar(dst, a, -s)
	})
}

// mulScalar sets dst[i] = a[i] * s.
//
//lanes:compile MulScalar T=int32,uint32,float32,float64
func mulScalar[T Number](dst, a []T, s T) {
	fault.SameLength("asm.MulScalar", len(dst), len(a))
	//lanes:simd
	for i := range dst {
		dst[i] = a[i] * s
	}
}

// divScalar sets dst[i] = a[i] / s. Integers are divided one at a time, and a zero divisor panics.
//
//lanes:compile DivScalar T=float32,float64
func divScalar[T Number](dst, a []T, s T) {
	fault.SameLength("asm.DivScalar", len(dst), len(a))
	//lanes:simd
	for i := range dst {
		dst[i] = a[i] / s
	}
}

// axpy sets y[i] += a * x[i]. The product is rounded before it is added.
//
//lanes:compile Axpy T=int32,uint32,float32,float64
func axpy[T Number](a T, x, y []T) {
	fault.SameLength("asm.Axpy", len(x), len(y))
	//lanes:simd
	for i := range x {
		y[i] += T(a * x[i])
	}
}

// Abs sets dst[i] to x[i] with its sign bit cleared.
func Abs[T Float](dst, x []T) { bulk.Abs(dst, x) }

// Sqrt sets dst[i] to the square root of x[i], correctly rounded.
func Sqrt[T Float](dst, x []T) { bulk.Sqrt(dst, x) }

// PrefixSum sets dst[i] = x[0] + ... + x[i]. Floats are added in that order, and so one at a time.
func PrefixSum[T Number](dst, x []T) {
	inline(func() {
		if !number.IsFloat[T]() {
			prefixSumOfIntegers(dst, x)
			return
		}
		fault.SameLength("asm.PrefixSum", len(dst), len(x))
		var total T
		dst = dst[:len(x)]
		for i, v := range x {
			total += v
			dst[i] = total
		}
	})
}

//lanes:compile prefixSumOfIntegers T=int32,int64,uint32,uint64
func prefixSum[T Number](dst, x []T) {
	fault.SameLength("asm.PrefixSum", len(dst), len(x))
	var total T
	//lanes:simd
	for i := range x {
		total += x[i]
		dst[i] = total
	}
}
