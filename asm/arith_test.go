package asm_test

import (
	"math"
	"slices"
	"testing"

	"github.com/lanes/lanes/asm"
	"github.com/lanes/lanes/simd/vmath"
)

func TestArithmetic(t *testing.T) {
	check(t, "7006a9a5987dd57c", arithmetic[int8], arithmetic[int16], arithmetic[int32], arithmetic[int64], arithmetic[uint8],
		arithmetic[uint16], arithmetic[uint32], arithmetic[uint64], arithmetic[float32], arithmetic[float64],
		arithmetic[int], arithmetic[uint], arithmetic[celsius], arithmetic[id])
}

func arithmetic[T asm.Number](c *trial) {
	a, b, s := numbers[T](c), numbers[T](c), number[T](c)
	mapped(c, "Add", a, func(dst, a []T) { asm.Add(dst, a, b) }, func(i int) T { return a[i] + b[i] })
	mapped(c, "Sub", b, func(dst, b []T) { asm.Sub(dst, a, b) }, func(i int) T { return a[i] - b[i] })
	mapped(c, "Mul", a, func(dst, a []T) { asm.Mul(dst, a, b) }, func(i int) T { return a[i] * b[i] })
	mapped(c, "AddScalar", a, func(dst, a []T) { asm.AddScalar(dst, a, s) }, func(i int) T { return a[i] + s })
	mapped(c, "SubScalar", a, func(dst, a []T) { asm.SubScalar(dst, a, s) }, func(i int) T { return a[i] - s })
	mapped(c, "MulScalar", a, func(dst, a []T) { asm.MulScalar(dst, a, s) }, func(i int) T { return a[i] * s })
	mapped(c, "Axpy", a, func(y, x []T) { copy(y, a); asm.Axpy(s, x, y) }, func(i int) T { return a[i] + T(s*a[i]) })
	var total T
	mapped(c, "PrefixSum", a, asm.PrefixSum, func(i int) T { total += a[i]; return total })
	if lo, hi := min(s, 3), max(s, 3); lo <= hi {
		mapped(c, "Clamp", a, func(dst, a []T) { asm.Clamp(dst, a, lo, hi) }, func(i int) T {
			if a[i] < lo || a[i] > hi {
				return min(max(a[i], lo), hi)
			}
			return a[i]
		})
	}
	y, want := place(c, b), tabulate(c.n, func(i int) T { return b[i] + T(s*a[i]) })
	asm.Axpy(s, a, y)
	equal(c, "Axpy", want, y)
	if floating[T]() || s != 0 {
		mapped(c, "DivScalar", a, func(dst, a []T) { asm.DivScalar(dst, a, s) }, func(i int) T { return a[i] / s })
	}
	for i := range b {
		if b[i] == 0 && !floating[T]() {
			b[i] = 1
		}
	}
	mapped(c, "Div", a, func(dst, a []T) { asm.Div(dst, a, b) }, func(i int) T { return a[i] / b[i] })
}

func TestOverlap(t *testing.T) {
	check(t, "3d4bf3b8d1b66e67", overlapping[int8], overlapping[int32], overlapping[float32], overlapping[float64])
}

// overlapping expects what a loop from the first element to the last gives.
func overlapping[T asm.Number](c *trial) {
	all, shift := numbers[T](c), c.rand.IntN(c.n/2+1)
	want := slices.Clone(all)
	for i := range want[shift:] {
		want[shift+i] = want[i] + want[shift+i]
	}
	asm.Add(all[shift:], all[:c.n-shift], all[shift:])
	equal(c, "Add ahead", want, all)
	for i := range want[shift:] {
		want[i] = want[shift+i] + 1
	}
	asm.AddScalar(all[:c.n-shift], all[shift:], 1)
	equal(c, "AddScalar behind", want, all)
}

func TestMath(t *testing.T) {
	check(t, "2c477cddd14b9ea6", functions[float32], functions[float64], functions[celsius])
}

func functions[T asm.Float](c *trial) {
	x := numbers[T](c)
	mapped(c, "Abs", x, asm.Abs, func(i int) T { return T(math.Abs(float64(x[i]))) })
	mapped(c, "Sqrt", x, asm.Sqrt, func(i int) T { return T(math.Sqrt(float64(x[i]))) })
	mapped(c, "Exp", x, asm.Exp, func(i int) T { return vmath.Exp(x[i]) })
	mapped(c, "Log", x, asm.Log, func(i int) T { return vmath.Log(x[i]) })
	mapped(c, "Tanh", x, asm.Tanh, func(i int) T { return vmath.Tanh(x[i]) })
	mapped(c, "Sigmoid", x, asm.Sigmoid, func(i int) T { return 1 / (1 + vmath.Exp(-x[i])) })
	if c.n > 0 {
		top := slices.Max(x)
		powers := tabulate(c.n, func(i int) T { return vmath.Exp(x[i] - top) })
		scale := 1 / orderedSum(powers)
		mapped(c, "Softmax", x, asm.Softmax, func(i int) T { return powers[i] * scale })
	}
}
