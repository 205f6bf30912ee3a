package itemloops

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// move stores an old value in each item's element of a scratch array.
type move struct {
	value *ir.Value
	slot  int64
}

// item is the work-item that a segment's loops have come to.
type item struct {
	id     [3]*ir.Value
	linear *ir.Value  // in the box
	member *ir.Value  // among the items that the splitter runs
	body   *ir.Region // of the innermost loop
	ready  map[*ir.Value]bool
}

// inputs visits what a pending operation needs. A shuffle's operand is in its array already.
func (s *splitter) inputs(v *ir.Value, visit func(*ir.Value)) {
	if _, offered := s.offered[v]; offered {
		visit(v.Args[1])
		return
	}
	v.EachUse(visit)
}

// standsAlone reports whether v is a branch on the ids, such as one that loads a halo, that shares no value with
// the pending segment or with what follows. In loops of its own, its test becomes a bound without cutting up the rest.
func (s *splitter) standsAlone(v *ir.Value) bool {
	if v.Op != ir.If || len(v.Results) > 0 || s.recompute[v.Cond()] == 0 || s.mode != ir.Items || !s.Func.Kernel.Groups {
		return false
	}
	return len(s.outliving()) == 0
}

// outliving returns the values of the pending segment that are used after it.
func (s *splitter) outliving() (defs []*ir.Value) {
	met := map[*ir.Value]int{}
	for _, op := range s.pending {
		s.inputs(op, func(used *ir.Value) { met[used]++ })
	}
	for _, op := range s.pending {
		defs = append(defs, op.Defs()...)
	}
	return slices.DeleteFunc(defs, func(def *ir.Value) bool { return met[def] >= s.unmet[def.ID] })
}

// flush emits the pending segment, followed for each item by moves.
func (s *splitter) flush(moves []move) {
	s.takeOutPointers()
	s.flushWith(moves, func(ops []*ir.Value, moves []move) {
		switch {
		case len(ops)+len(moves) == 0:
		case s.sub != nil:
			s.forLanes(s.needsIDs(ops, moves), nil, func([]*ir.Value) []*ir.Value {
				s.segment(ops, moves)
				return nil
			})
		case slices.ContainsFunc(ops, func(v *ir.Value) bool { return v.Has(isSubGroupSync) }):
			s.forSubGroups(ops, moves)
		default:
			s.forItems(func() { s.segment(ops, moves) })
		}
	})
}

// flushWith is flush with a function that emits the loops. It is also given the moves of what later segments use.
func (s *splitter) flushWith(moves []move, emit func(ops []*ir.Value, moves []move)) {
	ops, pos := s.pending, s.Pos
	s.pending = nil
	for _, v := range ops {
		s.inputs(v, func(used *ir.Value) { s.unmet[used.ID]-- })
	}
	for _, m := range moves {
		s.unmet[m.value.ID]--
	}
	moves = slices.DeleteFunc(moves, func(m move) bool {
		slot, kept := s.slots[m.value]
		return kept && slot == m.slot
	})
	var kept []*ir.Value
	for _, v := range ops {
		for _, def := range v.Defs() {
			if s.unmet[def.ID] > 0 {
				kept = append(kept, def.Root())
			}
		}
	}
	// A span is refetched as its root, which may be from before the segment.
	kept = slices.DeleteFunc(kept, func(v *ir.Value) bool { return s.outer[v] || s.recompute[v] > 0 })
	for _, v := range kept {
		if slot := s.slotOf(v); v.Op != ir.Alloca {
			moves = append(moves, move{v, slot})
		}
	}
	if len(ops) > 0 {
		s.Pos = ops[0].Pos
	}
	emit(ops, moves)
	s.Pos = pos
	for _, v := range kept {
		if !s.varying[v] && v.Op != ir.Alloca {
			s.bindUniform([]*ir.Value{v}, []*ir.Value{s.loadElement(v.Type, s.slots[v], s.Int(0))})
		}
	}
	for _, v := range ops {
		if v.Op == ir.Span && s.outer[v.Root()] {
			s.bindUniform([]*ir.Value{v}, []*ir.Value{s.Get(v.Root())})
		}
	}
}

// segment emits ops and moves for the current item, for which it also makes the values in needed available.
func (s *splitter) segment(ops []*ir.Value, moves []move, needed ...*ir.Value) {
	for _, v := range ops {
		for _, def := range v.Defs() {
			s.item.ready[def] = true
		}
	}
	for _, v := range ops {
		s.inputs(v, func(used *ir.Value) {
			if used.Region.Depth <= v.Region.Depth {
				s.fetch(used)
			}
		})
	}
	for _, m := range moves {
		s.fetch(m.value)
	}
	for _, v := range needed {
		s.fetch(v)
	}
	s.VisitUnder(ops)
	for _, m := range moves {
		s.storeElement(m.slot, s.indexIn(m.slot), s.Get(m.value))
	}
}

