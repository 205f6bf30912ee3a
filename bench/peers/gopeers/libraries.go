package gopeers

import (
	"github.com/tphakala/simd/f32"
	"github.com/tphakala/simd/i8"
	"github.com/viterin/vek/vek32"
)

func tphakalaKernels() Kernels {
	kernels := library{
		add: f32.Add, sub: f32.Sub, mul: f32.Mul, div: f32.Div, copySign: f32.CopySign,
		abs: f32.Abs, sqrt: f32.Sqrt, exp: f32.Exp, log: f32.Log, inverse: f32.Reciprocal,
		scale: f32.Scale, shift: f32.AddScalar, affine: f32.Affine, addScaled: f32.AddScaled,
		sum: f32.Sum, max: f32.Max, dot: f32.DotProduct,
	}.kernels()
	kernels["peer_dot_i8"] = func(a Args) func() {
		out, x, y := a.int32s(0), a.int8s(1), a.int8s(2)
		return func() { out[0] = i8.DotProduct(x, y) }
	}
	return kernels
}

// vek refuses a result that overlaps an operand, and has other functions for that.
func vekBinary[T any](into func(dst, x []float32, y T) []float32, inPlace func(x []float32, y T)) func(dst, x []float32, y T) {
	return func(dst, x []float32, y T) {
		if &dst[0] == &x[0] {
			inPlace(dst, y)
		} else {
			into(dst, x, y)
		}
	}
}

func vekUnary(into func(dst, x []float32) []float32, inPlace func(x []float32)) func(dst, x []float32) {
	return func(dst, x []float32) {
		if &dst[0] == &x[0] {
			inPlace(dst)
		} else {
			into(dst, x)
		}
	}
}

func vekKernels() Kernels {
	l := library{
		add: vekBinary(vek32.Add_Into, vek32.Add_Inplace), sub: vekBinary(vek32.Sub_Into, vek32.Sub_Inplace),
		mul: vekBinary(vek32.Mul_Into, vek32.Mul_Inplace), div: vekBinary(vek32.Div_Into, vek32.Div_Inplace),
		abs: vekUnary(vek32.Abs_Into, vek32.Abs_Inplace), sqrt: vekUnary(vek32.Sqrt_Into, vek32.Sqrt_Inplace),
		exp: vekUnary(vek32.Exp_Into, vek32.Exp_Inplace), log: vekUnary(vek32.Log_Into, vek32.Log_Inplace),
		inverse: vekUnary(vek32.Inv_Into, vek32.Inv_Inplace),
		scale:   vekBinary(vek32.MulNumber_Into, vek32.MulNumber_Inplace),
		shift:   vekBinary(vek32.AddNumber_Into, vek32.AddNumber_Inplace),
		sum:     vek32.Sum, max: vek32.Max, dot: vek32.Dot,
	}
	temp := make([]float32, chunk)
	l.affine = func(dst, x []float32, factor, offset float32) {
		l.scale(dst, x, factor)
		l.shift(dst, dst, offset)
	}
	l.addScaled = func(dst []float32, factor float32, x []float32) {
		for i := 0; i < len(x); i += chunk {
			end := min(i+chunk, len(x))
			vek32.Add_Inplace(dst[i:end], vek32.MulNumber_Into(temp, x[i:end], factor))
		}
	}
	l.copySign = func(dst, x, sign []float32) { // right for a positive x and a sign that is not zero
		l.mul(dst, x, sign)
		l.div(dst, dst, vek32.Abs_Into(temp, sign))
	}
	kernels := l.kernels()
	kernels["peer_gather"] = func(a Args) func() {
		out, table, index := a.floats(0), a.floats(1), make([]int, a.int(3))
		for i, j := range a.int32s(2) {
			index[i] = int(j)
		}
		return func() { vek32.Gather_Into(out, table, index) }
	}
	kernels["peer_sgemm"] = func(a Args) func() {
		return func() { vek32.MatMul_Into(a.floats(0), a.floats(1), a.floats(2), a.int(3)) }
	}
	return kernels
}
