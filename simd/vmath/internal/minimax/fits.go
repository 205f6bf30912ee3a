package main

import "github.com/lanes/lanes/simd/vmath/internal/precise"

// A fit describes one polynomial of package vmath.
type fit struct {
	name, formula    string
	from, to         float64
	terms32, terms64 int // 0 where the type has no use for it
	// target returns the polynomial's ideal value, and the factor that turns
	// a miss into the relative error of the function that it serves.
	target func(x precise.Real) (y, weight precise.Real)
}

const (
	halfLn2      = 0.3467 // ln(2)/2, and a margin for the rounding of the reduction
	quarterPiSq  = 0.63   // (π/4)², likewise
	atanhRangeSq = 0.0295 // ((√2-1) / (√2+1))²
)

var one = precise.Of(1)

var fits = []fit{
	{"expPoly", "(e^x - 1 - x) / x²", -halfLn2, halfLn2, 5, 10, quadraticTail(precise.Exp, one)},
	{"expm1Poly", "(e^x - 1 - x) / x², relative to e^x - 1,", -halfLn2, halfLn2, 5, 10, quadraticTail(expm1, precise.Of(0))},
	{"exp2Poly", "(2^x - 1) / x", -0.5, 0.5, 6, 11, linearTail(precise.Exp2)},
	{"logPoly", "(log(1+x) - x) / x²", -0.293, 0.4143, 9, 0, quadraticTail(log1p, precise.Of(0))},
	{"atanhPoly", "2(atanh(√x)/√x - 1) / x", 0, atanhRangeSq, 0, 7, times(2, linearTail(overRoot(atanh)))},
	{"fineAtanhPoly", "2(atanh(√x)/√x - 1 - x/3) / x²", 0, atanhRangeSq, 0, 8, times(2, fineAtanh)},
	{"coarseLog2Poly", "2 atanh(√x) / (√x ln 2)", 0, atanhRangeSq, 0, 5, coarseLog2},
	{"coarseExp2Poly", "(2^x - 1) / x", -0.5, 0.5, 0, 6, linearTail(precise.Exp2)},
	{"sinPoly", "(1 - sin(√x)/√x) / x", 0, quarterPiSq, 3, 6, times(-1, linearTail(overRoot(precise.Sin)))},
	{"cosPoly", "(cos(√x) - 1) / x", 0, quarterPiSq, 4, 7, linearTail(cosOfRoot)},
	{"tanPoly", "(1 - tan(√x)/√x) / x", 0, quarterPiSq, 7, 14, times(-1, linearTail(overRoot(precise.Tan)))},
	{"atanPoly", "(atan(√x)/√x - 1) / x", 0, 1, 8, 20, linearTail(overRoot(precise.Atan))},
	{"asinPoly", "(asin(√x)/√x - 1) / x", 0, 0.25, 5, 12, linearTail(overRoot(precise.Asin))},
	{"erfPoly", "erf(√x)/√x - 1", 0, 1, 7, 12, erfNearZero},
	{"erfcPoly32", "log2(erfc(1+x))", 0, 3, 7, 0, log2Erfc},
	{"erfcPoly64", "log2(erfc(1+x))", 0, 5, 0, 19, log2Erfc},
}

type (
	function = func(precise.Real) precise.Real
	target   = func(precise.Real) (y, weight precise.Real)
)

// linearTail is the p in f(x) = 1 + x p(x).
func linearTail(f function) target {
	return func(x precise.Real) (y, weight precise.Real) {
		fx := f(x)
		return fx.Sub(one).Div(x), x.Div(fx)
	}
}

// quadraticTail is the p in f(x) = atZero + x + x² p(x).
func quadraticTail(f function, atZero precise.Real) target {
	return func(x precise.Real) (y, weight precise.Real) {
		fx, square := f(x), x.Mul(x)
		return fx.Sub(atZero).Sub(x).Div(square), square.Div(fx)
	}
}

func times(factor float64, t target) target {
	return func(x precise.Real) (y, weight precise.Real) {
		y, weight = t(x)
		return y.Mul(precise.Of(factor)), weight.Div(precise.Of(factor))
	}
}

// overRoot turns an odd function f into the smooth function f(√x)/√x.
func overRoot(f function) function {
	return func(x precise.Real) precise.Real { return f(x.Sqrt()).Div(x.Sqrt()) }
}

func expm1(x precise.Real) precise.Real     { return precise.Exp(x).Sub(one) }
func log1p(x precise.Real) precise.Real     { return precise.Log(one.Add(x)) }
func atanh(x precise.Real) precise.Real     { return log1p(x).Sub(log1p(x.Neg())).Scale(-1) }
func cosOfRoot(x precise.Real) precise.Real { return precise.Cos(x.Sqrt()) }

func fineAtanh(x precise.Real) (y, weight precise.Real) {
	y, weight = linearTail(overRoot(atanh))(x)
	return y.Sub(one.Div(precise.Of(3))).Div(x), weight.Mul(x)
}

func coarseLog2(x precise.Real) (y, weight precise.Real) {
	y = overRoot(atanh)(x).Scale(1).Div(precise.Ln2)
	return y, one.Div(y)
}

func erfNearZero(x precise.Real) (y, weight precise.Real) {
	ratio := overRoot(precise.Erf)(x)
	return ratio.Sub(one), one.Div(ratio)
}

func log2Erfc(x precise.Real) (y, weight precise.Real) {
	erf := precise.Erf(one.Add(x))
	erfc := one.Sub(erf)
	return precise.Log2(erfc), erfc.Mul(precise.Ln2).Div(erf)
}
