package main

import "github.com/lanes/lanes/simd"

// Each product sets out to w times x. The matrix has len(out) rows of len(x) elements.

//lanes:compile MatVecF32 fast gpu
func matVecF32(out, w, x []float32) {
	//lanes:parallel
	for r := range out {
		var sum float32
		for i, v := range w[r*len(x):][:len(x)] {
			sum += v * x[i]
		}
		out[r] = sum
	}
}

//lanes:compile MatVecBF16 fast gpu
func matVecBF16(out []float32, w []simd.BFloat16, x []float32) {
	//lanes:parallel
	for r := range out {
		var sum float32
		for i, v := range w[r*len(x):][:len(x)] {
			sum += v.Float32() * x[i]
		}
		out[r] = sum
	}
}

//lanes:compile MatVecQ8 fast gpu
func matVecQ8(out []float32, w, x []block8) {
	//lanes:parallel
	for r := range out {
		row := w[r*len(x):][:len(x)]
		var sum float32
		for b := range row {
			var dot int32
			for i := range blockSize {
				dot += int32(row[b].values[i]) * int32(x[b].values[i])
			}
			sum += float32(dot) * (row[b].scale * x[b].scale)
		}
		out[r] = sum
	}
}

//lanes:compile MatVecQ4 fast gpu
func matVecQ4(out []float32, w []block4, x []block8) {
	//lanes:parallel
	for r := range out {
		row := w[r*len(x):][:len(x)]
		var sum float32
		for b := range row {
			var dot int32
			for i := range blockSize / 2 {
				pair := row[b].nibbles[i]
				dot += (int32(pair&15) - 8) * int32(x[b].values[i])
				dot += (int32(pair>>4) - 8) * int32(x[b].values[blockSize/2+i])
			}
			sum += float32(dot) * (row[b].scale * x[b].scale)
		}
		out[r] = sum
	}
}
