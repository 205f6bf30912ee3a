package user

import (
	. "math/bits"

	"example.com/user/app/helper"
	gpu "github.com/lanes/lanes/esimd"
)

//go:generate go tool lanes gen . ./helper

// These take the names that generated code would like.
var abi, unsafe, level, lanesPanic, lanes_Saxpy_AVX2 int

// A twin's result is needed to check this declaration.
var three = Sum([]int32{1, 2}, 0)

const step = 1

type (
	item  = gpu.Item
	fault string
	pair  struct{ lo, hi int32 }
)

// saxpy adds a*x to y.
//
//lanes:compile Saxpy
func saxpy(a float32, x, y []float32) {
	//lanes:simd
	for i := range x {
		y[i] += float32(a * x[i])
	}
}

//lanes:compile Unused
func unused(x []int16) {
	//lanes:simd
	for i := range x {
		x[i] = -x[i]
	}
}

//lanes:compile Sum T=int32,uint32,int64
func sum[T int8 | int32 | uint32 | int64](x []T, s T) T {
	//lanes:simd
	for i := range x {
		s += x[i] * step
	}
	return s
}

//lanes:compile First S=[]int8,[]helper.Celsius E=int8,helper.Celsius
func first[S ~[]E, E any](s S) E { return s[0] }

//lanes:compile Größe
func größe(len int32, _ bool, helper helper.Celsius, saxpy ...int32) (_ pair, cap helper.Celsius) {
	return pair{len, saxpy[0] + int32(OnesCount32(uint32(len)))}, helper * 2
}

//lanes:compile twice
func double(x []int32) int32 { return 2 * helper.Total(x) }

type grid[T int8 | int32] struct{ rows [][]T }

//lanes:compile Fill T=int32
func (g *grid[E]) fill(x E) {
	for _, row := range g.rows {
		//lanes:simd
		for i := range row {
			row[i] = x
		}
	}
}

var calls int

//lanes:compile Count
func count() int {
	calls++
	return calls
}

//lanes:compile Fail
func fail(how int, x []int32, s string, p *pair, n int) int32 {
	switch how {
	case 0:
		return x[n]
	case 1:
		return x[:n][0]
	case 2:
		return int32(len(s[:n]))
	case 3:
		return x[n:1][0]
	case 4:
		return [9]int32(x)[0]
	case 5:
		return x[0] / int32(n)
	case 6:
		return x[0] << n
	case 7:
		return p.lo
	}
	panic(fault("no way"))
}

var offset = gpu.NewSpecConst[int32](0)

//lanes:compile Shift T=int32
func shift[T int8 | int32](it item, r []T, ctx T, by *gpu.SpecConst[int32]) {
	r[it.GlobalID().X] += ctx + T(by.Get(it))
}

//lanes:compile Enlist
func enlist(it item, next *int32, order []int32) {
	order[gpu.AtomicAdd(next, 1)] = int32(it.GlobalID().X)
}

//lanes:compile Dot fast
func dot(x, y []float32) (sum float32) {
	//lanes:simd
	for i := range x {
		sum += x[i] * y[i]
	}
	return sum
}
