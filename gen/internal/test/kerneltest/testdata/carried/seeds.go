package carried

// These extremes take their first value from the loop itself.

//lanes:compile SeededByTrip T=int8,float32
func seededByTrip[T number](x []T, from int) (m T, at int) {
	//lanes:simd
	for i := from; i < len(x); i++ {
		if i == from || x[i] > m {
			m, at = x[i], i
		}
	}
	return m, at
}

//lanes:compile SeededByIndex T=int16,float64
func seededByIndex[T number](x []T, ok []bool, at int) (int, T) {
	var m T
	//lanes:simd
	for i, v := range x {
		if ok[i] && (at == -1 || v <= m) {
			at, m = i, v
		}
	}
	return at, m
}

// A label below 0 opens the gate again, so only the labels of this call decide whether the lead-in can end.
//
//lanes:compile SeededByLabel
func seededByLabel(x []int32, first int) (int, int32) {
	label, m := -1, int32(0)
	//lanes:simd
	for i, v := range x {
		if label < 0 || v > m {
			label, m = first-i, v
		}
	}
	return label, m
}

// A narrow index turns negative, and opens the gate again.
//
//lanes:compile SeededByNarrowIndex
func seededByNarrowIndex(x []float32) (at int8, m float32) {
	at = -1
	//lanes:simd
	for i, v := range x {
		if at < 0 || v > m {
			at, m = int8(i), v
		}
	}
	return at, m
}

//lanes:compile SeededByFlag
func seededByFlag(x []float32, stop float32, found bool) (least float32, _ bool, end int) {
	//lanes:simd
	for end = 0; end < len(x); end++ {
		v := x[end]
		if v == stop {
			break
		}
		if v > 0 && (!found || v < least) {
			least, found = v, true
		}
	}
	return least, found, end
}

//lanes:compile SeededFirst
func seededFirst(x []int16) (lo, hi int16) {
	first := true
	//lanes:simd
	for _, v := range x {
		if first {
			lo, hi, first = v, v, false
		} else if v < lo {
			lo = v
		} else if v > hi {
			hi = v
		}
	}
	return lo, hi
}

// A narrow count comes back to 0, and the bounds start again.
//
//lanes:compile SeededByCount T=int8,uint32,int64
func seededByCount[T integer](x []int32, ok []bool, n T) (lo, hi int32, _ T) {
	//lanes:simd
	for i, v := range x {
		if !ok[i] {
			continue
		}
		if n == 0 {
			lo, hi = v, v
		} else {
			lo, hi = min(lo, v), max(hi, v)
		}
		n++
	}
	return lo, hi, n
}

//lanes:compile LeastPositive
func leastPositive(x []int16, least int16) int16 {
	//lanes:simd
	for _, v := range x {
		if v > 0 && (least == 0 || v < least) {
			least = v
		}
	}
	return least
}

//lanes:compile ChainedBounds T=int8,uint32,float32
func chainedBounds[T number](x []T, lo, hi T) (T, T) {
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

// While lo equals hi, an element can meet both conditions.
//
//lanes:compile ChainedTies T=uint8,float64
func chainedTies[T number](x []T, start T) (loAt, hiAt int) {
	lo, hi := start, start
	//lanes:simd
	for i, v := range x {
		switch {
		case v >= hi:
			hi, hiAt = v, i
		case v <= lo:
			lo, loAt = v, i
		}
	}
	return loAt, hiAt
}
