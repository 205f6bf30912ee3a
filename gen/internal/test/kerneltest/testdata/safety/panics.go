package safety

// The source panics for another reason before it gets to the end of dst.
//
//lanes:compile CopyChecked
func copyChecked(dst, src []int32) {
	for i, v := range src {
		if v < 0 {
			panic("negative")
		}
		dst[i] = v
	}
}

// Every iteration before the one that fails has stored, and that one has made its first store.
//
//lanes:compile Both
func both(a, b []int32, n int) {
	//lanes:simd
	for i := range n {
		a[i] = int32(i)
		b[i] = a[i] + 1
	}
}

// A store comes before a check that depends on data.
//
//lanes:compile CopyAndLook
func copyAndLook(seen, out, table []int32, keys []int32) {
	//lanes:simd
	for i, k := range keys {
		seen[i] = k
		out[i] = table[k]
	}
}

// The lowest iteration panics, whichever of its checks comes first.
//
//lanes:compile LookTwice
func lookTwice(a, b []int32, j, k []int32) (s int32) {
	//lanes:simd
	for i := range j {
		s += a[j[i]] / b[k[i]]
	}
	return s
}

// An inner loop stores, and its checks do not depend on data.
//
//lanes:compile Columns
func columns(out []int32, w, h int) {
	//lanes:simd
	for x := range w {
		for y := range h {
			out[y*w+x] += int32(x + y)
		}
	}
}

// With a step of 2^62 the first and the last index are in range, and those between are not.
//
//lanes:compile Leap
func leap(x []int32, step, n int) {
	for k := range n {
		x[k*step]++
	}
}

// Data gives the inner loop its trips, but has no part in its index, so the panic is exact.
//
//lanes:compile Strides
func strides(out, x []int32, counts []uint8, rounds, step int) {
	//lanes:simd
	for i := range out {
		for range rounds {
			for k := range int(counts[i]) {
				out[i] += x[k*step]
			}
		}
	}
}

// Any iteration's panic may be reported here, but it must be that iteration's first.
//
//lanes:compile StridesThenLookup
func stridesThenLookup(out, x, y []int32, counts []uint8, step int) (sum int32) {
	//lanes:simd
	for i := range out {
		for k := range int(counts[i]) {
			out[i] += x[k*step] * y[k]
		}
		sum += x[out[i]]
	}
	return sum
}

// Data decides whether the inner loop gets to its check, but not whether that fails.
//
//lanes:compile Halve
func halve(x []uint8, steps []int32) {
	//lanes:simd
	for i := range x {
		for x[i] > 3 {
			x[i] /= 2
			steps[3*i+1] += 100 / int32(x[i]|1)
		}
	}
}

// A check depends on what the iteration before has stored.
//
//lanes:compile Chase
func chase(a, out, table []uint8) {
	//lanes:simd
	for i := 1; i < len(a); i++ {
		a[i] = uint8(i)
		out[i] = table[a[i-1]]
	}
}

// The first target is set before the second panics.
//
//lanes:compile Pair
func pair(x []int32, p *point, i int) {
	x[0], x[i], p.X, x[1] = 1, 2, 3, 4
}

// Go prints a negative index without the length, and an unsigned one as such.
//
//lanes:compile Messages
func messages(x []int32, a *[4]int32, s string, way uint8, i, j, k int) int {
	u, v, w := uint(i), uint64(j), uintptr(k)
	switch way % 10 {
	case 0:
		return int(x[i])
	case 1:
		return int(x[u])
	case 2:
		return len(x[i:j])
	case 3:
		return len(x[u:v])
	case 4:
		return len(s[i:j])
	case 5:
		return len(s[u:v])
	case 6:
		return cap(x[i:j:k])
	case 7:
		return cap(x[u:v:w])
	case 8:
		return cap(a[i:j:k])
	}
	return cap(a[u:v:w])
}

// The counter wraps, and the loop goes on.
//
//lanes:compile RoundAgain
func roundAgain(x []uint8, last uint8) (n int) {
	//lanes:simd
	for i := uint8(250); i <= last; i++ {
		if x[i] == 0 {
			break
		}
		n++
	}
	return n
}

// Under fast too a quotient is correctly rounded.
//
//lanes:compile Normalize fast
func normalize(x []float32, sum float32) {
	//lanes:simd
	for i := range x {
		x[i] /= sum
	}
}

// Also by a constant, and adding 0 still makes -0 into 0.
//
//lanes:compile Thirds fast
func thirds(x, y []float32) {
	//lanes:simd
	for i := range x {
		x[i] /= 3
		y[i] += 0
	}
}
