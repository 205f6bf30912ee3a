package legalize

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// maxFields is the most registers that a target with Structures interleaves.
const maxFields = 4

// readsField reports whether v takes whole registers of one field from a Load of structures.
func (r *Rules) readsField(v *ir.Value) bool {
	if !r.Structures || v.Op != ir.Shuffle || len(v.Args) != 1 || v.Args[0].Op != ir.Load || v.Type.Size()%r.VectorBytes != 0 {
		return false
	}
	stride := int(v.Table[1] - v.Table[0])
	return 2 <= stride && stride <= maxFields && slices.Equal(v.Table, ir.Picks(len(v.Table), int(v.Table[0]), stride))
}

// interleaves reports whether the Shuffle v makes structures of its arguments.
func (r *Rules) interleaves(v *ir.Value) bool {
	n, lanes := len(v.Args), v.Args[0].Type.Lanes
	return r.Structures && 2 <= n && n <= maxFields && !isMask(v) &&
		slices.Equal(v.Table, table(n*lanes, func(i int) uint64 { return uint64(i%n*lanes + i/n) }))
}
