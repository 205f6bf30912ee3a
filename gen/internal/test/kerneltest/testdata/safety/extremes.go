package safety

// With a limit of MaxInt, the bytes that the loop may travel wrap.
//
//lanes:compile Unlimited
func unlimited(dst, src []int32, step, limit int) {
	//lanes:simd
	for i := range limit {
		v := src[i*step]
		if v < 0 {
			break
		}
		dst[i*step] = v + 1
	}
}

// So do those of an inner loop.
//
//lanes:compile SumAhead
func sumAhead(dst, src []int32, limit int) {
	//lanes:simd
	for i := range dst {
		var s int32
		for j := range limit {
			if src[i+j] < 0 {
				break
			}
			s += src[i+j]
		}
		dst[i] = s & 0xffff
	}
}

// The inner loop's end wraps in some lanes, and those make no trips.
//
//lanes:compile RunLengths
func runLengths(out, x []int32, limit int) {
	//lanes:simd
	for i := range out {
		var n int32
		for j := i; j < i+limit; j++ {
			n++
			if x[j] == 0 {
				break
			}
		}
		out[i] = n
	}
}

// The same, with bounds that the guard cannot compute.
//
//lanes:compile RunsInRows
func runsInRows(out []int32, rows, limit int) {
	//lanes:simd
	for i := range out {
		var n int32
		for r := range rows {
			for j := i + r; j < i+r+limit; j++ {
				if n++; n%4 == 0 {
					break
				}
			}
		}
		out[i] = n
	}
}

// The first and the last lane pass the test, and the sum wraps between them.
//
//lanes:compile TooFar
func tooFar(x []int32, stop []bool, k, most int) {
	//lanes:simd
	for i := range x {
		if i != most {
			if i+k > most {
				panic("too far")
			}
		}
		if stop[i] {
			break
		}
		x[i]++
	}
}

// A masked trip reaches past MaxInt.
//
//lanes:compile SumBetween
func sumBetween(lo, hi int) (s int) {
	//lanes:simd
	for i := lo; i < hi; i++ {
		s += i ^ 3
	}
	return s
}

// So does that of a search.
//
//lanes:compile FindBetween
func findBetween(lo, hi, low int) int {
	//lanes:simd
	for i := lo; i < hi; i++ {
		if i&0xff == low {
			return i
		}
	}
	return -1
}

// The first lane leaves the inner loop first, and its counter goes on past what an int8 holds.
//
//lanes:compile SumsBack
func sumsBack(out *[100]int32, table *[256]int32) {
	//lanes:simd
	for i := range out {
		var s int32
		for j := 120 - i; j < 127; j++ {
			s += table[int(int8(j)+1)+100]
		}
		out[i] = s
	}
}

// Where the product wraps, it need not be a multiple of 3.
//
//lanes:compile Triples
func triples(x []int32, keys []int) {
	//lanes:simd
	for _, k := range keys {
		x[3*k+1] = x[3*k] + 1
	}
}
