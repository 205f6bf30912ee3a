package carried

import "math"

// These extremes carry only an index, and fetch its value again.

//lanes:compile IndexOfGreatest T=uint8,int64,float32
func indexOfGreatest[T number](x []T, best int) int {
	//lanes:simd
	for i := range x {
		if x[i] > x[best] {
			best = i
		}
	}
	return best
}

//lanes:compile IndexOfCheapest
func indexOfCheapest(costs []int32, open []bool) int {
	best := -1
	//lanes:simd
	for i := range costs {
		if open[i] && (best < 0 || costs[i] < costs[best]) {
			best = i
		}
	}
	return best
}

//lanes:compile IndexOfListed
func indexOfListed(x []int16, valid, listed []bool) (best int) {
	//lanes:simd
	for i := range x {
		if valid[i] && x[best] <= x[i] && listed[i] {
			best = i
		}
	}
	return best
}

//lanes:compile IndexesOfBounds
func indexesOfBounds(x []float32) (lo, hi int) {
	//lanes:simd
	for i, v := range x[1:] {
		if v < x[lo] {
			lo = i + 1
		} else if v > x[hi] {
			hi = i + 1
		}
	}
	return lo, hi
}

// The index can outgrow the slice that it is looked up in, and then the source panics.
//
//lanes:compile IndexInPrefix
func indexInPrefix(x []int8, n int) (best int) {
	prefix := x[:n]
	//lanes:simd
	for i := range x {
		if x[i] >= prefix[best] {
			best = i
		}
	}
	return best
}

//lanes:compile IndexFromEnd
func indexFromEnd(x []uint16, stop uint16) (best, end int) {
	best = len(x) - 1
	//lanes:simd
	for end = len(x) - 2; end >= 0; end-- {
		if x[end] == stop {
			break
		}
		if x[end] < x[best] {
			best = end
		}
	}
	return best, end
}

//lanes:compile PivotRow
func pivotRow(rows [][]float64, column int) int {
	pivot := column
	//lanes:simd
	for i := column + 1; i < len(rows); i++ {
		if math.Abs(rows[i][column]) > math.Abs(rows[pivot][column]) {
			pivot = i
		}
	}
	return pivot
}

type Entry struct {
	Score  float32
	Weight int32
}

//lanes:compile SortByWeight
func sortByWeight(entries []Entry) {
	for j := range entries {
		least := j
		//lanes:simd
		for i := j + 1; i < len(entries); i++ {
			if entries[i].Weight < entries[least].Weight {
				least = i
			}
		}
		entries[j], entries[least] = entries[least], entries[j]
	}
}

//lanes:compile IndexByRank
func indexByRank(ranks []int32, ids []uint8) (best int) {
	//lanes:simd
	for i, id := range ids {
		if ranks[id] > ranks[ids[best]] {
			best = i
		}
	}
	return best
}
