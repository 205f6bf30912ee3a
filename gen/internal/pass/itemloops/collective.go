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
	if g.Kind == ir.GroupReduce && old.Type.Kind == ir.Bool && s.sub != nil {
		s.vote(old)
		return
	}
	size := int64(k.Size())
	w := workspace{splitter: s, op: g.Op, kind: k, values: s.newSlot(size)}
	if g.Kind == ir.GroupShuffle && s.varying[old] && s.sub != nil && s.isOfLane(old.Args[1], maxRecomputed) {
		w.permute(s.offer(old.Args[0], w.values), s.inEachLane(old.Args[1]))
		s.slots[old] = w.values
		return
	}
	s.flush([]move{{old.Args[0], w.values}})
	switch isExchange := g.Kind == ir.GroupShuffle || g.Kind == ir.GroupBroadcast; {
	case isExchange && !s.varying[old]:
		from := s.DoInt(ir.And, s.Get(old.Args[1]), s.mostMembers()-1)
		s.bindUniform([]*ir.Value{old}, []*ir.Value{s.loadElement(old.Type, w.values, from)})
	case isExchange:
		s.offered[old] = w.values
		s.pending = append(s.pending, old)
	case g.Kind == ir.GroupReduce:
		total := w.total()
		if old.Type.Kind == ir.Bool {
			total = s.DoInt(ir.Ne, total, 0)
		}
		s.bindUniform([]*ir.Value{old}, []*ir.Value{total})
	default:
		w.scan()
		s.slots[old] = w.values
		if g.Kind == ir.GroupExclusiveScan {
			w.putIdentityBefore()
			s.slots[old] -= size
		}
	}
}

// vote ends a sub-group's segment with a loop that carries the result, which then needs no array.
func (s *splitter) vote(old *ir.Value) {
	op, operand := old.GroupOp().Op, old.Args[0]
	s.takeOutPointers()
	s.unmet[operand.ID]--
	s.flushWith(nil, func(ops []*ir.Value, moves []move) {
		inits := []*ir.Value{s.Bool(op == ir.And)}
		s.bindUniform([]*ir.Value{old}, s.forLanes(s.needsIDs(ops, moves, operand), inits, func(carried []*ir.Value) []*ir.Value {
			s.segment(ops, moves, operand)
			return []*ir.Value{s.Do(op, carried[0], s.Get(operand))}
		}))
	})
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

func (w workspace) total() *ir.Value {
	if w.sub != nil {
		return w.Reduce(w.op, w.firstOf(w.values, w.Int(0), w.members()))
	}
	return w.Reduce(w.op, w.totals(func(v, _ *ir.Value) *ir.Value { return w.Reduce(w.op, v) }))
}

func (w workspace) scan() {
	if w.sub != nil {
		w.store(w.Int(0), w.prefix(w.firstOf(w.values, w.Int(0), w.members())))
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
func (w workspace) putIdentityBefore() {
	identity := w.Extract(w.identity(), 0)
	if w.op == ir.FAdd {
		identity = w.Float(identity.Type, 0)
	}
	w.store(w.Int(-1), identity)
}
