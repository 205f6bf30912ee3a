package carried

//lanes:compile ReadAhead
func readAhead(a []int32) {
	//lanes:simd
	for i := 0; i < len(a)-3; i++ {
		a[i] = a[i+3] + a[i+1]
	}
}

//lanes:compile ShiftUp
func shiftUp(a []uint16) {
	//lanes:simd
	for i := len(a) - 1; i > 0; i-- {
		a[i] = a[i-1]
	}
}

//lanes:compile FarBehind
func farBehind(a []uint8) {
	//lanes:simd
	for i := 100; i < len(a); i++ {
		a[i] += a[i-100]
	}
}

//lanes:compile CopyMatch
func copyMatch(window []byte, distance int) {
	//lanes:simd
	for i := distance; i < len(window); i++ {
		window[i] = window[i-distance]
	}
}

//lanes:compile StoreThenLoad
func storeThenLoad(a, b, c []int32) {
	//lanes:simd
	for i := range a {
		a[i] = b[i] + 1
		c[i] = a[i] * b[i]
	}
}

//lanes:compile EvenFromOdd
func evenFromOdd(a []float32) {
	//lanes:simd
	for i := range len(a) / 2 {
		a[2*i] = a[2*i+1] + 1
	}
}

//lanes:compile LastWriterWins
func lastWriterWins(dst []int64, at []int32, src []int64) {
	//lanes:simd
	for i, j := range at {
		dst[j] = src[i]
	}
}
