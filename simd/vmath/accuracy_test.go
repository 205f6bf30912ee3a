package vmath_test

import (
	"flag"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/lanes/lanes/simd/vmath/internal/precise"
)

var (
	samples = flag.Int("samples", 1500, "random float64 arguments per function; float32 gets 40 times as many")
	stride  = flag.Uint64("stride", 100_003, "test every so many float32 bit patterns; 1 is all")
)

// worstCase keeps the largest error of a function in one format.
type worstCase struct {
	format
	ulps, x, y float64
}

// add records a result whose true value is want. An infinity stands for all that overflow.
func (w *worstCase) add(x, y, got float64, want precise.Real) {
	if !finite(got) {
		w.addSpecial(x, y, got, want.Float64())
		return
	}
	w.record(x, y, precise.Of(got).Sub(want).Scale(-w.ulpExp(want.Exponent(), want.Sign() == 0)).Float64())
}

// addFloat is add for a float32 result, whose true value a float64 holds closely enough.
func (w *worstCase) addFloat(x, y, got, want float64) {
	if !finite(got) || !finite(want) {
		w.addSpecial(x, y, got, want)
		return
	}
	_, exp := math.Frexp(want)
	w.record(x, y, math.Ldexp(got-want, -w.ulpExp(exp, want == 0)))
}

func (w *worstCase) addSpecial(x, y, got, want float64) {
	if !same(got, w.round(want)) {
		w.record(x, y, math.Inf(1))
	}
}

func (w *worstCase) ulpExp(exp int, zero bool) int {
	if zero {
		return w.minExp
	}
	return max(exp-w.digits, w.minExp)
}

func (w *worstCase) record(x, y, ulps float64) {
	if ulps = math.Abs(ulps); ulps > w.ulps {
		w.ulps, w.x, w.y = ulps, x, y
	}
}

func (w *worstCase) check(t *testing.T, bound float64) {
	t.Logf("%.3f ULP at %x, %x", w.ulps, w.x, w.y)
	assert.Less(t, w.ulps, bound)
	assert.Greater(t, w.ulps, 0.4, "rounding alone costs more")
}

func finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// canonical returns the bits of x, with all NaNs alike.
func canonical(x float64) uint64 {
	if math.IsNaN(x) {
		x = math.NaN()
	}
	return math.Float64bits(x)
}

func same(a, b float64) bool { return canonical(a) == canonical(b) }

func TestFloat32IsWithinBound(t *testing.T) {
	for _, fn := range functions {
		t.Run(fn.name, func(t *testing.T) {
			worst := worstCase{format: single}
			try := func(x, y float64) {
				worst.addFloat(x, y, float64(fn.f32(float32(x), float32(y))), fn.std(x, y))
			}
			fn.each(single, 40**samples, try)
			for bits := uint64(0); bits < 1<<32 && !fn.binary; bits += *stride {
				try(float64(math.Float32frombits(uint32(bits))), 0)
			}
			worst.check(t, fn.bound)
		})
	}
}

// hardArguments for trigonometry: two within 2^-60 of a multiple of π/2, and the extremes.
var hardArguments = []float64{0x1.6ac5b262ca1ffp849, 0x1.6c6cbc45dc8dep5, math.MaxFloat64, math.SmallestNonzeroFloat64}

func TestFloat64IsWithinBound(t *testing.T) {
	for _, fn := range functions {
		t.Run(fn.name, func(t *testing.T) {
			worst := worstCase{format: double}
			try := func(x, y float64) {
				worst.add(x, y, fn.f64(x, y), fn.precise(precise.Of(x), precise.Of(y)))
			}
			fn.each(double, *samples, try)
			if fn.name == "Sin" || fn.name == "Cos" || fn.name == "Tan" {
				for _, x := range hardArguments {
					try(x, 0)
				}
			}
			worst.check(t, fn.bound)
		})
	}
}
