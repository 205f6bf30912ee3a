package conformance

import "github.com/lanes/lanes/esimd"

// groupQueries records how many groups each item sees, and which one it is in.
func groupQueries(it esimd.Item, ranges []esimd.Dim3, linearIDs []int) {
	i := it.GlobalLinearID()
	ranges[i] = it.GroupRange()
	linearIDs[i] = it.GroupLinearID()
}

// pair is a two-lane element, so that copies move more than a machine word.
type pair struct{ y, x uint64 }

// groupCopy adds to each cell of a matrix the position of that cell and of the next one in its group, times
// 1 and weight. A group is part of a row or of a column; it works on a copy in local memory.
func groupCopy(it esimd.Item, cells []pair, weight uint64) {
	n := it.Group().Size()
	local := esimd.LocalSlice[pair](it, n)
	width, origin, id, l := it.GlobalRange().X, it.TileOrigin(), it.GlobalID(), it.LocalLinearID()
	stride := width
	if it.LocalRange().Y == 1 {
		stride = 1
	}
	global := cells[origin.Y*width+origin.X:]

	esimd.AsyncCopyIn(it.Group(), local, global, stride).Wait()
	local[l].y += uint64(id.Y)
	local[l].x += uint64(id.X)
	it.Barrier()
	previous := (l + n - 1) % n
	local[previous].y += weight * uint64(id.Y)
	local[previous].x += weight * uint64(id.X)
	it.Barrier()
	esimd.AsyncCopyOut(it.Group(), global, local, stride).Wait()
}

// groupCopyUnsynchronised is groupCopy with a weight of 0, as SYCL programs often write it:
// it neither waits for its copies nor has a barrier between them.
func groupCopyUnsynchronised(it esimd.Item, cells []pair, stride int) {
	local := esimd.LocalSlice[pair](it, it.Group().Size())
	global := cells[it.TileOrigin().Y*it.GlobalRange().X+it.TileOrigin().X:]
	esimd.AsyncCopyIn(it.Group(), local, global, stride)
	local[it.LocalLinearID()].y += uint64(it.GlobalID().Y)
	local[it.LocalLinearID()].x += uint64(it.GlobalID().X)
	esimd.AsyncCopyOut(it.Group(), global, local, stride)
}
