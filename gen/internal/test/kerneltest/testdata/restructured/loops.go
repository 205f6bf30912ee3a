// Package restructured has a loop or a nest for each transformation of pass/restructure, none of them marked unless it says so.
package restructured

import "math"

type tally struct {
	total, count int64
	peak         int32
}

//lanes:compile AddToTally
func addToTally(t *tally, x []int32) {
	for _, v := range x {
		t.total += int64(v)
		if v > 0 {
			t.count++
		}
		t.peak = max(t.peak, v)
	}
}

//lanes:compile Residues
func residues(a []int32, i int, n, u int32) {
	//lanes:simd
	for j := int32(0); j < n; j++ {
		a[i] += j % u
	}
}

// The element must be up to date when an index is out of range.
//
//lanes:compile SparseDot
func sparseDot(sum *float64, values, x []float64, columns []int32) {
	for k, v := range values {
		*sum += float64(v * x[columns[k]])
	}
}

//lanes:compile SumUntilZero
func sumUntilZero(sum *uint32, x []uint32) {
	for _, v := range x {
		if v == 0 {
			break
		}
		*sum += v
	}
}

//lanes:compile Integrate
func integrate(x, deltas []int32) {
	//lanes:simd
	for i := 1; i < len(x); i++ {
		x[i] = x[i-1] + deltas[i]
	}
}

//lanes:compile Resonate
func resonate(y, x []float32, p, q float32) {
	for i := 2; i < len(y); i++ {
		y[i] = x[i] + float32(p*y[i-1]) - float32(q*y[i-2])
	}
}

//lanes:compile FillDown
func fillDown(x, heights []int16) {
	for i := len(x) - 2; i >= 0; i-- {
		if heights[i] > 0 {
			x[i] = heights[i]
		} else {
			heights[i] = x[i+1]
		}
	}
}

//lanes:compile ReplaceAndCompare
func replaceAndCompare(old, fresh, change []int32) {
	for i := range len(old) - 1 {
		old[i] = fresh[i]
		change[i] = old[i+1] - fresh[i]
	}
}

//lanes:compile SumOfDistances
func sumOfDistances(x, y []float32) (sum float32) {
	for i, v := range x {
		sum += v / float32(math.Sqrt(float64(float32(v*v)+float32(y[i]*y[i]))))
	}
	return sum
}

//lanes:compile Smooth
func smooth(out, x []float32, level float32) float32 {
	for i, v := range x {
		level = float32(level*0.5) + 1/(1+float32(v*v))
		out[i] = 1 / (3 + level) / (2 + v)
	}
	return level
}

//lanes:compile ScaleEvery
func scaleEvery(x []float32, first, step, n int) {
	for i := range n {
		x[first+i*step] *= 3
	}
}

//lanes:compile SubtractPivot
func subtractPivot(x []int32, k int) {
	for i := range x {
		x[i] -= x[k]
	}
}

//lanes:compile Fold
func fold(x []int32) {
	for i := range x {
		x[i] += x[len(x)-1-i]
	}
}
