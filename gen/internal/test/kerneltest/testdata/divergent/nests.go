package divergent

// No loop is marked, and the inner one is too short for the lanes.
//
//lanes:compile Harmonics
func harmonics(out []int32, octaves int) {
	for i, v := range out {
		var sum int32
		for k := range octaves {
			h := (v + int32(k)) * 40503
			h = (h ^ h>>15) * 69069
			sum += h ^ h>>13
		}
		out[i] = sum
	}
}

// The remainder of each row needs seven pointers.
//
//lanes:compile Columns
func columns(out, in []int32, w int) {
	for y := range 2 {
		//lanes:simd
		for x := range w {
			i := y*w + x
			out[i] = in[i] + in[i+w] - in[i+2*w] ^ in[i+3*w] + in[i+4*w] - in[i+5*w]
		}
	}
}
