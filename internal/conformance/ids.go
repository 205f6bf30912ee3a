package conformance

import "github.com/lanes/lanes/esimd"

// axisReport is what an item learns of its place along one axis.
type axisReport struct {
	global, group, local int
	rangeProduct         int // global range * group range * local range
}

// idQueries stores each item's report on an axis (0 for X) at its global id on that axis.
// Only the items on the axis itself write.
func idQueries(it esimd.Item, out []axisReport, axis int) {
	id := it.GlobalID()
	if i := along(id, axis); i == id.X+id.Y+id.Z {
		out[i] = axisReport{
			global:       i,
			group:        along(it.GroupID(), axis),
			local:        along(it.LocalID(), axis),
			rangeProduct: along(it.GlobalRange(), axis) * along(it.GroupRange(), axis) * along(it.LocalRange(), axis),
		}
	}
}

func along(d esimd.Dim3, axis int) int {
	switch axis {
	case 0:
		return d.X
	case 1:
		return d.Y
	}
	return d.Z
}
