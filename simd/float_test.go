package simd_test

import (
	"math"
	"testing"

	"github.com/lanes/lanes/simd"
	"github.com/lanes/lanes/simd/vmath"
)

func TestFloats(t *testing.T) {
	testFloat[float32, [8]float32](t)
	testFloat[namedFloat, [13]namedFloat](t)
	testFloat[float64, [7]float64](t)
}

func testFloat[T simd.Float, N simd.Lanes[T]](t *testing.T) {
	trials(t, simd.Vec[T, N]{}, func(r *trial) {
		a, b := from[simd.Vec[T, N]](r.a), from[simd.Vec[T, N]](r.b)
		rounded := func(op string, got any, f func(float64) float64) {
			r.unary(op, got, func(a uint64) uint64 { return r.round(f(r.float(a))) })
		}
		rounded("Floor", simd.Floor(a), math.Floor)
		rounded("Ceil", simd.Ceil(a), math.Ceil)
		rounded("Trunc", simd.Trunc(a), math.Trunc)
		rounded("RoundToEven", simd.RoundToEven(a), math.RoundToEven)
		rounded("Sqrt", simd.Sqrt(a), math.Sqrt)
		rounded("Inv", simd.Inv(a), func(x float64) float64 { return 1 / x })
		rounded("Rsqrt", simd.Rsqrt(a), func(x float64) float64 { return 1 / r.float(r.round(math.Sqrt(x))) })
		r.checkPrefixSum(simd.PrefixSum(a))

		// These promise vmath's bits; vmath's own tests bound their error.
		mapped := func(op string, got any, f func(T) T) {
			rounded(op, got, func(x float64) float64 { return float64(f(T(x))) })
		}
		mapped("Exp", simd.Exp(a), vmath.Exp)
		mapped("Exp2", simd.Exp2(a), vmath.Exp2)
		mapped("Log", simd.Log(a), vmath.Log)
		mapped("Log2", simd.Log2(a), vmath.Log2)
		mapped("Sin", simd.Sin(a), vmath.Sin)
		mapped("Cos", simd.Cos(a), vmath.Cos)
		mapped("Tan", simd.Tan(a), vmath.Tan)
		mapped("Asin", simd.Asin(a), vmath.Asin)
		mapped("Acos", simd.Acos(a), vmath.Acos)
		mapped("Atan", simd.Atan(a), vmath.Atan)
		mapped("Tanh", simd.Tanh(a), vmath.Tanh)
		mapped("Erf", simd.Erf(a), vmath.Erf)
		zipped := func(op string, got any, f func(T, T) T) {
			r.binary(op, got, func(a, b uint64) uint64 { return r.round(float64(f(T(r.float(a)), T(r.float(b))))) })
		}
		zipped("Pow", simd.Pow(a, b), vmath.Pow)
		zipped("Atan2", simd.Atan2(a, b), vmath.Atan2)
		zipped("Mod", simd.Mod(a, b), vmath.Mod)
	})
}
