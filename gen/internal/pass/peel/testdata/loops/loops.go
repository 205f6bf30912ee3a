// Package loops holds loops over one slice, each with its own reason for a lead-in or for none.
package loops

func FirstTrip(x []int32) (m int32) {
	//lanes:simd
	for i, v := range x {
		if i == 0 || v > m {
			m = v
		}
	}
	return m
}

func Flag(x []int32) (m int32) {
	found := false
	//lanes:simd
	for _, v := range x {
		if v > 6 && (!found || v < m) {
			m, found = v, true
		}
	}
	return m
}

func Count(x []int32) (m int32) {
	n := 0
	//lanes:simd
	for _, v := range x {
		if v > 6 {
			if n == 0 || v < m {
				m = v
			}
			n++
		}
	}
	return m
}

func Key(x []int32) (best int) {
	//lanes:simd
	for i, v := range x[1:] {
		if v > x[best] {
			best = i + 1
		}
	}
	return best
}

func SentinelAndKey(x []int32) int {
	best := -1
	//lanes:simd
	for i := range x {
		if best < 0 || x[i] > x[best] {
			best = i
		}
	}
	return best
}

func Chained(x []int32) (lo, hi int32) {
	lo, hi = 100, -100
	//lanes:simd
	for _, v := range x {
		if v < lo {
			lo = v
		} else if v > hi {
			hi = v
		}
	}
	return lo, hi
}

// Its flag may stay unset for most of the loop, which is vectorised as it stands.
func AfterMarker(x []int32) (m int32) {
	seen := false
	//lanes:simd
	for _, v := range x {
		if seen {
			m = max(m, v)
		}
		seen = seen || v == 9
	}
	return m
}
