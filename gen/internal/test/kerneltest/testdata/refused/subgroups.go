package refused

import "github.com/lanes/lanes/esimd"

// Refused: only some items of a sub-group
//
//lanes:compile HalfASubGroup
func halfASubGroup(it esimd.Item, x []int32) {
	if l := it.LocalLinearID(); l <= 32 {
		x[l] = esimd.Reduce(it.SubGroup(), x[l], esimd.Sum)
	}
}

// Refused: only some items of a sub-group
//
//lanes:compile StraddlesSubGroups
func straddlesSubGroups(it esimd.Item, x []int32) {
	if l := it.LocalID().X; (l+16)/32 == 1 {
		x[l] = esimd.Reduce(it.SubGroup(), x[l], esimd.Sum)
	}
}

// Refused: only some items of a group
//
//lanes:compile OneSubGroupWaitsForAll
func oneSubGroupWaitsForAll(it esimd.Item, x []int32) {
	if l := it.LocalLinearID(); l < 32 {
		x[l] = esimd.Reduce(it.Group(), x[l], esimd.Sum)
	}
}
