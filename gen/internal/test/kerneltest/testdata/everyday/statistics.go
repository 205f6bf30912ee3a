package everyday

import "math"

//lanes:compile MeanAndVariance fast
func meanAndVariance(x []float64) (mean, variance float64) {
	//lanes:simd
	for _, v := range x {
		mean += v
	}
	mean /= float64(len(x))
	//lanes:simd
	for _, v := range x {
		variance += (v - mean) * (v - mean)
	}
	return mean, variance / float64(len(x))
}

//lanes:compile Entropy fast
func entropy(p []float64) float64 {
	h := 0.0
	//lanes:simd
	for _, v := range p {
		if v > 0 {
			h -= v * math.Log2(v)
		}
	}
	return h
}

//lanes:compile Cosine fast
func cosine(a, b []float32) float32 {
	var ab, aa, bb float32
	//lanes:simd
	for i := range a {
		ab += a[i] * b[i]
		aa += a[i] * a[i]
		bb += b[i] * b[i]
	}
	return ab / float32(math.Sqrt(float64(aa*bb)+1))
}

type summary struct {
	lo, hi  float64
	missing int
}

//lanes:compile Summarize
func summarize(x []float64) summary {
	s := summary{lo: math.Inf(1), hi: math.Inf(-1)}
	//lanes:simd
	for _, v := range x {
		if math.IsNaN(v) {
			s.missing++
			continue
		}
		s.lo, s.hi = math.Min(s.lo, v), math.Max(s.hi, v)
	}
	return s
}

//lanes:compile Quantize
func quantize(dst []int8, x []float32, scale float32) {
	//lanes:simd
	for i, v := range x {
		dst[i] = int8(min(max(math.RoundToEven(float64(v/scale)), -128), 127))
	}
}

//lanes:compile Clamp T=int8,uint32,float64
func clamp[T int8 | uint32 | float64](x []T, lo, hi T) {
	//lanes:simd
	for i, v := range x {
		x[i] = min(max(v, lo), hi)
	}
}

var coefficients = []float64{0.25, -1.5, 3, 0.125, 7}

//lanes:compile Polynomial
func polynomial(x []float64) {
	//lanes:simd
	for i := range x {
		y := 0.0
		for _, c := range coefficients {
			y = float64(y*x[i]) + c
		}
		x[i] = y
	}
}
