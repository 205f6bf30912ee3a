package idioms

// Code: store
//
//lanes:compile Expand T=uint8,int16,float32,float64
func expand[T number](out, flags, packed []T) int {
	n := 0
	//lanes:simd
	for i, flag := range flags {
		var v T
		if flag > 0 {
			v = packed[n]
			n++
		}
		out[i] = v
	}
	return n
}

// Code: permute|expand
//
//lanes:compile Refill
func refill(x, packed []float32, j int) int {
	//lanes:simd
	for i := range x {
		if x[i] > 0 {
			j++
			x[i] = packed[j]
		}
	}
	return j
}

// Code: permute
//
//lanes:compile Skip
func skip(out, wide []int32, flags []bool) int {
	j := 0
	//lanes:simd
	for i, flag := range flags {
		if flag {
			j++
		}
		out[i] = wide[j]
		j++
	}
	return j
}

// Code: storecompress -scatter
//
//lanes:compile OneOrTwo
func oneOrTwo(wide, x, y []float32) int {
	j := -1
	//lanes:simd
	for i, v := range x {
		j++
		wide[j] = v
		if y[i] > 0 {
			j++
			wide[j] = y[i]
		}
	}
	return j
}

// Code: storecompress -scatter
//
//lanes:compile Escape
func escape(wide, text []byte) (n int) {
	//lanes:simd
	for _, c := range text {
		if c == '"' || c == '\\' {
			wide[n] = '\\'
			n++
		}
		wide[n] = c
		n++
	}
	return n
}

// Code: storecompress -scatter
//
//lanes:compile FromLatin1
func fromLatin1(wide, text []byte) (n int) {
	//lanes:simd
	for _, c := range text {
		if c < 0x80 {
			wide[n] = c
			n++
		} else {
			wide[n] = 0xc0 | c>>6
			wide[n+1] = 0x80 | c&63
			n += 2
		}
	}
	return n
}

// Its stores leave gaps, so they are no appends.
//
//lanes:compile Gaps
func gaps(wide, x []int32) (n int) {
	for _, v := range x {
		wide[n] = v
		if v > 0 {
			wide[n+1] = 1
			n++
		}
		n += 2
	}
	return n
}
