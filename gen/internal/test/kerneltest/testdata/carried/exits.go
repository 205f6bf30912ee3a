package carried

//lanes:compile Index T=uint8,int16,float32,int64
func index[T number](x []T, key T) int {
	//lanes:simd
	for i, v := range x {
		if v == key {
			return i
		}
	}
	return -1
}

//lanes:compile LastIndex
func lastIndex(x []uint16, key uint16) int {
	//lanes:simd
	for i := len(x) - 1; i >= 0; i-- {
		if x[i] == key {
			return i
		}
	}
	return -1
}

// The source reads b only as far as the first difference, so a short b need not panic.
//
//lanes:compile Mismatch
func mismatch(a, b []byte) int {
	i := 0
	//lanes:simd
	for ; i < len(a); i++ {
		if a[i] != b[i] {
			break
		}
	}
	return i
}

//lanes:compile CopyUntil
func copyUntil(before, after, src []int32) (sum int32, largest int32) {
	//lanes:simd
	for i, v := range src {
		before[i] = v
		sum += v
		if v == 0 {
			break
		}
		after[i] = 100 / v
		largest = max(largest, v)
	}
	return
}

//lanes:compile TwoExits
func twoExits(x []int64, lo, hi int64) (int, int64) {
	//lanes:simd
	for i, v := range x {
		if v < lo {
			return i, lo - v
		}
		x[i] = v + 1
		if v > hi {
			break
		}
	}
	return -1, 0
}

//lanes:compile ChaseUntil
func chaseUntil(links []int32, table []float32) float32 {
	//lanes:simd
	for _, link := range links {
		if v := table[link]; v < 0 {
			return v
		}
	}
	return 0
}

//lanes:compile FindCell
func findCell(grid [][]uint8, key uint8) (row, col int) {
	row, col = -1, -1
search:
	for r := range grid {
		//lanes:simd
		for c, v := range grid[r] {
			if v == key {
				row, col = r, c
				break search
			}
		}
	}
	return
}

//lanes:compile FirstComposite
func firstComposite(x []uint16) (int, uint16) {
	//lanes:simd
	for i, v := range x {
		for d := uint16(2); d < 12 && d < v; d++ {
			if v%d == 0 {
				return i, d
			}
		}
	}
	return -1, 0
}

//lanes:compile FilterUntil
func filterUntil(out, in []int32, stop int32) (n int) {
	//lanes:simd
	for _, v := range in {
		if v == stop {
			break
		}
		if v > 0 {
			out[n] = v
			n++
		}
	}
	return
}

//lanes:compile Validate
func validate(dst, src []int8) {
	//lanes:simd
	for i, v := range src {
		if v == -128 {
			panic("cannot be negated")
		}
		dst[i] = -v
	}
}

// The second pass over an element reads, through another slice, what the first has stored.
//
//lanes:compile BumpUntil
func bumpUntil(counts, watched []uint8) int {
	//lanes:simd
	for i := range counts {
		for range watched[i]&3 + 1 {
			if watched[i]%16 == 5 {
				return i
			}
			counts[i]++
		}
	}
	return -1
}

//lanes:compile AddUntil
func addUntil(sums, x []int32, kept []int32) int {
	//lanes:simd
	for i, v := range x {
		if v&1 == 0 {
			sums[i] += v
		}
		kept[i] = v
		if sums[i]%64 == 9 {
			return i
		}
	}
	return -1
}

//lanes:compile LeavesAtOnce
func leavesAtOnce(x []int32) (first int32) {
	//lanes:simd
	for i := 1; i < len(x); i += 3 {
		if i <= 9 {
			first = x[i]
			break
		}
		x[i]++
	}
	return first
}
