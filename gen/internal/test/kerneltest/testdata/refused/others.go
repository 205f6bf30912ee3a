package refused

import "github.com/lanes/lanes/esimd"

// Refused: fast
//
//lanes:compile FloatSum
func floatSum(x []float32) (sum float32) {
	//lanes:simd
	for _, v := range x {
		sum += v
	}
	return sum
}

// Right, or refused: others.go:\d+:\d+: .*marked loop
//
//lanes:compile RollingHash
func rollingHash(x []uint32) (h uint32) {
	//lanes:simd
	for _, v := range x {
		h = h*31 ^ v
	}
	return h
}

// Refused: pointer|string
//
//lanes:compile CopyStrings
func copyStrings(dst, src []string) {
	//lanes:simd
	for i := range dst {
		dst[i] = src[i]
	}
}

// Refused: pointer
//
//lanes:compile PointAt
func pointAt(dst []*int32, src []int32) {
	//lanes:simd
	for i := range dst {
		dst[i] = &src[i]
	}
}

// Right, or refused: (?i)barrier
//
//lanes:compile UnevenBarriers
func unevenBarriers(it esimd.Item, out []int32) {
	for range it.LocalID().X + 1 {
		it.Barrier()
	}
	out[it.GlobalID().X] = 1
}

// Refused: must be counted
//
//lanes:compile Doubling
func doubling(x []int) {
	//lanes:simd
	for i := 1; i < len(x); i *= 2 {
		x[i]++
	}
}
