package itemloops

import "github.com/lanes/lanes/gen/internal/ir"

// Verify refuses a kernel in which only some items of a group, or of a sub-group, may reach one of its meetings.
// It notes in the kernel what the proof assumes of the tile.
func Verify(f *ir.Func) error {
	varying := findVarying(f)
	if meeting, at := varying.firstDivergence(f, ir.WorkGroup); meeting != nil {
		return diverges(meeting, at, "only some items of a group may reach this barrier or collective; "+
			"move it out of the condition, and guard the work around it instead of returning early")
	}
	meeting, at := varying.firstDivergence(f, ir.SubGroup)
	for tiles := ir.AnyTiles; meeting != nil && tiles <= ir.AlignedTiles; tiles++ {
		meeting, at = analyzeSubGroups(f, tiles).firstDivergence(f, ir.SubGroup)
		f.Kernel.Tiles = tiles
	}
	if meeting != nil {
		return diverges(meeting, at, "only some items of a sub-group may reach this barrier or collective; "+
			"move it out of the condition, or test what a whole sub-group shares, such as id < 32 or id/32")
	}
	return nil
}

func diverges(meeting, at *ir.Value, message string) error {
	return &ir.Error{Pos: meeting.Pos, Message: message, Other: at.Pos, OtherMessage: "this depends on the item"}
}

func scopeOf(meeting *ir.Value) ir.Scope {
	if meeting.Op == ir.Barrier {
		return ir.Scope(meeting.Aux)
	}
	return meeting.GroupOp().Scope
}

// firstDivergence returns a meeting of the given scope that some items may miss, and where they part.
func (vs Varying) firstDivergence(f *ir.Func, scope ir.Scope) (meeting, at *ir.Value) {
	f.Body.Has(func(v *ir.Value) bool {
		for r := v.Region; isSync(v) && scopeOf(v) == scope && r.Owner != nil; r = r.Parent {
			at = vs.divergence(r.Owner)
			if at != nil {
				meeting = v
				return true
			}
		}
		return false
	})
	return meeting, at
}
