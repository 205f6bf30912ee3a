// Package chosen holds loops without marks. The pipeline's testdata/plans.txt pins what becomes of each.
package chosen

import "github.com/lanes/lanes/simd"

//lanes:compile Add
func add(out, x, y []float32) {
	for i := range out {
		out[i] = x[i] + y[i]
	}
}

//lanes:compile ExactSum
func exactSum(x []float32) (sum float32) {
	for _, v := range x {
		sum += v
	}
	return sum
}

//lanes:compile ArgMax
func argMax(x []int32) (at int) {
	var best int32
	for i, v := range x {
		if v > best {
			best, at = v, i
		}
	}
	return at
}

//lanes:compile Scatter
func scatter(out, x []float32, index []int32) {
	for i, k := range index {
		out[k] = x[i]
	}
}

// Each vector load would straddle two stores that are still on their way.
//
//lanes:compile Echo
func echo(x []int32) {
	for i := 9; i < len(x); i++ {
		x[i] += x[i-9]
	}
}

//lanes:compile CommonPrefix
func commonPrefix(a, b []byte) int {
	for i := range min(len(a), len(b)) {
		if a[i] != b[i] {
			return i
		}
	}
	return min(len(a), len(b))
}

//lanes:compile Order
func order(a, b []int16) int {
	for i, v := range a {
		if v > b[i] {
			return int(v) - int(b[i]) + i
		}
	}
	return 0
}

//lanes:compile CopyUntilZero
func copyUntilZero(dst, src []byte) int {
	for i, v := range src {
		if v == 0 {
			return i
		}
		dst[i] = v
	}
	return -1
}

//lanes:compile Words
func words(text []byte) (n int) {
	for i := 0; i < len(text); i++ {
		for i < len(text) && text[i] != 0 {
			i++
		}
		n++
	}
	return n
}

//lanes:compile Remainder
func remainder(out, x []int32) {
	i := 0
	for ; i+16 <= len(out); i += 16 {
		simd.BlockStore(out, i, simd.BlockLoad[simd.I32x16](x, i))
	}
	for ; i < len(out); i++ {
		out[i] = x[i] + 1
	}
}

//lanes:compile Blocks
func blocks(x []int32) {
	for i := 0; i < len(x); i += 24 {
		for j := i; j < min(i+12, len(x)); j++ {
			x[j] = 3*x[j] + int32(i)
		}
	}
}

//lanes:compile Eights
func eights(x []int32, scale *[8]int32) {
	for i := range len(x) / 8 {
		for j := range 8 {
			x[8*i+j] *= scale[j]
		}
	}
}

//lanes:compile Escape
func escape(out []int32, x []float32) {
	for i, c := range x {
		var z float32
		k := int32(0)
		for ; k < 40 && z < 2; k++ {
			z = float32(z*z) + c
		}
		out[i] = k
	}
}

//lanes:compile Convolve
func convolve(out, x, taps []int32) {
	for i := range out {
		var sum int32
		for j, tap := range taps {
			sum += tap * x[i+j]
		}
		out[i] = sum
	}
}

//lanes:compile RowSums
func rowSums(out, x []int32, width int) {
	for i := range out {
		var sum int32
		for j := range width {
			sum += x[i*width+j]
		}
		out[i] = sum
	}
}

// The outer loop could be given an overlap test, but it would always fail.
//
//lanes:compile Predict
func predict(x, coefficients []int32) {
	for i := len(coefficients); i < len(x); i++ {
		var sum int32
		for j, c := range coefficients {
			sum += c * x[i-1-j]
		}
		x[i] += sum >> 4
	}
}

//lanes:compile Substring
func substring(text, word []byte) int {
	for i := range len(text) - len(word) + 1 {
		j := 0
		for j < len(word) && text[i+j] == word[j] {
			j++
		}
		if j == len(word) {
			return i
		}
	}
	return -1
}

// In lanes, another of its panics could come first.
//
//lanes:compile StoreThenLookUp
func storeThenLookUp(out, table []int32, rounds int) {
	for i := range out {
		for range rounds {
			out[i]++
			out[i] = table[out[i]]
		}
	}
}

//lanes:compile Ramp fast
func ramp(out []float32, level, step float32) float32 {
	for i := range out {
		out[i] = level
		level = level + 2*step - 1
	}
	return level
}

//lanes:compile Balance fast
func balance(out []float64, in, spent []int32) (sum float64) {
	for i := range out {
		sum = sum + 3*float64(in[i]) - float64(spent[i])
		out[i] = sum
	}
	return sum
}

//lanes:compile TwoMarks
func twoMarks(out, x []int32, width int) {
	//lanes:simd
	for i := range out {
		var sum int32
		//lanes:simd
		for j := range width {
			sum += x[i*width+j]
		}
		out[i] = sum
	}
}

//lanes:compile Members
func members(out, x, set []int32) {
	for i, v := range x {
		out[i] = 0
		for _, member := range set {
			if member == v {
				out[i] = 1
				break
			}
		}
	}
}

//lanes:compile Ranks
func ranks(sorted, keys []int32) (sum int) {
	for _, key := range keys {
		lo, hi := 0, len(sorted)
		for lo < hi {
			if middle := int(uint(lo+hi) >> 1); sorted[middle] < key {
				lo = middle + 1
			} else {
				hi = middle
			}
		}
		sum += lo
	}
	return sum
}

//lanes:compile Shuffle
func shuffle(x []int32, state uint64) {
	for i := len(x) - 1; i > 0; i-- {
		state = state*6364136223846793005 + 1
		j := int(state >> 32 * uint64(i+1) >> 32)
		x[i], x[j] = x[j], x[i]
	}
}

//lanes:compile Walk
func walk(text []byte, next *[256]byte) (at int, state byte) {
	for i, c := range text {
		state = next[state^c]
		if state < 4 {
			return i, state
		}
	}
	return -1, state
}

//lanes:compile Insert
func insert(x []int32, from int) {
	for i := from; i < len(x); i++ {
		v, j := x[i], i-1
		for ; j >= 0 && x[j] > v; j-- {
			x[j+1] = x[j]
		}
		x[j+1] = v
	}
}
