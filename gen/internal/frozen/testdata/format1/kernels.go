// Package format1 is frozen: neither edit it nor generate it again.
package format1

import (
	"github.com/lanes/lanes/esimd"
	"github.com/lanes/lanes/simd"
)

//lanes:compile Axpy
func AxpySource(a float32, x, y []float32) {
	//lanes:simd
	for i := range x {
		y[i] += float32(a * x[i])
	}
}

//lanes:compile Square
func SquareSource(x []int32) int32 {
	v := simd.Load[simd.I32x8](x)
	v.Mul(v).CopyTo(x)
	return v.Sum()
}

//lanes:compile Reverse gpu
func ReverseSource(it esimd.Item, x []int32) {
	tile := esimd.Local[[32]int32](it)
	i, l := it.GlobalID().X, it.LocalID().X
	tile[l] = x[i]
	it.Barrier()
	x[i] = tile[it.TileDim().X-1-l]
}

//lanes:compile Sum T=int32,int64
func SumSource[T int8 | int32 | int64](x []T) (sum T) {
	//lanes:simd
	for _, v := range x {
		sum += v
	}
	return sum
}
