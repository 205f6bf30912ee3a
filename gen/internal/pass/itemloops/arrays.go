package itemloops

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// A private array that holds the same in every item, such as the stack of a packet of rays, is shared: there is one copy,
// and each store to it is made once, between two segments.

// maxKeptArray is the size of the largest private array that sharing another may force into scratch memory.
const maxKeptArray = 4096

// sharesArray reports whether to keep one copy of an Alloca, which ops use. That pays only if it would cross a barrier.
func (s *splitter) sharesArray(alloca *ir.Value, ops []*ir.Value) bool {
	if s.varying[alloca] || s.livesInScratch(alloca) || s.mode != ir.Items || s.varying.choosesPointers(s.old) {
		return false
	}
	isLarge := func(v *ir.Value) bool { return v != alloca && v.Op == ir.Alloca && v.Aux > maxKeptArray }
	return !s.old.Body.Has(isLarge) && slices.ContainsFunc(ops, func(v *ir.Value) bool { return v.Has(s.meets) })
}

func (s *splitter) storesToSharedArray(v *ir.Value) bool {
	return v.Op == ir.Store && v.Args[0].Root().Op == ir.Alloca && s.outer[v.Args[0].Root()]
}

// updateSharedArrays emits a uniform operation that stores to them, after the items have read what it overwrites.
func (s *splitter) updateSharedArrays(v *ir.Value) {
	isRead := func(store *ir.Value) bool {
		return s.storesToSharedArray(store) && slices.ContainsFunc(s.pending, func(p *ir.Value) bool {
			return p.Has(func(op *ir.Value) bool { return op.Op.Reads() && op.Args[0].Root() == store.Args[0].Root() })
		})
	}
	if !s.runsOnce(v) || v.Has(isRead) {
		s.flush(nil)
	}
	s.once(v)
}
