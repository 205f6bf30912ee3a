package refused

import "fmt"

// Refused: parallel.go:11:\d+: the iterations of this parallel loop depend on each other through x(?s:.*)parallel.go:12:\d+: another iteration reads it here
//
//lanes:compile ParallelShift
func parallelShift(x, y []int) {
	//lanes:parallel
	for i := 1; i < len(x); i++ {
		x[i] = i
		y[i] = x[i-1]
	}
}

// Refused: depend on each other through m
//
//lanes:compile ParallelRows
func parallelRows(m [][]int) {
	//lanes:parallel
	for i := 1; i < len(m); i++ {
		for j := range m[i] {
			m[i][j] += m[i-1][j]
		}
	}
}

// Refused: stores to the same part of scratch: declare it in the loop
//
//lanes:compile ParallelScratch
func parallelScratch(x, scratch []int) {
	//lanes:parallel
	for i := range x {
		for j := range scratch {
			scratch[j] = x[i] * j
		}
		x[i] = scratch[x[i]]
	}
}

// Refused: needs sum from the one before
//
//lanes:compile ParallelScan
func parallelScan(x []int) (sum int) {
	//lanes:parallel
	for i := range x {
		sum += x[i]
		x[i] = sum
	}
	return sum
}

// Refused: would add or multiply sum in another order.*add fast
//
//lanes:compile ParallelFloats
func parallelFloats(x []float32) (sum float32) {
	//lanes:parallel
	for _, v := range x {
		sum += v
	}
	return sum
}

// Refused: cannot be left early
//
//lanes:compile ParallelBreak
func parallelBreak(x []int) {
	//lanes:parallel
	for i := range x {
		if x[i] == 0 {
			break
		}
		x[i]++
	}
}

// Refused: Go cannot run a part of this parallel loop
//
//lanes:compile ParallelPrint
func parallelPrint(x []int) {
	//lanes:parallel
	for i := range x {
		fmt.Println(x[i])
	}
}

// Refused: a parallel loop must be counted
//
//lanes:compile ParallelHalves
func parallelHalves(x []int) {
	//lanes:parallel
	for i := len(x) - 1; i > 0; i /= 2 {
		x[i]++
	}
}

// Refused: may store to the same element of x, and that cannot be tested
//
//lanes:compile ParallelChase
func parallelChase(x, next []int) {
	//lanes:parallel
	for i := range next {
		at := i
		for next[at] > at {
			at = next[at]
		}
		x[at] = i
	}
}

// Refused: stores to the same part of \*total
//
//lanes:compile ParallelStale
func parallelStale(total *int, x []int) {
	//lanes:parallel
	for range 2 {
		before := *total
		//lanes:parallel
		for _, v := range x {
			*total = before + v
		}
	}
}

// To list these stores would be to read a part of the items that the loop may fail to cut.
//
// Refused: may store to the same element of out, and that cannot be tested
//
//lanes:compile ParallelOwners
func parallelOwners(out []int, l *struct{ items []int }, from, each int) {
	//lanes:parallel
	for r := range 40 {
		for rest := l.items[from+r*each : from+(r+1)*each]; len(rest) > 0; rest = rest[1:] {
			out[rest[0]] = r
		}
	}
}

// Refused: cannot store to an element in the statement of a call that may run a parallel loop
//
//lanes:compile ParallelTotals gpu
func parallelTotals(x []int) (sum int) {
	if len(x) > 100 {
		x[0] = parallelTotals(x[:100])
	}
	//lanes:parallel
	for _, v := range x {
		sum += v
	}
	return sum
}
