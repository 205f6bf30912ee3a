package parallel

import (
	"cmp"
	"slices"
	"unsafe"

	"github.com/lanes/lanes/internal/loopframe"
)

// inspector is the run-time test for independence. It remembers its last answer, since a loop mostly gets the same slices again.
type inspector struct {
	touches, last []loopframe.Touch
	levels        int // the answer for last

	footprints       []footprint
	order            []int32 // of footprints, by address
	readers, writers []int32 // those that the sweep has not passed
}

// maxComparisons bounds the work of the sweep, for each footprint.
const maxComparisons = 64

// independentLevels returns how many of the range's loops, from the outermost, have independent iterations.
func (in *inspector) independentLevels(depth int) int {
	if len(in.touches) == 0 {
		in.footprints, in.last = in.footprints[:0], in.last[:0]
		return depth
	}
	if bytesOf(in.touches) != bytesOf(in.last) {
		in.sort()
		in.levels = in.sweep(depth)
		in.touches, in.last = in.last, in.touches
	}
	return in.levels
}

func bytesOf(touches []loopframe.Touch) string {
	return unsafe.String((*byte)(unsafe.Pointer(unsafe.SliceData(touches))), len(touches)*int(unsafe.Sizeof(loopframe.Touch{})))
}

func (in *inspector) sort() {
	in.footprints, in.order = in.footprints[:0], in.order[:0]
	for i := range in.touches {
		if f, ok := footprintOf(&in.touches[i]); ok {
			in.footprints, in.order = append(in.footprints, f), append(in.order, int32(len(in.order)))
		}
	}
	slices.SortFunc(in.order, func(i, j int32) int { return cmp.Compare(in.footprints[i].lo, in.footprints[j].lo) })
}

// sweep goes through the footprints by address, and compares each with those that it overlaps, if one of the two writes.
func (in *inspector) sweep(depth int) int {
	levels, budget := depth, maxComparisons*len(in.order)
	in.readers, in.writers = in.readers[:0], in.writers[:0]
	for _, i := range in.order {
		f := &in.footprints[i]
		compare := func(open []int32) []int32 {
			open = slices.DeleteFunc(open, func(j int32) bool { return in.footprints[j].hi <= f.lo })
			for _, j := range open {
				levels, budget = min(levels, levelsApart(f, &in.footprints[j], depth)), budget-1
			}
			return open
		}
		if f.writes() {
			in.readers, in.writers = compare(in.readers), compare(append(in.writers, i))
		} else {
			in.readers, in.writers = append(in.readers, i), compare(in.writers)
		}
		if levels == 0 || budget < 0 {
			return 0
		}
	}
	return levels
}

// locate sets what is touched of a table. It reports false if the updates do not all fall on the same elements.
func (in *inspector) locate(table *loopframe.Table, use loopframe.Use) bool {
	var first *footprint
	var lo, hi int64
	for i := range in.footprints {
		f := &in.footprints[i]
		if f.use != use {
			continue
		}
		if first == nil {
			first, lo, hi = f, f.clip[0], f.clip[1]
		}
		if f.period%f.size != 0 || (f.base-first.base)%f.size != 0 {
			return false
		}
		lo, hi = min(lo, f.clip[0]), max(hi, f.clip[1])
	}
	table.Offset, table.Size = 0, 0
	if first != nil {
		lo += modulo(first.base-lo, first.size)
		table.Offset, table.Size = lo-table.Root, max(hi-lo, 0)/first.size*first.size
	}
	return true
}
