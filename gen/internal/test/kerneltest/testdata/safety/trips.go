package safety

// The check of the index must not wait for the load, since the loop between them need not end.
//
//lanes:compile LookLate
func lookLate(out, table []uint8, keys []int32, x []uint32) {
	//lanes:simd
	for i, k := range keys {
		p, v := &table[k], x[i]
		for v&1 == 0 {
			v >>= 1
		}
		out[i] = *p + uint8(v)
	}
}

// The exit does not need the inner loop, which is long in lanes after it.
//
//lanes:compile SumsUntil
func sumsUntil(n []int64, stop []bool) (s int64) {
	//lanes:simd
	for i := range n {
		for j := range n[i] {
			s += j ^ 5
		}
		if stop[i] {
			break
		}
	}
	return s
}

// The same, with a loop that fills an array.
//
//lanes:compile CountsUntil
func countsUntil(keys []uint8, stop []bool, n int) (s int64) {
	//lanes:simd
	for i, k := range keys {
		var counts [256]int64
		if k > 0 {
			for j := range n {
				counts[uint8(j)*k]++
			}
		}
		s += counts[k]
		if stop[i] {
			break
		}
	}
	return s
}

// The same, with a loop that follows a check in a branch.
//
//lanes:compile LooksUntil
func looksUntil(keys []uint8, table []int, stop []bool, n int) (s int) {
	//lanes:simd
	for i, k := range keys {
		if k > 0 {
			v := table[k]
			for j := range n {
				s += j ^ v
			}
		}
		if stop[i] {
			break
		}
	}
	return s
}

// What one iteration writes through its pointer, the next may read through its own.
//
//lanes:compile Slide
func slide(pairs []*[2]int32) {
	//lanes:simd
	for _, p := range pairs {
		p[1] = p[0] + 1
	}
}

// An odd element of one row may be an even one of the next.
//
//lanes:compile SlideRows
func slideRows(rows []*[100]int32) {
	//lanes:simd
	for i, r := range rows {
		r[2*i+1] = r[2*i] + 1
	}
}

// The address that is tested against out follows from a store of the same iteration.
//
//lanes:compile LookBack
func lookBack(tables []*[256]uint8, a, b, out []uint8) {
	//lanes:simd
	for i, t := range tables {
		_ = t[0]
		a[i] = uint8(i)
		out[i] = t[b[i]] + 1
	}
}

// The distance allows two lanes, which is fewer than a byte widens by.
//
//lanes:compile WidenTwo
func widenTwo(out []int32, x []uint8) {
	//lanes:simd
	for i, v := range x {
		out[i] = int32(v)
		out[i+2] = 7
	}
}

// The inner mark means nothing, also in the one iteration that is cut out of the outer loop.
//
//lanes:compile HashAll
func hashAll(out, x []int32) {
	//lanes:simd
	for i := range out {
		if i == 3 {
			out[i] = x[0]
		}
		var h int32
		//lanes:simd
		for _, v := range x {
			h = h*31 + v
		}
		out[i] += h
	}
}

// The fields of each element are read, and written, through two slices.
//
//lanes:compile SwapPairs
func swapPairs(dst, src []int32) {
	even, odd := src[:len(src)-1], src[1:]
	toEven, toOdd := dst[:len(src)-1], dst[1:]
	//lanes:simd
	for i := range len(src) / 2 {
		toEven[2*i], toOdd[2*i] = odd[2*i], even[2*i]
	}
}
