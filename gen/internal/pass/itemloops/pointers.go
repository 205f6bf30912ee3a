package itemloops

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// Scratch memory holds no pointers, so one that outlives its segment must be recomputed, or be the same for all the items.

func isPointer(v *ir.Value) bool { return v.Type.Kind == ir.Ptr }

// becomesOuter reports whether v can be had outside the loops over items once its segment is over.
// An array of which each item has a copy cannot, even if the copies are alike.
func (s *splitter) becomesOuter(v *ir.Value) bool {
	return !s.varying[v] && (v.Root().Op != ir.Alloca || s.outer[v.Root()])
}

// takeOutPointers cuts the pending segment at the last operation that makes a shared pointer for later segments, and has all
// the items do that operation together. The flush of what precedes it does the same for the others.
func (s *splitter) takeOutPointers() {
	outliving := s.outliving()
	for i, v := range slices.Backward(s.pending) {
		makes := func(def *ir.Value) bool {
			root := def.Root()
			return isPointer(root) && root.Definer() == v && s.becomesOuter(root)
		}
		if v.Mode == ir.Marked || !slices.ContainsFunc(outliving, makes) {
			continue
		}
		rest, pos := s.pending[i+1:], s.Pos
		s.pending, s.Pos = s.pending[:i], v.Pos
		s.flush(nil)
		switch {
		case s.isShared(v):
			s.once(v)
		case v.Op == ir.If:
			s.branch(v)
		default:
			s.loop(v)
		}
		s.pending, s.Pos = rest, pos
		return
	}
}
