package divergent

import "math"

//lanes:compile Rotate fast
func rotate(x, y, angle []float32) {
	//lanes:simd
	for i, a := range angle {
		s, c := math.Sincos(float64(a))
		x[i], y[i] = float32(c), float32(s)
	}
}

// Neither the exponent nor the second base is a float32.
//
//lanes:compile Powers fast
func powers(x, y, base []float32) {
	//lanes:simd
	for i, b := range base {
		x[i], y[i] = float32(math.Pow(float64(b), 12.1)), float32(math.Pow(0.99, float64(i)))
	}
}

// The logarithm of the base leaves the inner loop.
//
//lanes:compile PowerSums fast
func powerSums(sums, base []float32, terms int) {
	//lanes:simd
	for i, b := range base {
		var sum float32
		for k := range terms {
			sum += float32(math.Pow(float64(b), float64(k)))
		}
		sums[i] = sum
	}
}

// Each lane has a divisor of its own, which the inner loop does not change.
//
//lanes:compile Discounts
func discounts(x, by []float32) {
	//lanes:simd 64
	for i, d := range by {
		v := x[i]
		for range 20 + len(x)%3 {
			v = (v + 1) / d
		}
		x[i] = v
	}
}
