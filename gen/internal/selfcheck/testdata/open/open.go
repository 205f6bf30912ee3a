// Package open holds functions that correct code may compute otherwise than their source, or that are hard to run.
package open

import (
	"math"

	"github.com/lanes/lanes/esimd"
	"github.com/lanes/lanes/privmem"
)

// A reordered sum steers a branch, an index and a loop.
//
//lanes:compile Steer fast
func steer(x []float32, table []int32) (n int32) {
	var s float32
	//lanes:simd
	for _, v := range x {
		s += v * v
	}
	if s == float32(int(s)) {
		n = table[int(s)&3]
	}
	for range math.Float32bits(s) & 3 {
		n++
	}
	return n
}

// In another order, a product overflows before it meets a zero.
//
//lanes:compile Product fast
func product(x []float32) float32 {
	p := float32(1)
	//lanes:simd
	for _, v := range x {
		p *= v
	}
	return 1 / p
}

//lanes:compile Extremes fast
func extremes(x []float64) (inverse, hi float64) {
	lo := math.Inf(1)
	//lanes:simd
	for _, v := range x {
		if v < lo {
			lo = v
		}
		hi = max(hi, v)
	}
	return 1 / lo, math.Copysign(1, hi)
}

//lanes:compile Roots fast
func roots(out []uint32, x, y []float32) {
	//lanes:simd
	for i := range x {
		x[i] /= float32(math.Sqrt(float64(y[i])))
		out[i] = uint32(float32(float64(x[i])*float64(y[i])) - y[i])
	}
}

//lanes:compile Payloads
func payloads(bits []uint32, x, y []float32) {
	//lanes:simd
	for i := range x {
		y[i] = max(y[i]+x[i], 2)
		bits[i] += math.Float32bits(float32(float64(x[i])) * 1)
	}
}

//lanes:compile Racy
func racy(it esimd.Item, x []int32, to []uint8) {
	i := it.GlobalID().X
	x[to[i]] = x[i] + 1
}

//lanes:compile Tickets
func tickets(it esimd.Item, out []int32, count *int32, sum *float32, x []float32) {
	i := it.GlobalID().X
	out[i] = esimd.AtomicAdd(count, 1)
	esimd.AtomicMax(count, 20)
	esimd.AtomicAdd(sum, x[i])
	esimd.AtomicAdd(sum, 0.1)
}

//lanes:compile Unordered
func unordered(x []int32, cell *int32) {
	//lanes:simd
	for _, v := range x {
		esimd.AtomicAdd(cell, v)
		esimd.AtomicXor(cell, 5)
	}
}

//lanes:compile Arena
func arena(it esimd.Item, out []int32, n int) {
	own := privmem.Alloc[int32](it.Private(), n&63+1, 512)
	own[0] = 1
	out[it.GlobalID().X] = own[n&63]
}

type padded [70]struct {
	A int8
	B int64
}

// The padding is never set.
//
//lanes:compile Padding
func padding(out *padded, i int) {
	var p padded
	p[i&63].A = 1
	*out = p
}

//lanes:compile Endless
func endless(x []uint32) int {
	//lanes:simd
	for i, v := range x {
		n := 0
		for ; v&1 == 0; v >>= 1 {
			n++
		}
		if n > 3 {
			return i
		}
	}
	return -1
}

var huge [1 << 30]struct{ A, B int32 }

//lanes:compile Large
func large(x []uint32) {
	var counts [1 << 18]int32
	for _, v := range x {
		counts[v&(1<<18-1)] += huge[v>>2].B
	}
	huge[0].A = counts[1]
}

type list struct {
	Next  *list
	Name  string
	Rows  [][]struct{}
	Other map[int]int
	Value complex64
}

//lanes:compile Walk
func walk(l *list) (total [2]int) {
	for ; l != nil; l = l.Next {
		total[0] += len(l.Name) + len(l.Rows[0])
		total[1] += int(l.Name[0])
	}
	return total
}
