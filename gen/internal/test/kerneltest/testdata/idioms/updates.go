package idioms

// Code: -gather -scatter
//
//lanes:compile CountBytes
func countBytes(counts *[256]uint32, x []byte) {
	//lanes:simd
	for _, c := range x {
		counts[c]++
	}
}

// Code: -gather -scatter
//
//lanes:compile GroupSums
func groupSums(sums []int64, keys []uint16, values []int32) {
	//lanes:simd
	for i, k := range keys {
		sums[k] += int64(values[i])
	}
}

// Its sums must round as the source's do.
//
// Code: -gather -scatter
//
//lanes:compile Splat
func splat(grid, x, weights []float32) {
	//lanes:simd
	for i, v := range x {
		at := min(max(float32(v*20)+30, 0), 60)
		if at == at {
			cell := int32(at)
			part := at - float32(cell)
			grid[cell] += float32(weights[i] * (1 - part))
			grid[cell+1] += float32(weights[i] * part)
		}
	}
}

// Code: -gather -scatter
//
//lanes:compile Luminance
func luminance(counts *[256]int32, pixels []uint32) {
	//lanes:simd
	for _, p := range pixels {
		counts[uint8((p&255*77+p>>8&255*150+p>>16&255*29)>>8)]++
	}
}

type cell struct {
	count int32
	best  float32
}

// Code: -gather -scatter
//
//lanes:compile GroupBest
func groupBest(cells []cell, ranks []int32, keys []int32, x []float32) {
	//lanes:simd
	for i, k := range keys {
		c := &cells[k]
		ranks[i] = c.count
		c.count++
		if x[i] > c.best {
			c.best = x[i]
		}
	}
}

// Code: -gather -scatter
//
//lanes:compile Balances
func balances(totals, keys, amounts []int32) (sum int32) {
	//lanes:simd
	for i, k := range keys {
		if v := amounts[i]; v&1 == 0 {
			totals[k] += v
		} else {
			totals[k] -= v / 2
			sum += v
		}
	}
	return sum
}

// Its inner loop takes three registers of each value on AVX2.
//
// Code: -gather -scatter
//
//lanes:compile WeighLengths
func weighLengths(counts *[8]int64, x, weights []int64) {
	//lanes:simd
	for i, v := range x {
		total, weight := int64(0), weights[i]
		for v > 1 {
			v >>= 1
			total += weight
		}
		counts[total&7]++
	}
}
