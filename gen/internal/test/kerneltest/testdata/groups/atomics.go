package groups

import "github.com/lanes/lanes/esimd"

// What these kernels leave in memory does not depend on the order of their atomics.

//lanes:compile Histogram
func histogram(it esimd.Item, counts []uint32, keys []uint8) {
	bins := esimd.Local[[16]uint32](it)
	esimd.AtomicAdd(&bins[keys[it.GlobalID().X]%16], 1)
	it.Barrier()
	for b := it.LocalID().X; b < len(bins); b += it.TileDim().X {
		esimd.AtomicAdd(&counts[b], bins[b])
	}
}

type totals struct {
	least, most int64
	xor         int64
	and, or     uint32
	largest     uint64
	coldest     float32
}

//lanes:compile Totals
func totalsOf(it esimd.Item, t *totals, x []int64, y []float32) {
	i := it.GlobalID().X
	esimd.AtomicMin(&t.least, x[i])
	esimd.AtomicMax(&t.most, x[i])
	esimd.AtomicMax(&t.largest, uint64(x[i]))
	esimd.AtomicMin(&t.coldest, y[i])
	if x[i] > 0 {
		esimd.AtomicAnd(&t.and, uint32(x[i]))
		esimd.AtomicOr(&t.or, uint32(x[i]))
		esimd.AtomicXor(&t.xor, x[i])
	}
}

//lanes:compile CountInFloats
func countInFloats(it esimd.Item, out []float64, x []int8) {
	count := esimd.Local[float64](it)
	esimd.AtomicAdd(count, float64(x[it.GlobalID().X]))
	it.Barrier()
	out[it.GlobalID().X] = *count
}

//lanes:compile Tickets
func tickets(it esimd.Item, taken []int32) {
	next := esimd.Local[int32](it)
	taken[it.TileOrigin().X+int(esimd.AtomicAdd(next, 1))]++
}

//lanes:compile MultiplyByCAS
func multiplyByCAS(it esimd.Item, products []uint32, x []uint32) {
	i := it.GlobalID().X
	for old := uint32(0); ; {
		seen := esimd.AtomicCAS(&products[i%3], old, old*(x[i]|1))
		if seen == old {
			break
		}
		old = seen
	}
}

//lanes:compile SwapChain
func swapChain(it esimd.Item, out, x []int64) {
	slot := esimd.Local[int64](it)
	old := esimd.AtomicSwap(slot, x[it.GlobalID().X])
	it.Barrier()
	out[it.GlobalID().X] = esimd.Reduce(it.Group(), old, esimd.Sum) + *slot
}
