package cores

//lanes:compile Census gpu
func census(counts, x []int32) (total int32) {
	x[0]++
	//lanes:parallel
	//lanes:simd 1
	for _, v := range x {
		counts[v]++
		total += v
	}
	return total
}

//lanes:compile Parities gpu T=int32
func parities[T int32 | int64](x []T) (counts [2]int32) {
	//lanes:parallel
	//lanes:simd 1
	for _, v := range x {
		counts[v&1]++
	}
	return counts
}
