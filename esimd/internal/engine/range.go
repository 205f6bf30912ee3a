package engine

import (
	"math"
	"slices"

	"github.com/lanes/lanes/internal/groupframe"
)

// Limits on a launch's memory, in bytes.
const (
	MaxLocal        = 16 << 20  // static and dynamic together
	MaxPrivate      = 64 << 20  // for one item
	MaxGroupPrivate = 256 << 20 // for all the items of a box
	DefaultPrivate  = 4 << 10
)

// Dim3 is an id or a size.
type Dim3 struct{ X, Y, Z int }

func dim3(d [3]int64) Dim3 { return Dim3{int(d[0]), int(d[1]), int(d[2])} }

// Range is a launch's shape as the user gave it. It is checked at launch.
type Range struct {
	extent       [3]int // items, or groups if countsGroups
	tile         [3]int
	countsGroups bool
	tiled        bool
	local        int
	private      int
	specs        specs
	malformed    error
}

// NewRange returns a range of so many items or groups, X first.
func NewRange(sizes []int, countsGroups bool) Range {
	r := Range{countsGroups: countsGroups, private: DefaultPrivate}
	r.setSizes(&r.extent, sizes)
	return r
}

// OneBoxEach returns a range with a box for each of so many workers.
func OneBoxEach(workers int) Range {
	return Range{extent: [3]int{workers, 1, 1}, tile: [3]int{1, 1, 1}, tiled: true}
}

// NewNDRange returns a range from sizes given X last. Without local sizes it has no groups.
func NewNDRange(global, local []int) Range {
	r := NewRange(global, false)
	if len(local) != 0 && len(local) != len(global) {
		r.malformed = invalid("%d global sizes and %d local sizes", len(global), len(local))
	}
	if r.malformed != nil {
		return r
	}
	slices.Reverse(r.extent[:len(global)])
	if len(local) != 0 {
		r.SetTile(local)
		slices.Reverse(r.tile[:len(local)])
	}
	return r
}

// SetTile sets the size of a group.
func (r *Range) SetTile(sizes []int) {
	r.tiled = true
	r.setSizes(&r.tile, sizes)
}

// SetLocal sets the size of the dynamic segment.
func (r *Range) SetLocal(bytes int) { r.local = bytes }

// SetPrivate sets the size of each item's arena.
func (r *Range) SetPrivate(bytes int) { r.private = bytes }

func (r *Range) setSizes(dst *[3]int, sizes []int) {
	*dst = [3]int{1, 1, 1}
	if copy(dst[:], sizes) < len(sizes) {
		r.malformed = invalid("%d dimensions; the most is 3", len(sizes))
	}
}

// items checks the range against what the kernel needs, and returns its size in items.
func (r *Range) items(needs *Needs) (global [3]int, err error) {
	if err := r.checkShape(needs); err != nil {
		return global, err
	}
	if err := r.checkMemory(needs); err != nil {
		return global, err
	}
	if slices.Contains(r.extent[:], 0) {
		return global, nil
	}
	total := 1
	for d, size := range r.extent {
		unit := 1
		if r.countsGroups {
			unit = r.tile[d]
		}
		if size > quotient(quotient(math.MaxInt, total), unit) {
			return global, invalid("size %v: the number of items overflows an int", r.extent)
		}
		global[d] = size * unit
		total *= global[d]
	}
	return global, nil
}

func (r *Range) checkShape(needs *Needs) error {
	switch {
	case r.malformed != nil:
		return r.malformed
	case slices.Min(r.extent[:]) < 0:
		return invalid("size %v is negative", r.extent)
	case r.tiled && slices.Min(r.tile[:]) < 1:
		return invalid("tile %v: each size must be at least 1", r.tile)
	case r.tiled && (slices.Max(r.tile[:]) > groupframe.MaxItems || volume(r.tile) > groupframe.MaxItems):
		return invalid("tile %v has more than %d items", r.tile, groupframe.MaxItems)
	case !r.tiled && r.countsGroups:
		return invalid("Grid counts groups, so it needs Tile")
	case !r.tiled && r.local > 0:
		return invalid("local memory belongs to a group, so WithLocal needs Tile")
	case !r.tiled && needs.Groups:
		return errNoGroups
	}
	return nil
}

// isAligned reports whether sub-groups lie in every tile as the kernel's code takes them to.
func (r *Range) isAligned(needs *Needs, global [3]int) bool {
	if !needs.AlignedRows {
		return true
	}
	oneRow := min(r.tile[1], global[1]) == 1 && min(r.tile[2], global[2]) == 1
	if r.tile[0]%groupframe.SubGroupSize != 0 {
		return oneRow && !needs.AlignedTiles
	}
	return oneRow || global[0]%groupframe.SubGroupSize == 0
}

func (r *Range) checkMemory(needs *Needs) error {
	switch {
	case r.local < 0:
		return invalid("WithLocal(%d) is negative", r.local)
	case r.private < 0:
		return invalid("WithPrivate(%d) is negative", r.private)
	case r.local > MaxLocal-needs.StaticLocal:
		return tooMuchLocal(needs.StaticLocal, r.local)
	case r.private > MaxPrivate:
		return invalid("WithPrivate(%d) is over the limit of %d bytes for an item", r.private, MaxPrivate)
	case r.tiled && r.private > MaxGroupPrivate/volume(r.tile):
		return invalid("WithPrivate(%d) for each of %d items is over the limit of %d bytes for a group", r.private, volume(r.tile), MaxGroupPrivate)
	}
	return nil
}

func tooMuchLocal(static, dynamic int) error {
	return invalid("%d static and %d dynamic bytes of local memory are over the limit of %d", static, dynamic, MaxLocal)
}

func volume(d [3]int) int { return d[0] * d[1] * d[2] }
