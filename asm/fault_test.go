package asm_test

import (
	"math"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/asm"
	"github.com/lanes/lanes/internal/guardpage"
	"github.com/lanes/lanes/internal/isatest"
)

func panicsWith(t *testing.T, want string, f func()) {
	t.Helper()
	value, fault := guardpage.Catch(f)
	require.False(t, fault)
	require.Implements(t, (*runtime.Error)(nil), value, want)
	assert.EqualError(t, value.(error), "runtime error: "+want)
}

// pairwise calls each function with operands of m and n elements, and any third of m.
func pairwise[T asm.Number](m, n int) map[string]func() {
	a, b := make([]T, m), make([]T, n)
	f, g := make([]float32, m), make([]float32, n)
	h, k := make([]uint16, m), make([]uint16, n)
	i8, j8, u8, v8, index := make([]int8, m), make([]int8, n), make([]uint8, m), make([]uint8, n), make([]int, n)
	return map[string]func(){
		"Add": func() { asm.Add(a, a, b) }, "Sub": func() { asm.Sub(a, b, a) }, "Mul": func() { asm.Mul(a, a, b) },
		"Div": func() { asm.Div(f, f, g) }, "Axpy": func() { asm.Axpy(1, a, b) }, "Dot": func() { asm.Dot(a, b) },
		"AddScalar": func() { asm.AddScalar(a, b, 1) }, "SubScalar": func() { asm.SubScalar(a, b, 1) },
		"MulScalar": func() { asm.MulScalar(a, b, 1) }, "DivScalar": func() { asm.DivScalar(a, b, 1) },
		"Clamp": func() { asm.Clamp(a, b, 0, 1) }, "PrefixSum": func() { asm.PrefixSum(a, b) },
		"Filter": func() { asm.Filter(a, b, asm.Less, 1) }, "Convert": func() { asm.Convert(f, b) },
		"Compare": func() { asm.Compare(u8[:(m+7)/8], a, asm.Less, b) },
		"Gather":  func() { asm.Gather(a, b, index) }, "Scatter": func() { asm.Scatter(b, a, index) },
		"Abs": func() { asm.Abs(f, g) }, "Sqrt": func() { asm.Sqrt(f, g) }, "Exp": func() { asm.Exp(f, g) },
		"Log": func() { asm.Log(f, g) }, "Tanh": func() { asm.Tanh(f, g) }, "Sigmoid": func() { asm.Sigmoid(f, g) },
		"Softmax": func() { asm.Softmax(f, g) }, "Cosine": func() { asm.Cosine(f, g) },
		"SquaredDistance": func() { asm.SquaredDistance(f, g) }, "Hamming": func() { asm.Hamming(h, k) },
		"DotInt8": func() { asm.DotInt8(i8, j8) }, "DotUint8": func() { asm.DotUint8(u8, v8) },
		"DotFloat16": func() { asm.DotFloat16(h, k) }, "DotBFloat16": func() { asm.DotBFloat16(h, k) },
		"FromFloat16": func() { asm.FromFloat16(f, k) }, "FromBFloat16": func() { asm.FromBFloat16(f, k) },
		"ToFloat16": func() { asm.ToFloat16(h, g) }, "ToBFloat16": func() { asm.ToBFloat16(h, g) },
	}
}

func TestUnequalLengths(t *testing.T) {
	isatest.Each(t, func(t *testing.T) {
		for _, calls := range []func(m, n int) map[string]func(){pairwise[float32], pairwise[int], pairwise[uint8]} {
			for name, call := range calls(40, 41) {
				panicsWith(t, "asm."+name+": slice lengths differ: 40 and 41", call)
			}
			for name, call := range calls(40, 0) {
				panicsWith(t, "asm."+name+": slice lengths differ: 40 and 0", call)
			}
		}
	})
}

func TestBadArguments(t *testing.T) {
	x, n := make([]float32, 40), make([]int32, 40)
	beyond, negative := make([]int32, 40), make([]int, 40)
	beyond[21], negative[38] = 40, -1
	isatest.Each(t, func(t *testing.T) {
		for want, call := range map[string]func(){
			"asm.Min: the slice is empty":                            func() { asm.Min(x[:0]) },
			"asm.Max: the slice is empty":                            func() { asm.Max(n[:0]) },
			"asm.Clamp: 2 to 1 is no range":                          func() { asm.Clamp(n, n, 2, 1) },
			"asm.Clamp: NaN to 1 is no range":                        func() { asm.Clamp(x, x, float32(math.NaN()), 1) },
			"asm.Compare: the bitmap has 4 bytes, and needs 5":       func() { asm.Compare(make([]byte, 4), x, asm.Less, x) },
			"asm.Compare: unknown Comparison 7":                      func() { asm.Compare(make([]byte, 5), x, 7, x) },
			"asm.CompareScalar: the bitmap has 6 bytes, and needs 5": func() { asm.CompareScalar(make([]byte, 6), n, asm.Less, 0) },
			"asm.Count: unknown Comparison 6":                        func() { asm.Count(x, 6, 0) },
			"integer divide by zero":                                 func() { asm.Div(n, n, n) },
			"asm.Gather: index 40 out of range with length 40":       func() { asm.Gather(x, make([]float32, 40), beyond) },
			"asm.Scatter: index -1 out of range with length 40":      func() { asm.Scatter(x, make([]float32, 40), negative) },
			"asm.MatMul: c has 5 elements, and m*n is 4":             func() { asm.MatMul(x[:5], x[8:12], x[8:12], 2, 2, 2) },
			"asm.MatMul: a has 4 elements, and m*k is 6":             func() { asm.MatMul(x[:4], x[8:12], x[8:14], 2, 2, 3) },
			"asm.MatMul: b has 4 elements, and k*n is 6":             func() { asm.MatMul(x[:4], x[8:14], x[8:12], 2, 2, 3) },
			"asm.MatMul: no matrix is -2 by -2":                      func() { asm.MatMul(x[:4], x[8:12], x[8:12], -2, -2, -2) },
			"asm.MatMul: c overlaps a or b":                          func() { asm.MatMul(x[:4], x[8:12], x[3:7], 2, 2, 2) },
		} {
			panicsWith(t, want, call)
		}
	})
}

func TestNoAllocation(t *testing.T) {
	isatest.Each(t, func(t *testing.T) {
		for name, call := range pairwise[float32](40, 40) {
			assert.Zero(t, testing.AllocsPerRun(3, call), name)
		}
		assert.Zero(t, testing.AllocsPerRun(3, func() {
			var x [43]float32 // on the stack, unless an operand escapes
			var bitmap [6]byte
			asm.CompareScalar(bitmap[:], x[:], asm.Less, asm.Sum(x[:]))
			asm.Clamp(x[:], x[:], 0, float32(asm.ArgMax(x[:])+asm.Count(x[:], asm.Equal, 1)))
		}))
	})
}
