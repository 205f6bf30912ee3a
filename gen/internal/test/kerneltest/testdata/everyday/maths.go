package everyday

import "math"

//lanes:compile Decimals
func decimals(out []float64, exponents []int) {
	//lanes:simd
	for i, n := range exponents {
		out[i] = math.Pow10(n)
	}
}

//lanes:compile Polar fast
func polar(points [][3]float64) {
	//lanes:simd
	for i, p := range points {
		sin, cos := math.Sincos(p[2])
		length := math.Hypot(p[0], p[1])
		points[i] = [3]float64{length * cos, length * sin, length}
	}
}
