package format1

import (
	"github.com/lanes/lanes/esimd"
	"github.com/lanes/lanes/privmem"
	"github.com/lanes/lanes/simd"
)

// The kernels that hold a Vec run one item at a time, which keeps their assembly short.

// PlaceSource reads every size and id of the frame.
//
//lanes:compile Place gpu
func PlaceSource(it esimd.Item, out []int) {
	sum := it.LocalSize()
	for _, d := range [...]esimd.Dim3{it.GlobalID(), it.TileDim(), it.GroupID(), it.GroupRange(), it.LocalRange(), it.GlobalRange()} {
		sum = ((sum*31+d.X)*31+d.Y)*31 + d.Z
	}
	simd.Splat[simd.X1[int]](sum).CopyTo(out[it.GlobalLinearID():])
}

// SwapSource uses the dynamic segment, an arena for each item, and scratch memory.
//
//lanes:compile Swap gpu
func SwapSource(it esimd.Item, x []int32) {
	shared := esimd.LocalSlice[int32](it, 2)
	i, l := it.GlobalID().X, it.LocalID().X
	own := privmem.Alloc[int32](it.Private(), 1, 0)
	v := simd.Load[simd.X1[int32]](x[i:])
	shared[l], own[0] = v.Lane(0), 100*v.Lane(0)
	it.Barrier()
	x[i] = own[0] + 10*v.Lane(0) + shared[l^1]
}

// Bias is a package variable, which a GPU gets a copy of.
var Bias = [1]int32{1}

// MixSource takes one argument of each sort.
//
//lanes:compile Mix gpu T=int32
func MixSource[T int32 | int64](it esimd.Item, out []T, scale T, text string, count *int32, shift *esimd.SpecConst[int32]) {
	i := it.GlobalID().X
	own := privmem.Alloc[int32](it.Private(), 1, 0)
	own[0] = Bias[0] + shift.Get(it)
	esimd.AtomicSwap(count, 7)
	simd.Splat[simd.X1[T]](scale*T(text[i]) + T(own[0])).CopyTo(out[i:])
}

// SpinSource ends only when its launch does.
//
//lanes:compile Spin
func SpinSource(_ esimd.Item, x []int32) {
	for v := (simd.X1[int32]{}); v.Lane(0) >= 0; {
		v = simd.Load[simd.X1[int32]](x)
		v.CopyTo(x)
	}
}

// WarpsSource has code that is only right for tiles that start a sub-group.
//
//lanes:compile Warps
func WarpsSource(it esimd.Item, x []int32) {
	i := it.GlobalID().X
	if i/32 == 1 {
		it.SubGroup().Barrier()
		simd.Splat[simd.X1[int32]](1).CopyTo(x[i:])
	}
}
