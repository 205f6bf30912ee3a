package selfcheck

import (
	"unsafe"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/internal/groupframe"
)

const (
	firstDynamicSize = 2048
	firstPrivateSize = 200
)

func volume(size [3]int64) int64 { return size[0] * size[1] * size[2] }

// tiling is what a kernel's IR shows of the boxes that it is meant for.
type tiling struct {
	likely [3]int64 // the tile for which it has a copy of its own, or zeros
	dims   int      // past so many dimensions, it cannot tell its items apart
}

func tilingOf(lowered, prepared *ir.Func) tiling {
	const sizeField = int64(unsafe.Offsetof(groupframe.Frame{}.Size))
	t := tiling{dims: 1}
	for _, v := range prepared.Body.Ops {
		if v.Op != ir.Eq || v.Args[0].Op != ir.BoxField {
			continue
		}
		size, constant := v.Args[1].Int()
		if dim := (v.Args[0].Aux - sizeField) / 8; constant && dim >= 0 && dim < 3 && size > 0 && size <= groupframe.MaxItems {
			t.likely[dim] = size
		}
	}
	if volume(t.likely) > groupframe.MaxItems {
		t.likely = [3]int64{}
	}
	// The front end computes all three ids for any one, so only those that something needs count.
	needed := map[*ir.Value]bool{}
	lowered.Body.Walk(func(v *ir.Value) {
		if v.Op.HasEffect() {
			trace(v, needed)
		}
	})
	for v := range needed {
		if v.Op == ir.LocalID {
			t.dims = max(t.dims, int(v.Aux)+1)
		}
	}
	return t
}

// drawFrame returns one box of a launch that the runtime would give to compiled code, with about n items or the likely tile.
func (s *search) drawFrame(n int64) groupframe.Frame {
	d, kernel := &s.dice, s.prepared.Kernel
	n = min(max(n, 1), groupframe.MaxItems)
	tile := [3]int64{n, 1, 1}
	switch {
	case volume(s.tiling.likely) > 0 && volume(s.tiling.likely) <= s.longest && d.oneIn(2):
		tile = s.tiling.likely
	case s.tiling.dims > 1 && !d.oneIn(3):
		tile[1] = min(n, oneOf[int64](d, 2, 3, 4, 5, 8))
		tile[2] = either[int64](s.tiling.dims > 2 && n >= 2*tile[1] && d.oneIn(3), 2, 1)
		tile[0] = n / tile[1] / tile[2]
	}
	aligned := kernel.Tiles == ir.AlignedTiles || kernel.Tiles == ir.AlignedRows && tile[1]*tile[2] > 1
	if aligned && tile[0]%groupframe.SubGroupSize != 0 {
		tile[0] = max(tile[0]&-groupframe.SubGroupSize, groupframe.SubGroupSize)
		tile[1], tile[2] = min(tile[1], 8), min(tile[2], 2)
	}

	frame := groupframe.Frame{LocalRange: tile, PrivateSize: firstPrivateSize, PrivateStride: groupframe.Align}
	if kernel.Groups {
		frame.DynamicSize = firstDynamicSize
	}
	for dim, size := range tile {
		groups := int64(1)
		if dim < min(s.tiling.dims, 2) {
			groups = oneOf[int64](d, 1, 1, 2, 3)
		}
		global := groups * size
		if d.oneIn(3) && (dim > 0 || !aligned || tile[1]*tile[2] == 1) {
			global -= d.below(size)
		}
		id := oneOf(d, groups-1, d.below(groups))
		frame.GlobalRange[dim], frame.GroupRange[dim], frame.GroupID[dim] = global, groups, id
		frame.Origin[dim], frame.Size[dim] = id*size, min(size, global-id*size)
	}
	return frame
}
