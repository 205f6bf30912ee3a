package itemloops

import (
	"maps"
	"slices"
	"unsafe"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/internal/groupframe"
)

// A segment in which sub-groups meet is run for one sub-group after another, by a splitter of its own. What a sub-group
// shares is then a scalar, and the branches and loops that it takes as a whole are real ones:
//
//	for first := 0; first < items; first += 32 {
//		for lane := range 32 { hit = hit || test(node, lane) }
//		if hit { node = ... }
//	}

// oneSubGroup is the sub-group that the loop has come to.
type oneSubGroup struct {
	subGroups
	first, size *ir.Value    // its first item's linear id, and its number of items
	id          [3]*ir.Value // of its first item, if it lies in one row
}

// forSubGroups emits such a segment twice: for rows of whole sub-groups, where every loop
// over items has constant bounds and X rises by one, and for any other tile.
func (s *splitter) forSubGroups(ops []*ir.Value, moves []move) {
	kernel := s.Func.Kernel
	best, sizes := analyzeSubGroups(s.old, max(kernel.Tiles, ir.AlignedRows)), s.boxSize(0)
	if aligned := analyzeSubGroups(s.old, ir.AlignedTiles); s.old.Body.Has(func(v *ir.Value) bool {
		return aligned.Varying[v] != best.Varying[v] || aligned.isLane(v) != best.isLane(v)
	}) {
		origin, tile := s.boxField(ir.I64, unsafe.Offsetof(layout.Origin)), s.boxField(ir.I64, unsafe.Offsetof(layout.LocalRange))
		best, sizes = aligned, s.Do(ir.Or, sizes, s.Do(ir.Or, origin, tile))
	}
	start, end := kernel.ScratchBytes, kernel.ScratchBytes
	version := func(analysis subGroups, whole bool) func() []*ir.Value {
		return func() []*ir.Value {
			kernel.ScratchBytes = start
			s.loopOverSubGroups(analysis, whole, func(sub *oneSubGroup) { s.runSubGroup(sub, ops, moves) })
			end = max(end, kernel.ScratchBytes)
			return nil
		}
	}
	s.If(s.DoInt(ir.Eq, s.DoInt(ir.And, sizes, subGroup-1), 0), version(best, true), version(analyzeSubGroups(s.old, kernel.Tiles), false))
	kernel.ScratchBytes = end
}

func (s *splitter) loopOverSubGroups(analysis subGroups, whole bool, body func(*oneSubGroup)) {
	count := func(end *ir.Value, step int64, body func(i *ir.Value)) {
		s.For(s.Int(0), end, step, nil, func(i *ir.Value, _ []*ir.Value) []*ir.Value {
			body(i)
			return nil
		})
	}
	sizeFrom := func(first, end *ir.Value) *ir.Value {
		if whole {
			return s.Int(subGroup)
		}
		return s.DoInt(ir.MinS, s.Do(ir.Sub, end, first), subGroup)
	}
	if analysis.tiles == ir.AnyTiles {
		count(s.boxItems(), subGroup, func(first *ir.Value) {
			body(&oneSubGroup{subGroups: analysis, first: first, size: sizeFrom(first, s.boxItems())})
		})
		return
	}
	count(s.boxSize(2), 1, func(z *ir.Value) {
		count(s.boxSize(1), 1, func(y *ir.Value) {
			row := s.Do(ir.Mul, s.Do(ir.Add, s.Do(ir.Mul, z, s.boxSize(1)), y), s.boxSize(0))
			count(s.boxSize(0), subGroup, func(x *ir.Value) {
				body(&oneSubGroup{subGroups: analysis, first: s.Do(ir.Add, row, x), size: sizeFrom(x, s.boxSize(0)), id: [3]*ir.Value{x, y, z}})
			})
		})
	})
}

