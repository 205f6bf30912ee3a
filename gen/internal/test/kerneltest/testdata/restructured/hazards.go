package restructured

import (
	"math"

	"github.com/lanes/lanes/simd/vmath"
)

// A mark that is good for any stride stays good, though with a stride of 1 or -1 each iteration needs the one before.

//lanes:compile TimesNeighbour
func timesNeighbour(x []float32, first, step, n int) {
	//lanes:simd
	for i := range n {
		x[first+i*step] *= x[first+i*step+1]
	}
}

//lanes:compile HalveOnward
func halveOnward(x []float32, step, n int) {
	//lanes:simd
	for i := range n {
		x[i*step+step] = x[i*step] / 2
	}
}

// The vectoriser can test y for overlap, and leave x in memory. It would refuse x in registers.
//
//lanes:compile TwoLags
func twoLags(x, y []float32, n int) {
	//lanes:simd
	for i := range n {
		x[i+3] = x[i] / 2
		y[2*i] = y[i] + 1
	}
}

// The functions of vmath keep their accuracy in a recurrence, whose own sums fast may reorder.
//
//lanes:compile FeedBack fast
func feedBack(x []float32, y float32) {
	for i, v := range x {
		y = vmath.Atan(y) + vmath.Erf(y) + v
		x[i] = y
	}
}

//lanes:compile Walk fast
func walk(x []float64, y float64) {
	for i, v := range x {
		y = math.Pow(y+1.5, 0.25) + math.Erf(y)/4 + v
		x[i] = y
	}
}

// Its iterations are independent, but none may run twice.
//
//lanes:compile MixColumns
func mixColumns(m [][]int32, n int) {
	for j := range n {
		level := int32(1)
		for i := 1; i < len(m); i++ {
			level = level*3 + m[i][j]
			m[i-1][j] = level
		}
	}
}

//lanes:compile MixFlatColumns
func mixFlatColumns(m []int32, n, pitch int) {
	for j := range n {
		level := int32(1)
		for i := range n {
			level = level*3 + m[(n-1-i)*pitch+j]
			m[i*pitch+j] = level
		}
	}
}

//lanes:compile MirrorPairs
func mirrorPairs(m *[side][side][2]int32, n int) {
	for j := range n {
		var level int32
		for i := range n {
			m[i][j][0] += level
			level ^= m[i][j][1] + m[n-1-i][j][0]
			m[i][j][1] = level
		}
	}
}

// Rows that are taken together must keep their order.
//
//lanes:compile SumRowAbove
func sumRowAbove(m *square, x []int32, n int) {
	for i := 1; i < n; i++ {
		var sum int32
		for j := range n {
			sum += m[i-1][j+1] * x[j]
			m[i][j] = sum
		}
	}
}
