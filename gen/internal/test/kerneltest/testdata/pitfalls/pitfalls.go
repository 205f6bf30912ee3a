// Package pitfalls holds a kernel for each kind of fault that other vector code has shipped.
package pitfalls

import (
	"github.com/lanes/lanes/esimd"
	"github.com/lanes/lanes/simd"
	"github.com/lanes/lanes/simd/vmath"
)

//lanes:compile Sequence
func sequence(dst []int32, base int32) {
	//lanes:simd
	for i := range dst {
		dst[i] = base + int32(i)
	}
}

//lanes:compile AnyTrue
func anyTrue(x []bool) bool {
	found := false
	//lanes:simd
	for _, v := range x {
		found = found || v
	}
	return found
}

//lanes:compile Sum
func sum(x []uint8, weight *uint8) (total int) {
	w := *weight
	//lanes:simd
	for _, v := range x {
		total += int(v * w)
	}
	return total
}

//lanes:compile Axpy
func axpy(a float32, x, y []float32) {
	//lanes:simd
	for i := range x {
		y[i] += float32(a * x[i])
	}
}

//lanes:compile Negate
func negate(dst, src []float32) {
	//lanes:simd
	for i, v := range src {
		dst[i] = -v
	}
}

//lanes:compile KeepLeast
func keepLeast(x []float64) float64 {
	m := x[0]
	//lanes:simd
	for _, v := range x[1:] {
		if v < m {
			m = v
		}
	}
	return m
}

//lanes:compile FusedSquare
func fusedSquare(x []float32, c float32) {
	//lanes:simd
	for i, a := range x {
		x[i] = vmath.FMA(a, a, c)
	}
}

//lanes:compile FusedVector
func fusedVector(a, c float32) float32 {
	v := simd.Splat[simd.F32x8](a)
	return v.MulAdd(v, simd.Splat[simd.F32x8](c)).Lane(5)
}

//lanes:compile Halve
func halve(quotients, remainders, x []int32) {
	//lanes:simd
	for i, v := range x {
		quotients[i], remainders[i] = v/2, v%2
	}
}

//lanes:compile LeaveFirst
func leaveFirst(x, table []int32, divisor int32) {
	//lanes:simd
	for i, v := range x {
		if v >= 0 {
			continue
		}
		x[i] = table[0] / divisor
	}
}

//lanes:compile CountVisits
func countVisits(it esimd.Item, cells []int32) {
	cells[it.GlobalID().Y*it.GlobalRange().X+it.GlobalID().X]++
}

//lanes:compile LowHalf
func lowHalf(dst []uint64, x int64) uint64 {
	//lanes:simd
	for i := range dst {
		dst[i] = uint64(uint32(x - int64(i)))
	}
	return uint64(uint32(x))
}

//lanes:compile ReadNext
func readNext(it esimd.Item, out []int32) {
	slots := esimd.Local[[4]int32](it)
	l := it.LocalID().X
	slots[l] = int32(l)
	it.Barrier()
	out[it.GlobalID().X] = slots[(l+1)%4]
}

// More slices than there are registers to hold them.
//
//lanes:compile Crowded
func crowded(rounds int, a, b, c, d, e, f, g, h, j, k, l, m, n, o []int32) {
	for range rounds {
		//lanes:simd
		for i := range a {
			a[i] += b[i]*c[i] + d[i]*e[i] + f[i]*g[i] + 3
			h[i] ^= j[i]*k[i] + l[i]*m[i] + n[i]*o[i] + 5
		}
	}
}

// A load whose address is computed outside the loop must still come before a store that may hit it.
//
//lanes:compile ReadThenWrite
func readThenWrite(out []int8, k int8) {
	cells := [4]int8{k, k, k, k}
	for i := range out {
		before := cells[k&3]
		cells[1] -= 3
		out[i] += before
	}
}
