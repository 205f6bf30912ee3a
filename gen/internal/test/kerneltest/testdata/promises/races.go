package promises

// In these loops a store comes before the load that decides where they store, so vector code makes that load twice.

//lanes:compile KeepPositive
func keepPositive(out, done, x []int32) (n int) {
	//lanes:simd
	for i := range done {
		done[i] = 1
		if v := x[i]; v > 0 {
			out[n] = v
			n++
		}
	}
	return n
}

//lanes:compile KeepPairs
func keepPairs(out [][2]int32, done, x []int32) (n int) {
	//lanes:simd
	for i := range done {
		done[i] = 1
		if v := x[i]; v > 0 {
			out[n] = [2]int32{v, -v}
			n++
		}
	}
	return n
}

//lanes:compile KeepTwice
func keepTwice(out, done, x []int32) (n int) {
	//lanes:simd
	for i := range done {
		done[i] = 1
		if v := x[i]; v > 0 {
			out[n], out[n+1] = v, -v
			n += 2
		}
	}
	return n
}

// Here the load lies in a branch, which each pass through the body takes anew.
//
//lanes:compile KeepUndone
func keepUndone(out, done, x []int32) (n int) {
	//lanes:simd
	for i, d := range done {
		if d < 2 && x[i+int(d)] > 0 {
			out[n] = x[i] + 1
			n++
		}
	}
	return n
}

// Its exit stands for the check of the index.
//
//lanes:compile MarkWhileInside
func markWhileInside(out, done, x []int32) (n int) {
	//lanes:simd
	for i := range done {
		done[i] = 1
		k := 2 * int(x[i])
		if uint(k) >= uint(len(out)) {
			break
		}
		out[k] = 1
		n++
	}
	return n
}
