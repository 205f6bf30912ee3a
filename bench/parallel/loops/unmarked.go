package loops

// The same loops for one core.

//lanes:compile SerialSiLU fast
func serialSiLU(out, in []float32) {
	for i, v := range in {
		out[i] = v / (1 + exp(-v))
	}
}

//lanes:compile SerialSum fast
func serialSum(x []float32) (total float32) {
	for _, v := range x {
		total += v
	}
	return total
}

//lanes:compile SerialMandelbrot fast
func serialMandelbrot(out []int32, width int) {
	for y := range len(out) / width {
		mandelbrotRow(out[y*width:(y+1)*width], y)
	}
}
