package cuda

import (
	"iter"

	"github.com/lanes/lanes/internal/groupframe"
)

// edgeKinds counts the shapes of partial tile: each of three dimensions is whole or not.
const edgeKinds = 1<<3 - 1

// maxGrid is CUDA's limit on the blocks of a grid.
var maxGrid = [3]int64{1<<31 - 1, 1<<16 - 1, 1<<16 - 1}

// grid is a box of groups that have one size.
type grid struct {
	first, groups [3]int64 // by group id
	size          [3]int64 // of each group
	edges         int      // bit d is set if its groups are partial in dimension d
}

func volume(size [3]int64) int64 { return size[0] * size[1] * size[2] }

func (g grid) firstLinear(f *groupframe.Frame) int64 {
	return (g.first[2]*f.GroupRange[1]+g.first[1])*f.GroupRange[0] + g.first[0]
}

// boxes yields the range's groups, a box for each size. Those of partial tiles come first.
func boxes(f *groupframe.Frame) iter.Seq[grid] {
	return func(yield func(grid) bool) {
		for edges := edgeKinds; edges >= 0; edges-- {
			all := grid{edges: edges}
			for d, tile := range f.LocalRange {
				whole, rest := f.GlobalRange[d]/tile, f.GlobalRange[d]%tile
				all.groups[d], all.size[d] = whole, tile
				if edges>>d&1 != 0 {
					all.first[d], all.groups[d], all.size[d] = whole, min(rest, 1), rest
				}
			}
			if volume(all.groups) > 0 && !yield(all) {
				return
			}
		}
	}
}

// grids cuts the boxes into grids of at most maxItems items, or of one group.
func grids(f *groupframe.Frame, maxItems int64) iter.Seq[grid] {
	return func(yield func(grid) bool) {
		for all := range boxes(f) {
			if !all.cut(max(maxItems/volume(all.size), 1), yield) {
				return
			}
		}
	}
}

func (g grid) cut(maxGroups int64, yield func(grid) bool) bool {
	var step [3]int64
	for d := range step {
		step[d] = min(g.groups[d], maxGrid[d], maxGroups)
		maxGroups /= step[d]
	}
	for done := [3]int64{}; done[2] < g.groups[2]; {
		part := g
		for d := range done {
			part.first[d], part.groups[d] = g.first[d]+done[d], min(step[d], g.groups[d]-done[d])
		}
		if !yield(part) {
			return false
		}
		done[0] += part.groups[0]
		for d := 0; d < 2 && done[d] == g.groups[d]; d++ {
			done[d], done[d+1] = 0, done[d+1]+part.groups[d+1]
		}
	}
	return true
}
