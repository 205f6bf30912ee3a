package samples

import (
	"github.com/lanes/lanes/esimd"
	"github.com/lanes/lanes/privmem"
)

// Kernels lists work-item kernels. Each runs on KernelItems items, with an output of 32 numbers for each.
var Kernels = []any{queries, neighbours, collectives, groupCopies, scratch, counters}

// KernelItems is the size of the range: X, then Y.
var KernelItems = [2]int{13, 5}

// Scale is a specialization constant that no launch sets.
var Scale = esimd.NewSpecConst(scaleDefault)

var scaleDefault = int64(3)

func row(it esimd.Item, out []int64) []int64 { return out[32*it.GlobalLinearID():][:32] }

func queries(it esimd.Item, out []int64, _ int) {
	out = row(it, out)
	for i, d := range [...]esimd.Dim3{
		it.GlobalID(), it.LocalID(), it.GroupID(), it.GlobalRange(), it.LocalRange(), it.GroupRange(), it.TileOrigin(), it.TileDim(),
	} {
		out[i] = int64(d.X + 100*d.Y + 10000*d.Z)
	}
	for i, n := range [...]int{it.LocalLinearID(), it.GroupLinearID(), it.Group().ID(), it.Group().Size(), it.SubGroup().ID(), it.SubGroup().Size()} {
		out[8+i] = int64(n) * Scale.Get(it)
	}
}

func neighbours(it esimd.Item, out []int64, n int) {
	flag, tile := esimd.Local[int8](it), esimd.Local[[40]int32](it)
	bytes, words := esimd.LocalSlice[byte](it, 3), esimd.LocalSlice[int64](it, 40+4*n)
	id, size := it.LocalLinearID(), it.Group().Size()
	tile[id], words[id] = int32(id), int64(-id)
	if id == 0 {
		*flag, bytes[2] = 1, 2
	}
	it.Barrier()
	copy(row(it, out), []int64{int64(tile[(id+1)%size]), words[size-1-id], int64(*flag) + int64(bytes[2]), int64(it.StaticLocalSize()), int64(it.LocalSize())})
}

func collectives(it esimd.Item, out []int64, n int) {
	out = row(it, out)
	collect(it.Group(), out, n)
	it.SubGroup().Barrier()
	collect(it.SubGroup(), out[16:], n/2)
}

func collect(g esimd.Group, out []int64, n int) {
	x := int64(g.ID()*7%5 - 2)
	d := esimd.Shuffle(g, esimd.Dim3{X: g.ID(), Z: 5}, g.ID()*3)
	copy(out, []int64{
		esimd.Reduce(g, x, esimd.Sum), esimd.Reduce(g, x|1, esimd.Product), esimd.InclusiveScan(g, x, esimd.Min),
		int64(esimd.ExclusiveScan(g, uint8(x), esimd.Max)), esimd.InclusiveScan(g, x, esimd.And), esimd.InclusiveScan(g, x, esimd.Or),
		esimd.InclusiveScan(g, x, esimd.Xor), esimd.Broadcast(g, x, n), esimd.ShuffleUp(g, x, 2), esimd.ShuffleDown(g, x, 3),
		esimd.ShuffleXor(g, x, 5), int64(d.X + d.Z),
	})
	if esimd.Any(g, x == 2) != esimd.All(g, x > -2) {
		out[15] = 1
	}
}

func groupCopies(it esimd.Item, out []int64, n int) {
	local := esimd.Local[[50]int64](it)
	mine := out[400*it.GroupLinearID():][:400]
	esimd.AsyncCopyIn(it.Group(), local[:], mine, 2).Wait()
	local[it.LocalLinearID()] *= 2
	esimd.AsyncCopyOut(it.Group(), mine[1:], local[:], n%4).Wait()
}

func scratch(it esimd.Item, out []int64, n int) {
	out = row(it, out)
	for i := range 3 {
		bytes := privmem.Alloc[byte](it.Private(), n, 0)
		words := privmem.Alloc[int64](it.Private(), 4, 16<<(n/4))
		words[i] += int64(len(bytes) + it.GlobalID().X)
		out[i] = words[0] + words[1] + words[2] + words[3]
	}
	it.Private().Reset()
	out[3] = int64(len(privmem.Alloc[int32](it.Private(), 20*n, 0)))
}

func counters(it esimd.Item, out []int64, _ int) {
	id := int64(it.GlobalLinearID())
	esimd.AtomicAdd(&out[0], id)
	esimd.AtomicMin(&out[1], -id)
	esimd.AtomicMax(&out[2], id)
	esimd.AtomicAnd(&out[3], ^id)
	esimd.AtomicOr(&out[4], id)
	mine := out[32+id:]
	mine[100] = esimd.AtomicSwap(&mine[0], id) + esimd.AtomicCAS(&mine[0], id&^1, -1)
}
