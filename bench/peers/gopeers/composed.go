package gopeers

// chunk is how many elements go through all the passes of a kernel together, so that they stay in the first-level cache.
const chunk = 1024

// A library is whole-slice operations. dst may be the first operand.
type library struct {
	add, sub, mul, div, copySign func(dst, x, y []float32)
	abs, sqrt, exp, log, inverse func(dst, x []float32)
	scale, shift                 func(dst, x []float32, by float32)
	affine                       func(dst, x []float32, factor, offset float32)
	addScaled                    func(dst []float32, factor float32, x []float32)
	sum, max                     func(x []float32) float32
	dot                          func(x, y []float32) float32
}

func (l library) kernels() Kernels {
	return Kernels{
		"peer_saxpy": func(a Args) func() {
			y, x, factor := a.floats(0), a.floats(1), a.float(3)
			return func() { l.addScaled(y, factor, x) }
		},
		"peer_dot_f32": func(a Args) func() {
			out, x, y := a.floats(0), a.floats(1), a.floats(2)
			return func() { out[0] = l.dot(x, y) }
		},
		"peer_black_scholes": func(a Args) func() {
			temp := new([4][chunk]float32)
			return func() {
				for i := 0; i < a.int(4); i += chunk {
					part := func(k int) []float32 { return a.floats(k)[i:min(i+chunk, a.int(4))] }
					l.blackScholes(part(0), part(1), part(2), part(3), a.float(5), a.float(6), temp)
				}
			}
		},
		"peer_stencil": func(a Args) func() {
			return func() { l.stencil(a.floats(0), a.floats(1), a.int(2), a.int(3), a.float(4), a.float(5)) }
		},
		"peer_softmax": func(a Args) func() {
			return func() { l.softmax(a.floats(0), a.floats(1), a.int(2), a.int(3)) }
		},
	}
}

// The coefficients of Abramowitz and Stegun 26.2.17, from the highest, times the normal density's 1/sqrt(2π).
const (
	cndScale = 0.2316419
	density  = 0.39894228
)

var cndPolynomial = [5]float32{density * 1.330274429, density * -1.821255978, density * 1.781477937, density * -0.356563782, density * 0.31938153}

func (l library) blackScholes(call, spot, strike, years []float32, rate, vol float32, temp *[4][chunk]float32) {
	n := len(call)
	d, spread, k, second := temp[0][:n], temp[1][:n], temp[2][:n], temp[3][:n]
	cnd := func(dst []float32) {
		l.abs(k, d)
		l.affine(k, k, cndScale, 1)
		l.inverse(k, k)
		l.affine(dst, k, cndPolynomial[0], cndPolynomial[1])
		for _, c := range cndPolynomial[2:] {
			l.mul(dst, dst, k)
			l.shift(dst, dst, c)
		}
		l.mul(dst, dst, k)
		l.scale(k, d, -0.5)
		l.mul(k, k, d)
		l.exp(k, k)
		l.mul(dst, dst, k)
		l.affine(dst, dst, -1, 0.5)
		l.copySign(dst, dst, d)
		l.shift(dst, dst, 0.5)
	}
	l.sqrt(spread, years)
	l.scale(spread, spread, vol)
	l.div(d, spot, strike)
	l.log(d, d)
	l.addScaled(d, rate+0.5*vol*vol, years)
	l.div(d, d, spread)
	cnd(call)
	l.mul(call, call, spot)
	l.sub(d, d, spread)
	cnd(second)
	l.scale(k, years, -rate)
	l.exp(k, k)
	l.mul(k, k, strike)
	l.mul(k, k, second)
	l.sub(call, call, k)
}

func (l library) stencil(out, in []float32, w, h int, c0, c1 float32) {
	for y := 1; y < h-1; y++ {
		dst := out[y*w+1:][:w-2]
		at := func(offset int) []float32 { return in[y*w+1+offset:][:w-2] }
		l.add(dst, at(-1), at(1))
		l.add(dst, dst, at(-w))
		l.add(dst, dst, at(w))
		l.scale(dst, dst, c1)
		l.addScaled(dst, c0, at(0))
	}
}

func (l library) softmax(out, in []float32, rows, cols int) {
	for r := range rows {
		src, dst := in[r*cols:][:cols], out[r*cols:][:cols]
		l.shift(dst, src, -l.max(src))
		l.exp(dst, dst)
		l.scale(dst, dst, 1/l.sum(dst))
	}
}