// indexIn returns the current item's index in a scratch array.
func (s *splitter) indexIn(slot int64) *ir.Value {
	if slot >= s.ownSlots {
		return s.item.member
	}
	return s.item.linear
}

func (s *splitter) forItems(body func()) {
	s.item = &item{linear: s.Int(0), ready: map[*ir.Value]bool{}}
	var nest func(dim int)
	nest = func(dim int) {
		loop := s.For(s.Int(0), s.boxSize(dim), 1, nil, func(id *ir.Value, _ []*ir.Value) []*ir.Value {
			s.item.id[dim], s.item.linear = id, s.Do(ir.Add, s.Do(ir.Mul, s.item.linear, s.boxSize(dim)), id)
			if dim > 0 {
				nest(dim - 1)
			} else {
				s.item.member, s.item.body = s.item.linear, id.Region
				body()
			}
			return nil
		})
		if dim == 0 {
			loop.Mode = s.mode
		} else if s.mode == ir.Items {
			loop.Mode = ir.Rows
		}
	}
	nest(2)
	s.item = nil
}

// fetch makes a value from before the segment available to the current item.
func (s *splitter) fetch(v *ir.Value) {
	if s.outer[v] || s.item.ready[v] {
		return
	}
	s.item.ready[v] = true
	switch {
	case v.Op == ir.LocalID:
		s.Set(v, s.item.id[v.Aux])
	case v.Op == ir.ArenaOffset:
		s.Set(v, s.arenaOffset())
	case s.idInSubGroup(v) != nil:
		s.Set(v, s.idInSubGroup(v))
	case s.recompute[v] > 0:
		for _, arg := range v.Args {
			s.fetch(arg)
		}
		s.Copy(v)
	case v.Op == ir.Span:
		s.fetch(v.Args[0])
		s.Set(v, s.Get(v.Args[0]))
	case v.Op == ir.Alloca:
		s.Set(v, s.scratch())
	default:
		s.Set(v, s.loadElement(v.Type, s.slots[v], s.indexIn(s.slots[v])))
	}
}

// copyOp copies an operation for the current item, or for the whole group if there is none.
func (s *splitter) copyOp(old *ir.Value) {
	switch {
	case old.Op == ir.Check:
		id := s.Int(0)
		if s.item != nil {
			id = s.item.linear
		} else if s.sub != nil {
			id = s.sub.first
		}
		s.HandTo(old, s.Like(old, old.Type, append(s.GetAll(old.Args), id)...))
	case s.idInSubGroup(old) != nil:
		s.Set(old, s.idInSubGroup(old))
	case old.Op == ir.Collective:
		s.Set(old, s.shuffled(old))
	case s.livesInScratch(old):
		s.Set(old, s.scratch())
	case old.Op == ir.Span && s.livesInScratch(old.Root()):
		s.Set(old, s.scratch())
	case (old.Op.Reads() || old.Op.Writes()) && s.livesInScratch(old.Args[0].Root()):
		alloca, args := old.Args[0].Root(), s.GetAll(old.Args)
		args[0], args[1] = s.scratch(), s.Do(ir.Add, s.element(s.slots[alloca], s.indexIn(s.slots[alloca]), alloca.Aux), args[1])
		s.Set(old, s.Like(old, old.Type, args...))
	default:
		old.EachUse(s.refuseLoosePointer(old))
		s.Copy(old)
	}
}

// livesInScratch reports whether v is a private array that crosses a barrier, with a copy for each item.
func (s *splitter) livesInScratch(v *ir.Value) bool {
	_, kept := s.slots[v]
	return kept && v.Op == ir.Alloca
}

// refuseLoosePointer refuses a choice that a pointer into scratch memory would flow through without its offset.
func (s *splitter) refuseLoosePointer(op *ir.Value) func(*ir.Value) {
	return func(used *ir.Value) {
		chosen := op.Op == ir.Select || op.IsLoop() && slices.Contains(op.Args, used) ||
			slices.ContainsFunc(op.Regions, func(r *ir.Region) bool { return slices.Contains(r.Out, used) })
		if chosen && s.livesInScratch(used.Root()) {
			panic(ir.Errorf(op.Pos, "an array that crosses a barrier cannot be chosen at run time; index one array with an offset instead"))
		}
	}
}
