// Package loops holds the benchmarks' parallel loops: natural Go with nothing added but directives.
//
// It is no part of the API, and may change in any release.
package loops

import "math"

//go:generate go tool lanes gen

func exp(x float32) float32 { return float32(math.Exp(float64(x))) }

//lanes:compile MatVec fast gpu
func matVec(out, w, x []float32) {
	//lanes:parallel
	for r := range out {
		var sum float32
		for i, v := range x {
			sum += w[r*len(x)+i] * v
		}
		out[r] = sum
	}
}

//lanes:compile Softmax fast gpu
func softmax(out, in []float32, cols int) {
	//lanes:parallel
	for r := range len(in) / cols {
		src, dst := in[r*cols:(r+1)*cols], out[r*cols:(r+1)*cols]
		top := float32(math.Inf(-1))
		for _, v := range src {
			top = max(top, v)
		}
		var sum float32
		for i, v := range src {
			dst[i] = exp(v - top)
			sum += dst[i]
		}
		scale := 1 / sum
		for i := range dst {
			dst[i] *= scale
		}
	}
}

//lanes:compile SiLU fast gpu
func silu(out, in []float32) {
	//lanes:parallel
	for i, v := range in {
		out[i] = v / (1 + exp(-v))
	}
}

//lanes:compile Sum fast gpu
func sum(x []float32) (total float32) {
	//lanes:parallel
	for _, v := range x {
		total += v
	}
	return total
}

//lanes:compile Mandelbrot fast
func mandelbrot(out []int32, width int) {
	//lanes:parallel
	for y := range len(out) / width {
		mandelbrotRow(out[y*width:(y+1)*width], y)
	}
}

func mandelbrotRow(row []int32, y int) {
	step := 3 / float32(len(row))
	for x := range row {
		cr, ci := float32(x)*step-2, float32(y)*step-1
		var zr, zi float32
		var k int32
		for ; k < 256 && zr*zr+zi*zi <= 4; k++ {
			zr, zi = zr*zr-zi*zi+cr, 2*zr*zi+ci
		}
		row[x] = k
	}
}

//lanes:compile Nearest fast
func nearest(points, query []float32) (at int) {
	best := float32(math.Inf(1))
	//lanes:parallel
	for p := range len(points) / len(query) {
		var distance float32
		for i, q := range query {
			d := points[p*len(query)+i] - q
			distance += d * d
		}
		if distance < best {
			best, at = distance, p
		}
	}
	return at
}

//lanes:compile Histogram
func histogram(counts *[256]int32, data []byte) {
	clear(counts[:])
	//lanes:parallel
	for _, v := range data {
		counts[v]++
	}
}

//lanes:compile Stencil fast
func stencil(out, in []float32, n int) {
	//lanes:parallel
	for y := 1; y < n-1; y++ {
		for x := 1; x < n-1; x++ {
			i := y*n + x
			out[i] = 0.6*in[i] + 0.1*(in[i-1]+in[i+1]+in[i-n]+in[i+n])
		}
	}
}
