package vmath_test

import (
	"math"
	"math/rand/v2"

	"github.com/lanes/lanes/simd/vmath"
	"github.com/lanes/lanes/simd/vmath/internal/precise"
)

// A function is one row of the package's table of bounds. Those of one argument ignore y.
type function struct {
	name    string
	bound   float64 // ULP
	f32     func(x, y float32) float32
	f64     func(x, y float64) float64
	std     func(x, y float64) float64
	precise func(x, y precise.Real) precise.Real
	binary  bool
	inputs  []input
}

func ofX[T any](f func(T) T) func(x, y T) T { return func(x, _ T) T { return f(x) } }

func unary(name string, bound float64, f32 func(float32) float32, f64, std func(float64) float64,
	exact func(precise.Real) precise.Real, inputs ...input,
) function {
	return function{name, bound, ofX(f32), ofX(f64), ofX(std), ofX(exact), false, inputs}
}

var (
	logInputs  = []input{positive, between(0.5, 3), nearOne}
	trigInputs = []input{anyBits, between(-7, 7), magnitudes(-30, 42), nearRightAngle}
	sineInputs = []input{between(-1, 1), between(0.45, 0.55), magnitudes(-160, 0), justWithinOne}
	oddInputs  = []input{between(-1.5, 1.5), between(-7, 7), magnitudes(-160, 5), magnitudes(-8, 5)}
)

var functions = []function{
	unary("Exp", 1, vmath.Exp, vmath.Exp, math.Exp, precise.Exp, exponents(math.Ln2), between(-2, 2), magnitudes(-60, 6)),
	unary("Exp2", 1, vmath.Exp2, vmath.Exp2, math.Exp2, precise.Exp2, exponents(1), between(-2, 2), magnitudes(-60, 6)),
	unary("Log", 1, vmath.Log, vmath.Log, stdLog, precise.Log, logInputs...),
	unary("Log2", 1.5, vmath.Log2, vmath.Log2, math.Log2, precise.Log2, logInputs...),
	unary("Sin", 1, vmath.Sin, vmath.Sin, math.Sin, precise.Sin, trigInputs...),
	unary("Cos", 1, vmath.Cos, vmath.Cos, math.Cos, precise.Cos, trigInputs...),
	unary("Tan", 1.5, vmath.Tan, vmath.Tan, math.Tan, precise.Tan, trigInputs...),
	unary("Atan", 2, vmath.Atan, vmath.Atan, math.Atan, precise.Atan, anyBits, between(-3, 3), magnitudes(-8, 8)),
	unary("Asin", 1.5, vmath.Asin, vmath.Asin, math.Asin, precise.Asin, sineInputs...),
	unary("Acos", 1.5, vmath.Acos, vmath.Acos, math.Acos, precise.Acos, sineInputs...),
	unary("Tanh", 3, vmath.Tanh, vmath.Tanh, math.Tanh, precise.Tanh, append(oddInputs, between(-25, 25))...),
	unary("Erf", 1.5, vmath.Erf, vmath.Erf, math.Erf, precise.Erf, oddInputs...),
	{"Pow", 1, vmath.Pow[float32], vmath.Pow[float64], math.Pow, precise.Pow, true,
		[]input{powers(positive), powers(between(0.5, 3)), powers(nearOne), pair(between(0, 10), between(-5, 5))}},
	{"Atan2", 2, vmath.Atan2[float32], vmath.Atan2[float64], stdAtan2, precise.Atan2, true,
		[]input{pair(anyBits, anyBits), pair(between(-1, 1), between(-1, 1)), pair(magnitudes(-8, 8), magnitudes(-8, 8))}},
}

// stdLog works round math.Log, which is wrong for subnormals on amd64.
func stdLog(x float64) float64 {
	if x < 0x1p-1022 {
		return math.Log(x*0x1p60) - 60*math.Ln2
	}
	return math.Log(x)
}

// stdAtan2 works round math.Atan2, which loses the sign of y when y/x underflows.
func stdAtan2(y, x float64) float64 { return math.Copysign(math.Atan2(y, x), y) }

// A format describes float32 or float64.
type format struct {
	digits, minExp, maxExp int // the least subnormal is 2^minExp, and 2^maxExp overflows
	round                  func(float64) float64
}

var (
	single = format{24, -149, 128, func(x float64) float64 { return float64(float32(x)) }}
	double = format{53, -1074, 1024, func(x float64) float64 { return x }}
)

// An input draws finite arguments. It uses only arithmetic that is the same on every machine.
type input func(*rand.Rand, format) (x, y float64)

// each calls visit with n arguments, the same ones on every call.
func (fn function) each(f format, n int, visit func(x, y float64)) {
	r := rand.New(rand.NewPCG(1, 2))
	for i := range n {
		x, y := fn.inputs[i%len(fn.inputs)](r, f)
		visit(f.round(x), f.round(y))
	}
}

func uniform(r *rand.Rand, from, to float64) float64 {
	return math.FMA(float64(r.Uint64()>>1)*0x1p-63, to-from, from)
}

func between(from, to float64) input {
	return func(r *rand.Rand, _ format) (x, y float64) { return uniform(r, from, to), 0 }
}

// magnitudes is spread evenly over the binades from 2^from up to 2^to, with either sign.
func magnitudes(from, to int) input {
	return func(r *rand.Rand, _ format) (x, y float64) {
		sign := float64(r.Int32N(2)*2 - 1)
		return math.Ldexp(sign*uniform(r, 1, 2), from+int(r.Int32N(int32(to-from)))), 0
	}
}

func anyBits(r *rand.Rand, f format) (x, y float64) { return magnitudes(f.minExp, f.maxExp)(r, f) }

func positive(r *rand.Rand, f format) (x, y float64) {
	x, _ = anyBits(r, f)
	return math.Abs(x), 0
}

func nearOne(r *rand.Rand, f format) (x, y float64) {
	x, _ = magnitudes(1-f.digits, -1)(r, f)
	return 1 + float64(x), 0
}

func justWithinOne(r *rand.Rand, f format) (x, y float64) {
	x, _ = magnitudes(-f.digits, -1)(r, f)
	return math.Copysign(1, x) - x, 0
}

func nearRightAngle(r *rand.Rand, f format) (x, y float64) {
	x, _ = magnitudes(0, 40)(r, f)
	return math.Trunc(x) * (math.Pi / 2), 0
}

// exponents reaches from underflow to overflow, in steps of unit per power of two.
func exponents(unit float64) input {
	return func(r *rand.Rand, f format) (x, y float64) {
		return unit * uniform(r, float64(f.minExp-3), float64(f.maxExp+2)), 0
	}
}

// powers pairs a base with an exponent that takes it anywhere from underflow to overflow.
func powers(base input) input {
	return func(r *rand.Rand, f format) (x, y float64) {
		x, _ = base(r, f)
		y, _ = exponents(1)(r, f)
		if f.round(x) != 1 {
			y /= vmath.Log2(f.round(x))
		}
		return x, y
	}
}

func pair(first, second input) input {
	return func(r *rand.Rand, f format) (x, y float64) {
		x, _ = first(r, f)
		y, _ = second(r, f)
		return x, y
	}
}
