// Package groups holds work-item kernels.
package groups

import (
	"github.com/lanes/lanes/esimd"
	"github.com/lanes/lanes/privmem"
	"github.com/lanes/lanes/simd"
)

type identity struct {
	global, local, group, globalRange, localRange, groupRange, origin, dim esimd.Dim3

	globalLinear, localLinear, groupLinear, id, size, subID, subSize int
}

//lanes:compile Identify
func identify(it esimd.Item, out []identity) {
	out[it.GlobalLinearID()] = identity{
		it.GlobalID(), it.LocalID(), it.GroupID(), it.GlobalRange(), it.LocalRange(), it.GroupRange(), it.TileOrigin(), it.TileDim(),
		it.GlobalLinearID(), it.LocalLinearID(), it.GroupLinearID(),
		it.Group().ID(), it.Group().Size(), it.SubGroup().ID(), it.SubGroup().Size(),
	}
}

//lanes:compile AddCoordinates
func addCoordinates(it esimd.Item, cells []int32) {
	id, size := it.GlobalID(), it.GlobalRange()
	cells[(id.Z*size.Y+id.Y)*size.X+id.X] += int32(id.X + 100*id.Y + 10000*id.Z)
}

//lanes:compile Collatz
func collatz(it esimd.Item, steps []uint8, start []uint32) {
	i := it.GlobalID().X
	if start[i] == 0 {
		return
	}
	n := uint8(0)
	for v := start[i]; v != 1 && n < 50; n++ {
		if v%2 == 0 {
			v /= 2
		} else {
			v = 3*v + 1
		}
	}
	steps[i] = n
}

var (
	repeats = esimd.NewSpecConst(1)
	negate  = esimd.NewSpecConst(false)
	offset  = esimd.NewSpecConst[float32](0.5)
)

//lanes:compile Specialized
func specialized(it esimd.Item, x []float32) {
	v := x[it.GlobalID().X]
	for range repeats.Get(it) {
		v += offset.Get(it)
	}
	if negate.Get(it) {
		v = -v
	}
	x[it.GlobalID().X] = v
}

//lanes:compile MedianOfFive
func medianOfFive(it esimd.Item, out, in []int32) {
	i := it.GlobalID().X
	var window [5]int32
	for k := range window {
		j := k
		for ; j > 0 && window[j-1] > in[i+k]; j-- {
			window[j] = window[j-1]
		}
		window[j] = in[i+k]
	}
	out[i] = window[2]
}

//lanes:compile PrivateDigits
func privateDigits(it esimd.Item, x []uint32, base uint32) {
	counts := privmem.Alloc[uint8](it.Private(), int(base), 0)
	wide := privmem.Alloc[uint64](it.Private(), 2, 64)
	i := it.GlobalID().X
	for v := x[i]; v > 0; v /= base {
		counts[v%base]++
		wide[v&1] += uint64(v)
	}
	x[i] = uint32(counts[i%len(counts)]) + uint32(wide[1]-wide[0])
}

//lanes:compile PrivateAcrossBarrier
func privateAcrossBarrier(it esimd.Item, x []int32) {
	tile := esimd.Local[[64]int32](it)
	l, i := it.LocalID().X, it.GlobalID().X
	mine := privmem.Alloc[int32](it.Private(), 1+l%3, 0)
	var array [4]int32
	mine[l%3], array[x[i]&3], tile[l] = x[i], int32(l), x[i]
	it.Barrier()
	x[i] = mine[l%3] + mine[0] + array[tile[0]&3]
}

//lanes:compile BumpOdd
func bumpOdd(it esimd.Item, data []int32) {
	row := data[it.GlobalID().X*32:]
	odd := simd.Select[simd.I32x16](simd.Load[simd.I32x32](row), 1, 2)
	simd.Scatter(row, simd.Iota[simd.I32x16](1, 2), odd.Add(simd.Splat[simd.I32x16](1)))
}

//lanes:compile VectorsAcrossBarrier
func vectorsAcrossBarrier(it esimd.Item, data []float32) {
	tile := esimd.Local[[8 * 16]float32](it)
	l, row := it.LocalID().X, data[8*it.GlobalID().X:]
	mine := simd.Load[simd.F32x8](row)
	positive := mine.Greater(simd.F32x8{})
	mine.CopyTo(tile[8*l:])
	it.Barrier()
	mine.IfElse(positive, simd.Load[simd.F32x8](tile[8*(it.TileDim().X-1-l):])).CopyTo(row)
}

//lanes:compile RowSums
func rowSums(it esimd.Item, sums []int32, cells []int16) {
	sum := int32(0)
	//lanes:simd
	for _, v := range cells[it.GlobalID().X*21:][:21] {
		sum += int32(v)
	}
	sums[it.GlobalID().X] = sum
}
