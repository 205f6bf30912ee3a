package vmath_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/lanes/lanes/simd/vmath"
)

// edges returns the values, of both signs, at which functions change their behaviour.
func (f format) edges() []float64 {
	values := []float64{math.NaN()}
	for _, x := range []float64{
		0, 0.5, 1, 2, 2.5, 3, 88, 89, 103, 105, 127, 128, 149, 151, 709, 710, 744, 746, 1023, 1024, 1074, 1076, 1e6, 1e9, 1e30, math.Inf(1),
		math.Ldexp(1, f.minExp), math.Ldexp(1, f.minExp+f.digits-1), // the least subnormal and normal
		math.Ldexp(1, f.digits) - 1, math.Ldexp(1, f.digits), // the last odd integer, and the next
		math.Ldexp(1-math.Ldexp(1, -f.digits), f.maxExp), // the greatest
	} {
		values = append(values, f.round(x), -f.round(x))
	}
	return values
}

// in returns the function for arguments and a result in the given format.
func (fn function) in(f format) func(x, y float64) float64 {
	if f.digits == double.digits {
		return fn.f64
	}
	return func(x, y float64) float64 { return float64(fn.f32(float32(x), float32(y))) }
}

// eachEdge calls visit with every edge, or every pair of edges.
func (fn function) eachEdge(f format, visit func(x, y float64)) {
	ys := []float64{0}
	if fn.binary {
		ys = f.edges()
	}
	for _, x := range f.edges() {
		for _, y := range ys {
			visit(x, y)
		}
	}
}

func TestEdgesAreAsInMath(t *testing.T) {
	for _, fn := range functions {
		for _, f := range []format{single, double} {
			fn.eachEdge(f, func(x, y float64) {
				got, want := fn.in(f)(x, y), f.round(fn.std(x, y))
				if !finite(want) || want == 0 || math.Abs(want) == 1 || math.IsInf(x, 0) {
					assert.True(t, same(got, want), "%d-bit %s(%g, %g) = %g, want %g", f.digits, fn.name, x, y, got, want)
				} else {
					assert.InEpsilon(t, want, got, 1e-6, "%d-bit %s(%g, %g)", f.digits, fn.name, x, y)
				}
			})
		}
	}
}

func testExactResults[T vmath.Float](t *testing.T, f format) {
	for n := f.minExp; n < f.maxExp; n++ {
		power := T(math.Ldexp(1, n))
		assert.Equal(t, power, vmath.Exp2(T(n)))
		assert.Equal(t, power, vmath.Pow(2, T(n)))
		assert.Equal(t, T(n), vmath.Log2(power))
	}
	for base := T(-30); base <= 30; base++ {
		for n, power := T(0), T(1); n < 60 && vmath.Abs(power) < T(math.Ldexp(1, f.digits)); n, power = n+1, power*base {
			assert.Equal(t, power, vmath.Pow(base, n), "%v^%v", base, n)
		}
		assert.Equal(t, vmath.Abs(base), vmath.Pow(base*base, 0.5))
	}
	assert.Equal(t, T(math.Pi/2), vmath.Asin(T(1)))
	assert.Equal(t, T(math.Pi/2), vmath.Acos(T(0)))
	assert.Equal(t, T(math.Pi), vmath.Acos(T(-1)))
	assert.Equal(t, T(math.Pi/4), vmath.Atan(T(1)))
	assert.Equal(t, T(math.Pi/2), vmath.Atan2(T(1), 0))
	assert.Equal(t, T(math.Pi), vmath.Atan2(0, T(-1)))
}

func TestExactResults(t *testing.T) {
	type meters float32
	testExactResults[meters](t, single)
	testExactResults[float64](t, double)
}
