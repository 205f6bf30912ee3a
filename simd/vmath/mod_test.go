package vmath_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/simd/vmath"
)

// nearMultiple draws an x next to a multiple of y, where the quotient rounds to an integer that it has not reached.
func nearMultiple(r *rand.Rand, f format) (x, y float64) {
	y, _ = magnitudes(f.minExp, f.maxExp-2*f.digits)(r, f)
	n, _ := magnitudes(0, f.digits+3)(r, f)
	return f.round(y) * math.Trunc(n), y
}

func TestModIsAsInMath(t *testing.T) {
	mod := function{f32: vmath.Mod[float32], f64: vmath.Mod[float64], binary: true,
		inputs: []input{pair(anyBits, anyBits), pair(magnitudes(-30, 30), magnitudes(-30, 30)), pair(between(-9, 9), between(-2, 2)), nearMultiple}}
	for _, f := range []format{single, double} {
		try := func(x, y float64) {
			if got, want := mod.in(f)(x, y), math.Mod(x, y); !same(got, want) {
				require.Failf(t, "wrong remainder", "%d-bit Mod(%x, %x) = %x, want %x", f.digits, x, y, got, want)
			}
		}
		mod.eachEdge(f, try)
		mod.each(f, 10**samples, try)
	}
}
