package idioms

// Code: add
//
//lanes:compile Hash T=uint8,uint32,uint64
func hash[T ~uint8 | ~uint32 | ~uint64](x []byte, h T) T {
	//lanes:simd
	for _, c := range x {
		h = h*31 + T(c)
	}
	return h
}

// Code: mul
//
//lanes:compile TwoHashes
func twoHashes(x []uint32, base uint32) (g, h uint32) {
	h = 5381
	//lanes:simd
	for _, v := range x {
		g = (g + v) * base
		h = h<<5 + h - v
	}
	return g, h
}

// Code: mul
//
//lanes:compile HashSome
func hashSome(x, y []uint32, h uint32) uint32 {
	//lanes:simd
	for i, v := range x {
		if v&3 != 0 {
			h = h*v + y[i]
		}
	}
	return h
}

// Code: store
//
//lanes:compile Congruential T=uint32,uint64
func congruential[T ~uint32 | ~uint64](out []T, state T) T {
	//lanes:simd
	for i := range out {
		state = state*69069 + 12345
		out[i] = state >> 9
	}
	return state
}

// Code: store
//
//lanes:compile Triangular
func triangular(out []int32) int32 {
	var j, k int32
	//lanes:simd
	for i := range out {
		k += j + 1
		j += 2
		out[i] = k
	}
	return k
}

// Code:
//
//lanes:compile LongestRun
func longestRun(x []int32) (longest, run int32) {
	//lanes:simd
	for _, v := range x {
		run++
		if v < 0 {
			run = 0
		}
		longest = max(longest, run)
	}
	return longest, run
}

// Code: store
//
//lanes:compile Hold T=uint8,int32,float32,float64
func hold[T number](out, x, y []T, held T) T {
	//lanes:simd
	for i := range out {
		if x[i] > 0 {
			held = y[i]
		}
		out[i] = held
	}
	return held
}

// Code: store
//
//lanes:compile Hysteresis
func hysteresis(out []bool, x []int16, on bool) bool {
	//lanes:simd
	for i, v := range x {
		if v > 1000 {
			on = true
		} else if v < -1000 {
			on = false
		}
		out[i] = on
	}
	return on
}

// Code: fdiv
//
//lanes:compile Leibniz fast
func leibniz(n int) (sum float64) {
	sign := 1.0
	//lanes:simd
	for i := range n {
		sum += sign / float64(2*i+1)
		sign = -sign
	}
	return sum
}

// Code: store
//
//lanes:compile Alternate
func alternate(x []float32, a, b, sign float32, bit int32) (float32, float32, int32) {
	//lanes:simd
	for i := range x {
		x[i] = float32(x[i]*a) + float32(sign*float32(bit))
		a, b, sign, bit = b, a, sign*-1, 1-bit
	}
	return a, sign, bit
}

// Code:
//
//lanes:compile FirstMatch
func firstMatch(x []int32, wanted int32) (at int, sum int32) {
	at = -1
	//lanes:simd
	for i, v := range x {
		if at < 0 && v == wanted {
			at = i
		}
		sum += v
	}
	return at, sum
}

// Code:
//
//lanes:compile Greatest128
func greatest128(x [][2]uint64) (hi, lo uint64) {
	//lanes:simd
	for _, v := range x {
		if v[0] > hi || v[0] == hi && v[1] > lo {
			hi, lo = v[0], v[1]
		}
	}
	return hi, lo
}

// Code:
//
//lanes:compile TwoGreatest T=uint8,int32,float32
func twoGreatest[T number](x []T) (first, second T, at, next int) {
	//lanes:simd
	for i, v := range x {
		if v > first {
			first, second, at, next = v, first, i, at
		} else if v > second {
			second, next = v, i
		}
	}
	return first, second, at, next
}

// Code: store
//
//lanes:compile Deadband
func deadband(out, x []int32, level int32) (int, int32) {
	//lanes:simd
	for i, v := range x {
		out[i] = level
		if v == 99 {
			return i, level
		}
		if v-level > 90 || level-v > 90 {
			level += (v - level) / 2
		}
	}
	return -1, level
}

// Code: store -gather
//
//lanes:compile Circular
func circular(out, x []float32) int {
	last, beforeLast := len(x)-1, len(x)-2
	//lanes:simd
	for i := range out {
		out[i] = x[i] + x[last] + x[beforeLast]
		last, beforeLast = i, last
	}
	return beforeLast
}

// Code: -gather
//
//lanes:compile FirstDescent
func firstDescent(x []int32, from int) int {
	prev := len(x) - 1
	//lanes:simd
	for i := from; i < len(x); i++ {
		if x[prev]-x[i] > 90 {
			return prev
		}
		prev = i
	}
	return -1
}

// Code: shuffle -scatter
//
//lanes:compile Interleave
func interleave(wide, left, right []float32) {
	//lanes:simd
	for i := range left {
		wide[2*i] = left[i]
		wide[2*i+1] = right[i]
	}
}
