package itemloops

import (
	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/internal/groupframe"
)

// shuffled returns the operand of the item that the current one names.
func (s *splitter) shuffled(old *ir.Value) *ir.Value {
	own, members, most := s.item.linear, s.boxItems(), int64(groupframe.MaxItems)
	if scopeOf(old) == ir.SubGroup {
		own, members, most = s.item.member, s.members(), subGroup
	}
	from := s.Get(old.Args[1])
	exists := s.Do(ir.LtU, from, members)
	operandOf := func(item *ir.Value) func() []*ir.Value {
		return func() []*ir.Value { return []*ir.Value{s.loadElement(old.Type, s.offered[old], item)} }
	}
	// Two even loads are faster than one gather.
	if _, even := affine.Slope(from, s.item.body); even {
		return s.If(exists, operandOf(from), operandOf(own))[0]
	}
	return operandOf(s.DoInt(ir.And, s.Do(ir.Select, exists, from, own), most-1))()[0]
}

// isOfLane reports whether v follows from an item's id in its sub-group and from shared values within so many steps.
func (s *splitter) isOfLane(v *ir.Value, steps int) bool {
	if s.outer[v] || s.sub.isLane(v) {
		return true
	}
	return steps > 0 && v.IsPure() && v.Op.Lanewise() && v.Op != ir.Length &&
		ir.All(v.Args, func(arg *ir.Value) bool { return s.isOfLane(arg, steps/2) })
}

// inEachLane returns such a value for a whole sub-group.
func (s *splitter) inEachLane(v *ir.Value) *ir.Value {
	t := v.Type.Kind.Vector(subGroup)
	switch {
	case s.outer[v]:
		return s.Splat(s.Get(v), subGroup)
	case s.sub.isLane(v):
		return s.Steps(t, 1)
	}
	args := make([]*ir.Value, len(v.Args))
	for i, arg := range v.Args {
		args[i] = s.inEachLane(arg)
	}
	return s.Like(v, t, args...)
}

// offer ends the segment, and returns an array of each item's v: the one that it has already, or else spare.
func (s *splitter) offer(v *ir.Value, spare int64) int64 {
	slot, kept := s.slots[v]
	if !kept || slot < s.ownSlots || s.outer[v] {
		s.flush([]move{{v, spare}})
		return spare
	}
	s.flush(nil)
	s.unmet[v.ID]--
	return slot
}

// permute gives each item the operand in lane from of its sub-group, if there is such an item.
func (w workspace) permute(operands int64, from *ir.Value) {
	lane := ir.IntKind(w.kind.Bits())
	own := w.Steps(from.Type, 1)
	from = w.Resize(ir.SExt, lane, w.Do(ir.Select, w.DoInt(ir.LtU, from, subGroup), from, own))
	if !w.members().Is(subGroup) {
		exists := w.Do(ir.LtS, from, w.Splat(w.Resize(ir.SExt, lane, w.members()), subGroup))
		from = w.Do(ir.Select, exists, from, w.Resize(ir.SExt, lane, own))
	}
	w.store(w.Int(0), w.Op(ir.Permute, w.vector(), w.loadElement(w.vector(), operands, w.Int(0)), from))
}
