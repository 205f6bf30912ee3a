package safety

// The two stores become one, which may reach all of x.
//
//lanes:compile Merged
func merged(x, y []int32, k []int, n int) {
	a := x[:n]
	//lanes:simd
	for i, j := range k {
		if v := y[i]; j < n {
			a[j] = v + 1
		} else {
			x[j] = v + 2
		}
	}
}

type point struct{ X, Y float32 }

// The origin may lie in flat.
//
//lanes:compile Shift
func shift(flat []float32, origin *point) {
	//lanes:simd
	for i := range flat {
		flat[i] -= origin.X
	}
}

type signal struct {
	n       int32
	gain    float32
	samples []int64
}

// The bound and the gain may lie in out.
//
//lanes:compile Fade
func fade(out []uint32, s *signal) {
	//lanes:simd
	for i := int32(0); i < s.n; i++ {
		out[i] = uint32(s.gain)
	}
}

// So may the length of the samples.
//
//lanes:compile Drain
func drain(out []int, s *signal) (sum int64) {
	for i := 0; i < len(s.samples); i++ {
		sum += s.samples[i]
		out[0]--
	}
	return sum
}

// A range sees a copy of an array.
//
//lanes:compile Smear
func smear(out []uint32, in *[16]float32) (sum float32) {
	for i, v := range *in {
		sum += v
		out[(i+1)%16] = 0
	}
	return sum
}
