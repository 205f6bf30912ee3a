package carried

//lanes:compile RunningSum T=uint8,int16,uint32,int64
func runningSum[T integer](dst, src []T, sum T) T {
	//lanes:simd
	for i, v := range src {
		sum += v
		dst[i] = sum
	}
	return sum
}

//lanes:compile Offsets
func offsets(dst []int32, lengths []uint8) (total int32) {
	//lanes:simd
	for i, n := range lengths {
		dst[i] = total
		total += int32(n)
	}
	return
}

//lanes:compile Ranks
func ranks(dst []int, present []bool) {
	rank := 0
	//lanes:simd
	for i := range dst {
		if present[i] {
			rank++
		}
		dst[i] = rank
	}
}

//lanes:compile RunningFloatSum fast
func runningFloatSum(x []float64) {
	sum := 0.0
	//lanes:simd
	for i, v := range x {
		sum += v
		x[i] = sum
	}
}

//lanes:compile Filter T=uint8,int16,float32,int64
func filter[T number](out, in []T, limit T) int {
	n := 0
	//lanes:simd
	for _, v := range in {
		if v > limit {
			out[n] = v
			n++
		}
	}
	return n
}

//lanes:compile FilterPairs
func filterPairs(rows []int32, values, in []float64, n int) int {
	//lanes:simd
	for i, v := range in {
		if v == 0 {
			continue
		}
		rows[n], values[n] = int32(i), v
		n++
	}
	return n
}

//lanes:compile Split
func split(even, odd, in []uint32) (e, o int) {
	//lanes:simd
	for _, v := range in {
		if v%2 == 0 {
			even[e] = v
			e++
		} else {
			odd[o] = v
			o++
		}
	}
	return
}
