package simd

import "github.com/lanes/lanes/simd/internal/loop"

// Add returns v[i] + w[i] in each lane.
func (v Vec[T, N]) Add(w Vec[T, N]) Vec[T, N] {
	apply(loop.Add, view[T](&v), view[T](&w), nil)
	return v
}

// Sub returns v[i] - w[i] in each lane.
func (v Vec[T, N]) Sub(w Vec[T, N]) Vec[T, N] {
	apply(loop.Sub, view[T](&v), view[T](&w), nil)
	return v
}

// Mul returns v[i] * w[i] in each lane.
func (v Vec[T, N]) Mul(w Vec[T, N]) Vec[T, N] {
	apply(loop.Mul, view[T](&v), view[T](&w), nil)
	return v
}

// Div returns v[i] / w[i] in each lane. Integers round toward zero, and a zero divisor panics.
func (v Vec[T, N]) Div(w Vec[T, N]) Vec[T, N] {
	apply(loop.Div, view[T](&v), view[T](&w), nil)
	return v
}

// Min returns min(v[i], w[i]) in each lane: NaN if either is NaN, and -0 is below +0.
func (v Vec[T, N]) Min(w Vec[T, N]) Vec[T, N] {
	apply(loop.Min, view[T](&v), view[T](&w), nil)
	return v
}

// Max returns max(v[i], w[i]) in each lane: NaN if either is NaN, and +0 is above -0.
func (v Vec[T, N]) Max(w Vec[T, N]) Vec[T, N] {
	apply(loop.Max, view[T](&v), view[T](&w), nil)
	return v
}

// Neg returns -v[i] in each lane.
func (v Vec[T, N]) Neg() Vec[T, N] {
	apply(loop.Neg, view[T](&v), nil, nil)
	return v
}

// Abs returns the magnitude of each lane. The most negative integer stays as it is.
func (v Vec[T, N]) Abs() Vec[T, N] {
	apply(loop.Abs, view[T](&v), nil, nil)
	return v
}

// MulAdd returns v[i]*b[i] + c[i] in each lane. Floats do not round the product; small floats round
// the float32 result.
func (v Vec[T, N]) MulAdd(b, c Vec[T, N]) Vec[T, N] {
	apply(loop.MulAdd, view[T](&v), view[T](&b), view[T](&c))
	return v
}

// And returns v[i] & w[i], on the bits of each lane.
func (v Vec[T, N]) And(w Vec[T, N]) Vec[T, N] {
	apply(loop.And, view[T](&v), view[T](&w), nil)
	return v
}

// Or returns v[i] | w[i], on the bits of each lane.
func (v Vec[T, N]) Or(w Vec[T, N]) Vec[T, N] {
	apply(loop.Or, view[T](&v), view[T](&w), nil)
	return v
}

// Xor returns v[i] ^ w[i], on the bits of each lane.
func (v Vec[T, N]) Xor(w Vec[T, N]) Vec[T, N] {
	apply(loop.Xor, view[T](&v), view[T](&w), nil)
	return v
}

// AndNot returns v[i] &^ w[i], on the bits of each lane.
func (v Vec[T, N]) AndNot(w Vec[T, N]) Vec[T, N] {
	apply(loop.AndNot, view[T](&v), view[T](&w), nil)
	return v
}

// Not flips every bit of each lane.
func (v Vec[T, N]) Not() Vec[T, N] {
	apply(loop.Not, view[T](&v), nil, nil)
	return v
}

// Sum adds the lanes, in type T, by folding the upper half onto the lower: of n lanes, with h =
// (n+1)/2, each lane i below n-h becomes v[i] + v[i+h], and this repeats on the first h lanes. Narrow
// integers wrap: Convert them first for a wider sum.
func (v Vec[T, N]) Sum() T { return fold(loop.Add, view[T](&v)) }

// Product multiplies the lanes, in the order of Sum.
func (v Vec[T, N]) Product() T { return fold(loop.Mul, view[T](&v)) }

// MinLane returns the smallest lane, by the rules of Min.
func (v Vec[T, N]) MinLane() T { return fold(loop.Min, view[T](&v)) }

// MaxLane returns the largest lane, by the rules of Max.
func (v Vec[T, N]) MaxLane() T { return fold(loop.Max, view[T](&v)) }

// PrefixSum returns v[0] + ... + v[i] in lane i. Floats add in doubling steps: for d = 1, 2, 4 and so
// on, every lane i from d up adds what lane i-d held before the step.
func PrefixSum[T Integer | Float, N Lanes[T]](v Vec[T, N]) Vec[T, N] {
	loop.PrefixSum(view[T](&v))
	return v
}
