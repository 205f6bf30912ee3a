// Package promises holds kernels for what compiled code promises besides its results.
package promises

import (
	"github.com/lanes/lanes/esimd"
	"github.com/lanes/lanes/simd"
)

//lanes:compile Add
func add(dst, a, b []int32) {
	//lanes:simd
	for i := range dst {
		dst[i] = a[i] + b[i]
	}
}

//lanes:compile Widen
func widen(dst []uint16, src []uint8) {
	//lanes:simd
	for i, v := range src {
		dst[i] = uint16(v) + 1
	}
}

// A store through dst may change the scale, and the overlap may show only in a later row.
//
//lanes:compile ScaleRows
func scaleRows(rows [][]float32, src []float32, scale *float32) {
	for _, dst := range rows {
		//lanes:simd
		for i := range dst {
			dst[i] += float32(src[i] * *scale)
		}
	}
}

//lanes:compile Lookup
func lookup(dst []uint8, index []int, table []uint8) {
	//lanes:simd
	for i, j := range index {
		dst[i] = table[j]
	}
}

//lanes:compile Strided
func strided(dst, src []int32, first, stride int) {
	//lanes:simd
	for i := range dst {
		dst[i] = src[first+i*stride]
	}
}

//lanes:compile Reslice
func reslice(x []int16, lo, hi int) (sum int16) {
	//lanes:simd
	for _, v := range x[lo:hi] {
		sum += v
	}
	return sum
}

//lanes:compile DivideAndShift
func divideAndShift(x, divisors []int32, counts []int8) {
	//lanes:simd
	for i := range x {
		x[i] = x[i] / divisors[i] << counts[i]
	}
}

//lanes:compile Deref
func deref(x []int64, p *int64) {
	//lanes:simd
	for i := range x {
		x[i] = *p
	}
}

//lanes:compile FillWhere T=uint8,int16,float32,int64
func fillWhere[T uint8 | int16 | float32 | int64](dst []T, where []bool) {
	//lanes:simd
	for i, wanted := range where {
		if wanted {
			dst[i] = 1
		}
	}
}

//lanes:compile FillEven
func fillEven(dst []int32) {
	//lanes:simd
	for i := 0; i < len(dst); i += 2 {
		dst[i] = 1
	}
}

//lanes:compile StoreAt
func storeAt(it esimd.Item, dst []int32, index []int32) {
	dst[index[it.GlobalID().X]] = 1
}

type stats struct {
	sum   int64
	lanes simd.I32x8
}

var bias int32

//lanes:compile Measure
func measure(x []int32, name string, weights [4]int32, calls *int) (s stats) {
	*calls += len(name)
	sum := int64(0)
	//lanes:simd
	for i, v := range x {
		sum += int64(v*weights[i%4] + bias)
	}
	return stats{sum, simd.Load[simd.I32x8](x)}
}

// Churn keeps integers, vectors, a local array and a pointer that it chose across every yield.
//
//lanes:compile Churn
func churn(rows [][]uint32, rounds int) uint32 {
	var table [8]uint32
	state := simd.Iota[simd.U32x16](1, 3)
	for r, row := range rows {
		for round := range rounds {
			table[round%8] += uint32(r + round)
			state = state.Mul(state).Add(simd.Load[simd.U32x16](row))
			state.CopyTo(row)
		}
	}
	return state.Sum() + table[rounds%8]
}

//lanes:compile Spin
func spin(it esimd.Item, x []uint32, rounds int) {
	v := x[it.GlobalID().X]
	for range rounds {
		v = v*v + 1
	}
	x[it.GlobalID().X] = v
}

// WaitFor ends only if another goroutine gets to run.
//
//lanes:compile WaitFor
func waitFor(flag *int32) {
	for esimd.AtomicAdd(flag, 0) == 0 {
	}
}

// DivideUntil is WaitFor with a rare path in each iteration, if d is -1. Its loop is small enough to be unrolled.
//
//lanes:compile DivideUntil
func divideUntil(flag *int32, x, d int) int {
	for {
		x /= d
		if esimd.AtomicAdd(flag, 0) != 0 {
			return x
		}
		x++
	}
}

// Bump has no loop and cannot panic, so its assembly calls nothing.
//
//lanes:compile Bump
func bump(x int32) int32 { return x + 1 }