// runSubGroup emits a segment and its moves for one sub-group.
func (s *splitter) runSubGroup(sub *oneSubGroup, ops []*ir.Value, moves []move) {
	inner := &splitter{
		Copier: s.Copier, old: s.old, sub: sub, varying: sub.Varying, mode: s.mode, hasSync: true, unmet: make([]int, len(s.unmet)),
		outer: maps.Clone(s.outer), recompute: maps.Clone(s.recompute), slots: maps.Clone(s.slots), offered: maps.Clone(s.offered),
		successor: map[*ir.Value]*ir.Value{}, ownSlots: int64(s.Func.Kernel.ScratchBytes),
	}
	s.Visit = inner.copyOp
	defer func() { s.Visit = s.copyOp }()
	use := func(v *ir.Value) {
		inner.unmet[v.ID]++
		isEarlier := v.Region.Depth <= ops[0].Region.Depth && !slices.Contains(ops, v.Definer())
		if isEarlier && !inner.varying[v] && !isPointer(v) {
			inner.takeFromFirstItem(v)
		}
	}
	for _, v := range ops {
		for _, def := range v.Defs() {
			if def.Op != ir.Alloca { // the others get to their arrays by the moves
				delete(inner.slots, def)
			}
		}
		s.inputs(v, use)
	}
	for _, m := range moves {
		inner.unmet[m.value.ID]++
	}
	inner.sequence(ops)
	inner.flush(slices.Clone(moves))
}

// takeFromFirstItem makes a scalar of a value that the sub-group shares though it is computed or kept for each item, such as id/32.
func (s *splitter) takeFromFirstItem(v *ir.Value) {
	s.item = s.itemInLane(s.Int(0))
	s.fetch(v)
	s.item = nil
	s.setOuter(v)
}

// forLanes emits a loop over the items of the sub-group, and returns its results.
func (s *splitter) forLanes(inits []*ir.Value, body func(carried []*ir.Value) []*ir.Value) []*ir.Value {
	loop := s.For(s.Int(0), s.sub.size, 1, inits, func(lane *ir.Value, carried []*ir.Value) []*ir.Value {
		s.item = s.itemInLane(lane)
		return body(carried)
	})
	loop.Mode, s.item = s.mode, nil
	return loop.Results
}

func (s *splitter) itemInLane(lane *ir.Value) *item {
	it := &item{id: s.sub.id, linear: s.Do(ir.Add, s.sub.first, lane), member: lane, body: lane.Region, ready: map[*ir.Value]bool{}}
	if s.sub.tiles != ir.AnyTiles {
		it.id[0] = s.Do(ir.Add, it.id[0], lane)
		return it
	}
	var row *ir.Value
	row, it.id[0] = s.divideID(it.linear, s.boxSize(0))
	it.id[2], it.id[1] = s.divideID(row, s.boxSize(1))
	return it
}

// divideID divides an id by a size, with a multiplication in each lane. Let m*size = 2^20 + e with 0 < e <= size. Then
// id*m / 2^20 exceeds id/size by id*e / (size * 2^20), which is below 1/size since id*e < 2^10 * 2^10, and so has the same floor.
func (s *splitter) divideID(id, size *ir.Value) (quotient, remainder *ir.Value) {
	const shift, mask = 20, groupframe.MaxItems - 1
	size = s.DoInt(ir.Add, s.DoInt(ir.And, s.DoInt(ir.Sub, size, 1), mask), 1) // the masks only show the ranges
	m := s.DoInt(ir.Add, s.Do(ir.DivU, s.Int(1<<shift), size), 1)
	quotient = s.DoInt(ir.ShrU, s.Do(ir.Mul, s.DoInt(ir.And, id, mask), m), shift)
	return s.DoInt(ir.And, quotient, mask), s.DoInt(ir.And, s.Do(ir.Sub, id, s.Do(ir.Mul, quotient, size)), mask)
}

// idInSubGroup returns the current item's v if that is its linear id or its lane, which the loops count directly, and otherwise nil.
func (s *splitter) idInSubGroup(v *ir.Value) *ir.Value {
	switch {
	case s.sub == nil || s.item == nil:
		return nil
	case s.sub.isLane(v):
		return s.item.member
	case isLinearID(v):
		return s.item.linear
	}
	return nil
}
