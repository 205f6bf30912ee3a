package pitfalls

import "github.com/lanes/lanes/esimd"

// In these a branch is sure to panic. What it would load or divide must not be done ahead of it.

//lanes:compile DoomedLoad
func doomedLoad(x []int32, limit int32) (sum int32) {
	last := -1
	//lanes:simd
	for _, v := range x {
		if v > limit {
			sum += x[last]
		}
		sum += v
	}
	return sum
}

//lanes:compile DoomedDivision
func doomedDivision(x []int32, limit int32) (sum int32) {
	var count int32
	//lanes:simd
	for _, v := range x {
		if v > limit {
			sum += limit / count
		}
		sum += v
	}
	return sum
}

//lanes:compile DoomedItem
func doomedItem(it esimd.Item, x []int32, table *[4]int32, limit int32) {
	i, beyond := it.GlobalID().X, len(table)
	if x[i] > limit {
		x[i] = table[beyond]
	}
	x[i]++
}
