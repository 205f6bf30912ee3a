// Package refused holds kernels that must be refused, and some that must be either refused or right.
package refused

// Right, or refused: dependences.go:\d+(?s:.*)dependences.go:\d+
//
//lanes:compile NearBehind
func nearBehind(a []int32) {
	//lanes:simd
	for i := 3; i < len(a); i++ {
		a[i] = a[i-3] + 1
	}
}

// Right, or refused: dependences.go:\d+(?s:.*)dependences.go:\d+
//
//lanes:compile Histogram
func histogram(counts []int32, keys []uint8) {
	//lanes:simd
	for _, k := range keys {
		counts[k&7]++
	}
}

// Right, or refused: dependences.go:\d+(?s:.*)dependences.go:\d+
//
//lanes:compile TwoStores
func twoStores(a []int32) {
	//lanes:simd
	for i := 0; i < len(a)-1; i++ {
		a[i] = int32(i)
		a[i+1] = -1
	}
}

// Right, or refused: dependences.go:\d+(?s:.*)dependences.go:\d+
//
//lanes:compile ScaleByFirst
func scaleByFirst(a []float32) {
	//lanes:simd
	for i := range a {
		a[i] /= a[0]
	}
}

// Right, or refused: dependences.go:\d+(?s:.*)dependences.go:\d+
//
//lanes:compile SumInMemory
func sumInMemory(total *int32, a []int32) {
	//lanes:simd
	for _, v := range a {
		*total += v
	}
}

// The two indices settle ties in opposite ways.
//
// Right, or refused: depends on itself
//
//lanes:compile FirstAndLastGreatest
func firstAndLastGreatest(x []int32, greatest int32) (first, last int) {
	//lanes:simd
	for i, v := range x {
		if v > greatest {
			first = i
		}
		if v >= greatest {
			last = i
		}
		greatest = max(greatest, v)
	}
	return first, last
}
