package itemloops

import (
	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/internal/groupframe"
)

// shuffled returns the operand of the item that the current one names.
func (s *splitter) shuffled(old *ir.Value) *ir.Value {
	first, members, from := s.Int(0), s.boxItems(), s.Get(old.Args[1])
	if old.GroupOp().Scope == ir.SubGroup {
		first = s.DoInt(ir.And, s.item.linear, -subGroup)
		members = s.DoInt(ir.MinS, s.Do(ir.Sub, members, first), subGroup)
	}
	exists, source := s.Do(ir.LtU, from, members), s.Do(ir.Add, first, from)
	operandOf := func(item *ir.Value) func() []*ir.Value {
		return func() []*ir.Value { return []*ir.Value{s.loadElement(old.Type, s.offered[old], item)} }
	}
	// Two even loads are faster than one gather.
	if _, even := affine.Slope(source, s.item.id[0].Region); even {
		return s.If(exists, operandOf(source), operandOf(s.item.linear))[0]
	}
	return operandOf(s.DoInt(ir.And, s.Do(ir.Select, exists, source, s.item.linear), groupframe.MaxItems-1))()[0]
}

// isLane reports whether v is an item's id in its sub-group.
func isLane(v *ir.Value) bool {
	return v.Op == ir.And && isLinearID(v.Args[0]) && v.Args[1].Is(subGroup-1)
}

// isOfLane reports whether v follows from that id and from shared values within so many steps, and so is alike in all sub-groups.
func (s *splitter) isOfLane(v *ir.Value, steps int) bool {
	if s.outer[v] || isLane(v) {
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
	case isLane(v):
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
	if !kept || s.outer[v] {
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
	shuffle := func(index, from *ir.Value) {
		w.store(index, w.Op(ir.Permute, w.vector(), w.loadElement(w.vector(), operands, index), from))
	}
	whole, rest := w.DoInt(ir.DivU, w.boxItems(), subGroup), w.DoInt(ir.RemU, w.boxItems(), subGroup)
	w.For(w.Int(0), whole, 1, nil, func(index *ir.Value, _ []*ir.Value) []*ir.Value {
		shuffle(index, from)
		return nil
	})
	w.Rarely(w.DoInt(ir.Ne, rest, 0), func() []*ir.Value {
		exists := w.Do(ir.LtS, from, w.Splat(w.Resize(ir.SExt, lane, rest), subGroup))
		shuffle(whole, w.Do(ir.Select, exists, from, w.Resize(ir.SExt, lane, own)))
		return nil
	}, nil)
}
