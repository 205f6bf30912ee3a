package interp

import (
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/internal/groupframe"
)

// races finds accesses by different items that no barrier orders. Collectives order nothing.
type races struct {
	bytes pages[history]
}

// history is the latest accesses of each sort to one byte.
type history struct{ read, write, atomic event }

// event is an access, or several that nothing orders. The zero event is before all others.
type event struct {
	barriers    [2]int32 // how many the item had passed, by ir.Scope; the start counts as the group's first
	item, among int16    // its id and its sub-group's, or several
}

const several = -1

func (e event) precedes(later event) bool {
	return e.barriers[ir.WorkGroup] != later.barriers[ir.WorkGroup] || e.item == later.item ||
		e.among == later.among && e.barriers[ir.SubGroup] != later.barriers[ir.SubGroup]
}

func (e *event) join(later event) {
	if !e.precedes(later) {
		later.item, later.among = several, either(e.among == later.among, e.among, several)
	}
	*e = later
}

// record notes an access, and reports whether it races.
func (r *races) record(it *item, op ir.Op, address, size int64) (racy bool) {
	now := event{it.barriers, int16(it.id), int16(it.id / groupframe.SubGroupSize)}
	for at := address; at < address+size; at++ {
		h := r.bytes.obtain(at)
		racy = racy || !h.write.precedes(now) || op.Writes() && !h.read.precedes(now) || op != ir.Atomic && !h.atomic.precedes(now)
		switch {
		case op == ir.Atomic:
			h.atomic.join(now)
		case op.Writes():
			h.write.join(now)
		default:
			h.read.join(now)
		}
	}
	return racy
}
