package sharing

//lanes:compile TwoViews
func twoViews(out, table []int32, at []uint8) {
	low, high := table[:len(table)-1], table[1:]
	//lanes:simd
	for i, j := range at {
		out[i] = high[j] - low[j]
	}
}

//lanes:compile WindowPairs
func windowPairs(out, table []int32, at []uint8) {
	//lanes:simd
	for i, j := range at {
		w := table[j:]
		out[i] = w[1] - table[j]
	}
}

//lanes:compile WidePairs
func widePairs(out, table []float32, at []uint8) {
	//lanes:simd 64
	for i, j := range at {
		out[i] = table[int(j)+1] - table[j]
	}
}

//lanes:compile PairsUntil
func pairsUntil(out, table []int16, at []uint8) int {
	//lanes:simd
	for i, j := range at {
		a := table[j]
		if j == 255 {
			return i
		}
		out[i] = table[int(j)+1] - a
	}
	return -1
}

//lanes:compile HighWords
func highWords(out []int16, table []int64, at []uint8) {
	//lanes:simd
	for i, j := range at {
		if j&3 != 0 {
			out[i] = int16(table[j]>>32) + int16(table[j]) + int16(table[j]>>50)
		}
	}
}

//lanes:compile InvariantQuotient
func invariantQuotient(out []int32, n, d int32) {
	for i, v := range out {
		if v == 3 || d == 0 {
			break
		}
		q := n
		if n > 5 {
			q = n / d / (d | 1) % d
		}
		out[i] = v + q
	}
}
