package carried

// Of zeros with either sign the first stays, a NaN among the elements is passed over, and one at the start stays.
//
//lanes:compile RunningPeak T=int16,float32,float64
func runningPeak[T number](peaks, x []T, peak T) T {
	//lanes:simd
	for i, v := range x {
		if v > peak {
			peak = v
		}
		peaks[i] = peak
	}
	return peak
}

//lanes:compile RunningValidLow T=uint8,float32
func runningValidLow[T number](lows, x []T, skip []bool, low T) T {
	//lanes:simd
	for i, v := range x {
		lows[i] = low
		if !skip[i] {
			low = min(low, v)
		}
	}
	return low
}

//lanes:compile UnquotedCommas
func unquotedCommas(text []byte, quoted bool) (int, bool) {
	n := 0
	//lanes:simd
	for _, c := range text {
		if c == '"' {
			quoted = !quoted
		} else if c == ',' && !quoted {
			n++
		}
	}
	return n, quoted
}

//lanes:compile AlternatingSum
func alternatingSum(x []int32, sign int32) (sum int32) {
	//lanes:simd
	for _, v := range x {
		sum += sign * v
		sign = -sign
	}
	return sum
}
