package kernels

import "math"

//lanes:compile Saxpy fast
func saxpy(y, x []float32, a float32) {
	//lanes:simd
	for i, v := range x {
		y[i] += a * v
	}
}

// saxpyStrict rounds the product before it adds.
//
//lanes:compile SaxpyStrict
func saxpyStrict(y, x []float32, a float32) { saxpy(y, x, a) }

//lanes:compile DotF32 fast
func dotF32(x, y []float32) float32 {
	var sum float32
	//lanes:simd
	for i, v := range x {
		sum += v * y[i]
	}
	return sum
}

//lanes:compile DotI8
func dotI8(x, y []int8) int32 {
	var sum int32
	//lanes:simd
	for i, v := range x {
		sum += int32(v) * int32(y[i])
	}
	return sum
}

//lanes:compile Mandelbrot fast
func mandelbrot(out []int32, w, h, limit int, x0, y0, dx, dy float32) {
	for y := range h {
		//lanes:simd
		for x := range w {
			cr, ci := x0+float32(x)*dx, y0+float32(y)*dy
			var zr, zi float32
			k := 0
			for ; k < limit && zr*zr+zi*zi <= 4; k++ {
				zr, zi = zr*zr-zi*zi+cr, 2*zr*zi+ci
			}
			out[y*w+x] = int32(k)
		}
	}
}

func exp(x float32) float32  { return float32(math.Exp(float64(x))) }
func log(x float32) float32  { return float32(math.Log(float64(x))) }
func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }
func abs(x float32) float32  { return float32(math.Abs(float64(x))) }

// cnd is the cumulative normal distribution (Abramowitz and Stegun 26.2.17).
func cnd(d float32) float32 {
	k := 1 / (1 + 0.2316419*abs(d))
	poly := k * (0.31938153 + k*(-0.356563782+k*(1.781477937+k*(-1.821255978+k*1.330274429))))
	tail := 0.39894228 * exp(-0.5*d*d) * poly
	if d > 0 {
		return 1 - tail
	}
	return tail
}

//lanes:compile BlackScholes fast
func blackScholes(call, spot, strike, years []float32, rate, vol float32) {
	//lanes:simd
	for i := range call {
		s, k, t := spot[i], strike[i], years[i]
		spread := vol * sqrt(t)
		d1 := (log(s/k) + (rate+0.5*vol*vol)*t) / spread
		call[i] = s*cnd(d1) - k*exp(-rate*t)*cnd(d1-spread)
	}
}

//lanes:compile Gray
func gray(out, rgba []uint8) {
	//lanes:simd
	for i := range out {
		r, g, b := uint32(rgba[4*i]), uint32(rgba[4*i+1]), uint32(rgba[4*i+2])
		out[i] = uint8((77*r + 150*g + 29*b + 128) >> 8)
	}
}

//lanes:compile Blur
func blur(out, in []uint8, w, h int) {
	for y := 1; y < h-1; y++ {
		a, b, c := in[(y-1)*w:], in[y*w:], in[(y+1)*w:]
		//lanes:simd
		for x := 1; x < w-1; x++ {
			sum := uint32(a[x-1]) + uint32(a[x]) + uint32(a[x+1]) +
				uint32(b[x-1]) + uint32(b[x]) + uint32(b[x+1]) +
				uint32(c[x-1]) + uint32(c[x]) + uint32(c[x+1])
			out[y*w+x] = uint8(sum / 9)
		}
	}
}

//lanes:compile Stencil fast
func stencil(out, in []float32, w, h int, c0, c1 float32) {
	for y := 1; y < h-1; y++ {
		//lanes:simd
		for x := 1; x < w-1; x++ {
			i := y*w + x
			out[i] = c0*in[i] + c1*(in[i-1]+in[i+1]+in[i-w]+in[i+w])
		}
	}
}

//lanes:compile Count
func count(in []uint8, value uint8) int {
	n := 0
	//lanes:simd
	for _, v := range in {
		if v == value {
			n++
		}
	}
	return n
}

//lanes:compile Filter
func filter(out, in []int32, threshold int32) int {
	n := 0
	//lanes:simd
	for _, v := range in {
		if v > threshold {
			out[n] = v
			n++
		}
	}
	return n
}

//lanes:compile Gather
func gather(out, table []float32, index []int32) {
	//lanes:simd
	for i, j := range index {
		out[i] = table[j]
	}
}

//lanes:compile Softmax fast
func softmax(out, in []float32, rows, cols int) {
	for r := range rows {
		src, dst := in[r*cols:(r+1)*cols], out[r*cols:(r+1)*cols]
		top := src[0]
		//lanes:simd
		for _, v := range src {
			if v > top {
				top = v
			}
		}
		var sum float32
		//lanes:simd
		for i, v := range src {
			dst[i] = exp(v - top)
			sum += dst[i]
		}
		scale := 1 / sum
		//lanes:simd
		for i := range dst {
			dst[i] *= scale
		}
	}
}
