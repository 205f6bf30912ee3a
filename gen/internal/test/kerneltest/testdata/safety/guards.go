// Package safety holds kernels whose vector code is easily led to do what the source does not.
package safety

// The exit implies the check, and also tests a sum that the lanes learn last.
//
//lanes:compile SumUntil
func sumUntil(keys []uint32, table []int32, limit int32) (s int32) {
	//lanes:simd
	for _, k := range keys {
		if uint(k) >= uint(len(table)) || s > limit {
			break
		}
		s += table[k]
	}
	return s
}

// The same, with a store to the frame.
//
//lanes:compile Mark
func mark(keys []uint32, limit int32) (s int32) {
	//lanes:simd
	for i, k := range keys {
		var seen [8]int32
		if uint(k) >= 8 || s > limit {
			break
		}
		seen[k] = 0x41414141
		s += seen[i&7] & 1
	}
	return s
}

// An invariant load lies in an inner loop that may make no trips.
//
//lanes:compile Poly
func poly(x, c []float32) {
	//lanes:simd
	for i := range x {
		var s float32
		for j := range c {
			s = float32(s*x[i]) + c[j]/c[0]
		}
		x[i] = s
	}
}

// Equal lengths imply the check only in the lanes where they are equal.
//
//lanes:compile SameLength
func sameLength(rows [][]int32, y, out []int32) {
	//lanes:simd
	for i := range rows {
		if len(rows[i]) == len(y) {
			out[i] = y[i]
		}
	}
}

// The headers are valid only once the conversion has been checked.
//
//lanes:compile Planes
func planes(out []int32, p [][]int32) {
	for i := range out {
		rgb := [3][]int32(p)
		out[i] = rgb[0][i] + rgb[2][i]
	}
}

// The first element is there only if the inner loop makes a trip, and its counter can only be 0.
//
//lanes:compile AddFirst
func addFirst(x, c []int32) {
	//lanes:simd
	for i := range x {
		for j := range min(len(c), 1) {
			x[i] += c[j]
		}
	}
}

// A branch on the lanes' data implies the divisor's check, and that of an invariant load.
//
//lanes:compile DivideIf
func divideIf(x, t []int32, d int32, at int) {
	//lanes:simd
	for i, v := range x {
		positive, divides, inside := v > 0, d != 0, uint(at) < uint(len(t))
		if positive && divides && inside {
			x[i] = 1000/d + t[at]
		}
	}
}
