package workloads

import "math"

// Steps is the depth of Binomial's tree.
const Steps = 64

// Binomial prices European puts on the tree of Cox, Ross and Rubinstein.
func Binomial(put, spot, strike, years []float32, rate, vol float32) {
	//lanes:simd
	for i := range put {
		dt := years[i] / Steps
		up, growth := exp(vol*sqrt(dt)), exp(rate*dt)
		down := 1 / up
		p := (growth - down) / (up - down)
		var value [Steps + 1]float32
		for j := range value {
			price := spot[i] * float32(math.Pow(float64(up), float64(2*j-Steps)))
			value[j] = max(strike[i]-price, 0)
		}
		for level := Steps; level > 0; level-- {
			for j := range level {
				value[j] = ((1-p)*value[j] + p*value[j+1]) / growth
			}
		}
		put[i] = value[0]
	}
}
