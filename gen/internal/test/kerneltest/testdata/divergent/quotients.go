package divergent

import "github.com/lanes/lanes/simd"

// Each lane has a divisor of its own, which the loop does not change. With four registers of them, AVX-512 multiplies by the inverses.

//lanes:compile DivideRows32
func divideRows32(x, by []float32) {
	divisors := simd.Load[simd.Vec[float32, [64]float32]](by)
	for i := 0; i+64 <= len(x); i += 64 {
		simd.Load[simd.Vec[float32, [64]float32]](x[i:]).Div(divisors).CopyTo(x[i:])
	}
}

//lanes:compile DivideRows64
func divideRows64(x, by []float64) {
	divisors := simd.Load[simd.Vec[float64, [32]float64]](by)
	for i := 0; i+32 <= len(x); i += 32 {
		simd.Load[simd.Vec[float64, [32]float64]](x[i:]).Div(divisors).CopyTo(x[i:])
	}
}
