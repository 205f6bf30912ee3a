// Package vmath has a kernel for each function of simd/vmath.
package vmath

import (
	"math"

	"github.com/lanes/lanes/simd/vmath"
)

//lanes:compile Exp T=float32,float64
func exp[T vmath.Float](dst, x, _, _ []T) {
	//lanes:simd
	for i := range dst {
		dst[i] = vmath.Exp(x[i])
	}
}

//lanes:compile Exp2 T=float32,float64
func exp2[T vmath.Float](dst, x, _, _ []T) {
	//lanes:simd
	for i := range dst {
		dst[i] = vmath.Exp2(x[i])
	}
}

//lanes:compile Log T=float32,float64
func log[T vmath.Float](dst, x, _, _ []T) {
	//lanes:simd
	for i := range dst {
		dst[i] = vmath.Log(x[i])
	}
}

//lanes:compile Log2 T=float32,float64
func log2[T vmath.Float](dst, x, _, _ []T) {
	//lanes:simd
	for i := range dst {
		dst[i] = vmath.Log2(x[i])
	}
}

//lanes:compile Sin T=float32,float64
func sin[T vmath.Float](dst, x, _, _ []T) {
	//lanes:simd
	for i := range dst {
		dst[i] = vmath.Sin(x[i])
	}
}

//lanes:compile Cos T=float32,float64
func cos[T vmath.Float](dst, x, _, _ []T) {
	//lanes:simd
	for i := range dst {
		dst[i] = vmath.Cos(x[i])
	}
}

//lanes:compile Tan T=float32,float64
func tan[T vmath.Float](dst, x, _, _ []T) {
	//lanes:simd
	for i := range dst {
		dst[i] = vmath.Tan(x[i])
	}
}

//lanes:compile Asin T=float32,float64
func asin[T vmath.Float](dst, x, _, _ []T) {
	//lanes:simd
	for i := range dst {
		dst[i] = vmath.Asin(x[i])
	}
}

//lanes:compile Acos T=float32,float64
func acos[T vmath.Float](dst, x, _, _ []T) {
	//lanes:simd
	for i := range dst {
		dst[i] = vmath.Acos(x[i])
	}
}

//lanes:compile Atan T=float32,float64
func atan[T vmath.Float](dst, x, _, _ []T) {
	//lanes:simd
	for i := range dst {
		dst[i] = vmath.Atan(x[i])
	}
}

//lanes:compile Tanh T=float32,float64
func tanh[T vmath.Float](dst, x, _, _ []T) {
	//lanes:simd
	for i := range dst {
		dst[i] = vmath.Tanh(x[i])
	}
}

//lanes:compile Erf T=float32,float64
func erf[T vmath.Float](dst, x, _, _ []T) {
	//lanes:simd
	for i := range dst {
		dst[i] = vmath.Erf(x[i])
	}
}

//lanes:compile Sqrt T=float32,float64
func sqrt[T vmath.Float](dst, x, _, _ []T) {
	//lanes:simd
	for i := range dst {
		dst[i] = vmath.Sqrt(x[i])
	}
}

//lanes:compile Abs T=float32,float64
func abs[T vmath.Float](dst, x, _, _ []T) {
	//lanes:simd
	for i := range dst {
		dst[i] = vmath.Abs(x[i])
	}
}

//lanes:compile Floor T=float32,float64
func floor[T vmath.Float](dst, x, _, _ []T) {
	//lanes:simd
	for i := range dst {
		dst[i] = vmath.Floor(x[i])
	}
}

//lanes:compile Ceil T=float32,float64
func ceil[T vmath.Float](dst, x, _, _ []T) {
	//lanes:simd
	for i := range dst {
		dst[i] = vmath.Ceil(x[i])
	}
}

//lanes:compile Trunc T=float32,float64
func trunc[T vmath.Float](dst, x, _, _ []T) {
	//lanes:simd
	for i := range dst {
		dst[i] = vmath.Trunc(x[i])
	}
}

//lanes:compile RoundToEven T=float32,float64
func roundToEven[T vmath.Float](dst, x, _, _ []T) {
	//lanes:simd
	for i := range dst {
		dst[i] = vmath.RoundToEven(x[i])
	}
}

//lanes:compile Pow T=float32,float64
func pow[T vmath.Float](dst, x, y, _ []T) {
	//lanes:simd
	for i := range dst {
		dst[i] = vmath.Pow(x[i], y[i])
	}
}

//lanes:compile Atan2 T=float32,float64
func atan2[T vmath.Float](dst, x, y, _ []T) {
	//lanes:simd
	for i := range dst {
		dst[i] = vmath.Atan2(x[i], y[i])
	}
}

//lanes:compile Mod T=float32,float64
func mod[T vmath.Float](dst, x, y, _ []T) {
	//lanes:simd
	for i := range dst {
		dst[i] = vmath.Mod(x[i], y[i])
	}
}

//lanes:compile FMA T=float32,float64
func fma[T vmath.Float](dst, x, y, z []T) {
	//lanes:simd
	for i := range dst {
		dst[i] = vmath.FMA(x[i], y[i], z[i])
	}
}

// mathMod is exact even under fast.
//
//lanes:compile MathMod fast T=float32,float64
func mathMod[T vmath.Float](dst, x, y, _ []T) {
	//lanes:simd
	for i := range dst {
		dst[i] = T(math.Mod(float64(x[i]), float64(y[i])))
	}
}
