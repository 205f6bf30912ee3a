package itemloops

import (
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/internal/groupframe"
)

const subGroup = groupframe.SubGroupSize

// collective ends the segment with each item storing its operand, and then works on that array
// a sub-group at a time, as one vector.
func (s *splitter) collective(old *ir.Value) {
	g, k := old.GroupOp(), stored(old.Type).Kind
	size := int64(k.Size())
	w := workspace{splitter: s, op: g.Op, kind: k, values: s.newSlot(size)}
	if g.Kind == ir.GroupShuffle && g.Scope == ir.SubGroup && s.isOfLane(old.Args[1], maxRecomputed) {
		w.permute(s.offer(old.Args[0], w.values), s.inEachLane(old.Args[1]))
		s.slots[old] = w.values
		return
	}
	s.flush([]move{{old.Args[0], w.values}})
	switch {
	case g.Kind == ir.GroupShuffle:
		s.offered[old] = w.values
		s.pending = append(s.pending, old)
	case g.Kind == ir.GroupReduce && g.Scope == ir.WorkGroup:
		total := s.Reduce(g.Op, w.totals(func(v *ir.Value, _ *ir.Value) *ir.Value { return s.Reduce(g.Op, v) }))
		if old.Type.Kind == ir.Bool {
			total = s.DoInt(ir.Ne, total, 0)
		}
		s.bindUniform([]*ir.Value{old}, []*ir.Value{total})
	case g.Kind == ir.GroupReduce:
		w.eachSubGroup(0, func(index, v *ir.Value) { w.store(index, s.Splat(s.Reduce(g.Op, v), subGroup)) })
		s.slots[old] = w.values
	default:
		w.scan(g.Scope)
		s.slots[old] = w.values
		if g.Kind == ir.GroupExclusiveScan {
			w.putIdentityBefore(g.Scope)
			s.slots[old] -= size
		}
	}
}

// workspace is the array that one reduction or scan works on.
type workspace struct {
	*splitter
	op     ir.Op
	kind   ir.Kind
	values int64
}

func (w workspace) vector() ir.Type { return w.kind.Vector(subGroup) }

func (w workspace) identity() *ir.Value { return w.Bits(w.vector(), ir.Identity(w.op, w.kind)) }

func (w workspace) subGroups() *ir.Value {
	return w.DoInt(ir.DivU, w.DoInt(ir.Add, w.boxItems(), subGroup-1), subGroup)
}

// firstOf loads vector index of an array, with the identity in place of all but its first n lanes.
func (w workspace) firstOf(slot int64, index, n *ir.Value) *ir.Value {
	lane := ir.IntKind(w.kind.Bits())
	count := w.Splat(w.Resize(ir.SExt, lane, w.DoInt(ir.MinS, n, subGroup)), subGroup)
	return w.Do(ir.Select, w.Do(ir.LtS, w.Steps(count.Type, 1), count), w.loadElement(w.vector(), slot, index), w.identity())
}

func (w workspace) store(index, v *ir.Value) { w.storeElement(w.values, index, v) }

func (w workspace) eachSubGroup(first int64, body func(index, v *ir.Value)) {
	w.For(w.Int(first), w.subGroups(), 1, nil, func(index *ir.Value, _ []*ir.Value) []*ir.Value {
		body(index, w.firstOf(w.values, index, w.Do(ir.Sub, w.boxItems(), w.DoInt(ir.Mul, index, subGroup))))
		return nil
	})
}

// totals returns a vector of what total gives for each sub-group.
func (w workspace) totals(total func(v, index *ir.Value) *ir.Value) *ir.Value {
	slot := w.newSlot(1)
	w.eachSubGroup(0, func(index, v *ir.Value) { w.storeElement(slot, index, total(v, index)) })
	return w.firstOf(slot, w.Int(0), w.subGroups())
}

// prefix scans a vector by doubling steps.
func (w workspace) prefix(v *ir.Value) *ir.Value {
	for d := 1; d < subGroup; d *= 2 {
		v = w.Do(w.op, w.Shuffle(ir.Picks(subGroup, subGroup-d, 1), w.identity(), v), v)
	}
	return v
}

func (w workspace) scan(scope ir.Scope) {
	if scope == ir.SubGroup {
		w.eachSubGroup(0, func(index, v *ir.Value) { w.store(index, w.prefix(v)) })
		return
	}
	before := w.newSlot(1)
	w.storeElement(before, w.Int(0), w.prefix(w.totals(func(v, index *ir.Value) *ir.Value {
		v = w.prefix(v)
		w.store(index, v)
		return w.Extract(v, subGroup-1)
	})))
	w.eachSubGroup(1, func(index, v *ir.Value) {
		earlier := w.loadElement(w.kind.Scalar(), before, w.DoInt(ir.Sub, index, 1))
		w.store(index, w.Do(w.op, w.Splat(earlier, subGroup), v))
	})
}

// putIdentityBefore prepares an inclusive scan to be read one element back.
func (w workspace) putIdentityBefore(scope ir.Scope) {
	identity, scopes := w.Extract(w.identity(), 0), w.Int(1)
	if w.op == ir.FAdd {
		identity = w.Float(identity.Type, 0)
	}
	if scope == ir.SubGroup {
		scopes = w.subGroups()
	}
	w.For(w.Int(0), scopes, 1, nil, func(index *ir.Value, _ []*ir.Value) []*ir.Value {
		w.store(w.DoInt(ir.Sub, w.DoInt(ir.Mul, index, subGroup), 1), identity)
		return nil
	})
}
