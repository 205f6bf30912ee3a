package sharing

import "math"

//lanes:compile OfConstants fast
func ofConstants(out []float32) {
	l, e := math.Log(1e-60), math.Exp(80.1)
	s, c := math.Sincos(1e9 + 1)
	out[0], out[1], out[2], out[3] = float32(l), float32(e), float32(s), float32(c)
	out[4] = float32(math.Log(1.0000001))
}

//lanes:compile Repeated fast
func repeated(out, x []float32) {
	for i, v := range x {
		w := float64(v)
		a, b, c, d, e, f := math.Exp(w), math.Log(w), math.Tanh(w), math.Atan(w), math.Erf(w), math.Pow(w, 2)
		g, h, k, m, z := math.Exp2(w), math.Log2(w), math.Sin(w), math.Atan2(w, 2), math.Sin(0)+0
		y := math.Pow(2, 0)
		if i%3 == 0 {
			out[i] = float32(math.Exp(w) + math.Log(w) + math.Tanh(w) + math.Atan(w) + math.Erf(w) + math.Pow(w, 2) + math.Exp2(w) + math.Log2(w) + math.Sin(w) + math.Atan2(w, 2) + math.Cos(0) + math.Exp(0) + math.Log(1))
		}
		one := 1.0
		out[i] += float32(a) + float32(b) + float32(c) + float32(d) + float32(e) + float32(f) + float32(g) + float32(h) + float32(k) + float32(m) + float32(z) + float32(y) + float32(one)
	}
}

//lanes:compile MixedPowers fast
func mixedPowers(wide, narrowBase, narrowExponent []float32, x, y []float64) {
	for i := range x {
		wide[i] = float32(math.Pow(x[i], y[i]))
		narrowBase[i] = float32(math.Pow(float64(float32(x[i])), y[i]))
		narrowExponent[i] = float32(math.Pow(x[i], float64(float32(y[i]))))
	}
}

//lanes:compile Turns fast
func turns(sin, cos, x []float32) {
	for i, v := range x {
		s, c := math.Sincos(float64(v))
		sin[i], cos[i] = float32(s), float32(c)
	}
}
