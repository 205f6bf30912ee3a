package promises

import "github.com/lanes/lanes/esimd"

// These are for slices of more than 2^31 elements.

//lanes:compile SumPlaces
func sumPlaces(x []uint8) (places int) {
	//lanes:simd
	for i, v := range x {
		if v != 0 {
			x[i] = v + 1
			places += i
		}
	}
	return places
}

//lanes:compile CountMarks
func countMarks(x []uint8) (sum uint8) {
	//lanes:simd
	for _, v := range x {
		sum += v
	}
	return sum
}

//lanes:compile ArgMax
func argMax(x []uint8) (at int) {
	best := uint8(0)
	//lanes:simd
	for i, v := range x {
		if v > best {
			best, at = v, i
		}
	}
	return at
}

//lanes:compile Move T=uint8,uint32 I=int,uint32
func move[T uint8 | uint32, I int | uint32](dst, src []T, index []I) {
	//lanes:simd
	for _, j := range index {
		dst[j] = src[j]
	}
}

//lanes:compile ReportPlaces
func reportPlaces(it esimd.Item, x []uint8, places []int) {
	if v := x[it.GlobalLinearID()]; v != 0 {
		places[v-1] = it.GlobalLinearID()
	}
}
