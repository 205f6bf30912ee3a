package conformance

import (
	"github.com/lanes/lanes/esimd"
	"github.com/lanes/lanes/privmem"
	"github.com/lanes/lanes/simd"
)

// privateLength is the length of an item's private array, for the kernels that are not given it.
var privateLength = esimd.NewSpecConst[uint32](1)

// These four differ in the lanes that they hold and change, and in how they learn the array's length.

func private32By16[T simd.Elem](it esimd.Item, out []T, elemSize int) {
	privateMemory[T, [32]T, [16]T, [16]int32](it, out, int(privateLength.Get(it)), elemSize)
}

func private32By8[T simd.Elem](it esimd.Item, out []T, elemSize int) {
	privateMemory[T, [32]T, [8]T, [8]int32](it, out, lengthFromOutput(it, len(out)), elemSize)
}

func private256By32[T simd.Elem](it esimd.Item, out []T, elemSize int) {
	privateMemory[T, [256]T, [32]T, [32]int32](it, out, int(privateLength.Get(it)), elemSize)
}

func private256By16[T simd.Elem](it esimd.Item, out []T, elemSize int) {
	privateMemory[T, [256]T, [16]T, [16]int32](it, out, lengthFromOutput(it, len(out)), elemSize)
}

// privateStages is how many times privateMemory records its array. Each record fills that share of the output.
const privateStages = 3

func lengthFromOutput(it esimd.Item, outputs int) int {
	return outputs / privateStages / it.GlobalRange().X
}

// privateMemory numbers a private array of n elements, and records it three times: as it is, with 1 scattered onto
// its first odd elements, and with its first elements stored back times 10. Whole has n lanes; Part and Offsets
// have as many as are changed.
func privateMemory[T simd.Elem, Whole, Part simd.Lanes[T], Offsets simd.Lanes[int32]](it esimd.Item, out []T, n, elemSize int) {
	array := privmem.Alloc[T](it.Private(), n, 16*elemSize)
	first, stage := it.GlobalID().X*n, it.GlobalRange().X*n
	for j := range array {
		simd.Convert[simd.X1[T]](simd.Splat[simd.X1[int32]](int32(first + j))).CopyTo(array[j:])
	}
	snapshot := simd.Load[simd.Vec[T, Whole]](array)
	snapshot.CopyTo(out[first:])

	odd := simd.Select[simd.Vec[T, Part]](snapshot, 1, 2)
	offsets := simd.Iota[simd.Vec[int32, Offsets]](int32(elemSize), int32(2*elemSize))
	simd.ScatterBytes(array, offsets, odd.Add(simd.Splat[simd.Vec[T, Part]](simd.Cast[T](1))))
	simd.Load[simd.Vec[T, Whole]](array).CopyTo(out[stage+first:])

	snapshot.CopyTo(array)
	head := simd.Select[simd.Vec[T, Part]](snapshot, 0, 1)
	simd.BlockStore(array, 0, head.Mul(simd.Splat[simd.Vec[T, Part]](simd.Cast[T](10))))
	simd.Load[simd.Vec[T, Whole]](array).CopyTo(out[2*stage+first:])
}
