package conformance

import "github.com/lanes/lanes/esimd"

// tileDims records the real size and the origin of each item's tile.
func tileDims(it esimd.Item, sizes, origins []esimd.Dim3) {
	i := it.GlobalLinearID()
	sizes[i] = it.TileDim()
	origins[i] = it.TileOrigin()
}

// segmentReport is what one item learns of its group's local memory.
type segmentReport struct {
	staticSize, totalSize int
	own, next, previous   int32
}

// groupSegment passes values round its group, through static memory one way and the dynamic segment the other.
// A has one slot for each item of a group.
func groupSegment[A [1]int32 | [2]int32 | [4]int32 | [16]int32 | [64]int32 | [256]int32](it esimd.Item, in []int32, out []segmentReport) {
	static := esimd.Local[A](it)
	dynamic := esimd.LocalSlice[int32](it, it.LocalRange().X)
	i, l, n := it.GlobalID().X, it.LocalID().X, it.TileDim().X
	(*static)[l] = int32(l)
	dynamic[l] = in[i]
	it.Barrier()
	out[i] = segmentReport{
		staticSize: it.StaticLocalSize(),
		totalSize:  it.LocalSize(),
		own:        (*static)[l],
		next:       (*static)[(l+1)%n],
		previous:   dynamic[(l+n-1)%n],
	}
}
