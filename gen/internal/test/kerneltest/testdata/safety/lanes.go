package safety

import "github.com/lanes/lanes/simd/vmath"

// Lanes after the one that returns would run their inner loops for ever.
//
//lanes:compile FirstLong
func firstLong(x []uint32) int {
	//lanes:simd
	for i, v := range x {
		n := 0
		for ; v&1 == 0; v >>= 1 {
			n++
		}
		if n > 3 {
			return i
		}
	}
	return -1
}

// So would lanes after one that panics.
//
//lanes:compile Shifts
func shifts(out []uint8, x []uint32) {
	//lanes:simd
	for i, v := range x {
		n := 0
		for ; v&1 == 0; v >>= 1 {
			n++
		}
		out[n] = uint8(i)
	}
}

// The comparison is wider than the load, and the inactive lanes of the tail would match.
//
//lanes:compile Find
func find(s []byte, r rune) int {
	//lanes:simd
	for i := range s {
		if rune(s[i]) == r {
			return i
		}
	}
	return -1
}

// The inactive lanes of the tail would add 1 each.
//
//lanes:compile SumExp fast
func sumExp(x []uint8) (s float32) {
	//lanes:simd
	for _, v := range x {
		s += vmath.Exp(float32(v))
	}
	return s
}

// Each loop alone is too short to need a poll.
//
//lanes:compile Nest
func nest(x []uint8, n int) (s uint32) {
	for range n {
		for range x[0] & 127 {
			for range x[1] & 127 {
				for range x[2] & 127 {
					for range x[3] & 127 {
						s = s*31 + 7
					}
				}
			}
		}
	}
	return s
}

// Each lane has its own arrays.
//
//lanes:compile Roomy
func roomy(x []uint8, k int) {
	//lanes:simd
	for i, v := range x {
		var a, b, c, d [1 << 20]uint8
		a[k], b[v], c[k], d[v] = v, 1, 2, 3
		x[i] = a[v] + b[k] + c[v] + d[k]
	}
}

// Under the greatest limit the test holds for 2^64 iterations, which is one more than can be counted.
//
//lanes:compile AtMost
func atMost(x, y []int32, limit uint64) {
	//lanes:simd
	for i := range x {
		if uint64(i) <= limit {
			x[i]++
		} else {
			y[i]++
		}
	}
}

// One vector iteration keeps 2 KiB, which is more than a filter's buffer holds.
//
//lanes:compile KeepMost
func keepMost(out, x []int64) (n int) {
	//lanes:simd 256
	for _, v := range x {
		if v != 3 {
			out[n] = v
			n++
		}
	}
	return n
}
