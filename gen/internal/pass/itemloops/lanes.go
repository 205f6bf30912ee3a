package itemloops

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/internal/groupframe"
)

// forLanes emits a segment's loop over the items of the sub-group, and returns its results. If the segment needs their ids
// and the sub-group may span several rows, each row gets a turn of that loop, so that X rises by one and memory is read in order.
func (s *splitter) forLanes(needsIDs bool, inits []*ir.Value, body func(carried []*ir.Value) []*ir.Value) []*ir.Value {
	sub := s.sub
	over := func(start, end *ir.Value, inits []*ir.Value, itemAt func(i *ir.Value) *item) []*ir.Value {
		loop := s.For(start, end, 1, inits, func(i *ir.Value, carried []*ir.Value) []*ir.Value {
			s.item = itemAt(i)
			s.item.body = i.Region
			return body(carried)
		})
		loop.Mode, s.item = s.mode, nil
		return loop.Results
	}
	if sub.tiles != ir.AnyTiles || !needsIDs {
		return over(s.Int(0), sub.size, inits, func(lane *ir.Value) *item {
			return s.itemInLane(lane, [3]*ir.Value{s.Do(ir.Add, sub.id[0], lane), sub.id[1], sub.id[2]})
		})
	}
	width := s.boxSize(0)
	firstRow, _ := s.divideID(sub.first, width)
	lastRow, _ := s.divideID(s.DoInt(ir.Add, s.Do(ir.Add, sub.first, sub.size), -1), width)
	return s.For(firstRow, s.DoInt(ir.Add, lastRow, 1), 1, inits, func(row *ir.Value, carried []*ir.Value) []*ir.Value {
		z, y := s.divideID(row, s.boxSize(1))
		shift := s.Do(ir.Sub, sub.first, s.Do(ir.Mul, row, width)) // x = lane + shift
		start, end := s.DoInt(ir.MaxS, shift, 0), s.Do(ir.MinS, width, s.Do(ir.Add, shift, sub.size))
		return over(start, end, carried, func(x *ir.Value) *item { return s.itemInLane(s.Do(ir.Sub, x, shift), [3]*ir.Value{x, y, z}) })
	}).Results
}

func (s *splitter) itemInLane(lane *ir.Value, id [3]*ir.Value) *item {
	return &item{id: id, linear: s.Do(ir.Add, s.sub.first, lane), member: lane, ready: map[*ir.Value]bool{}}
}

// takeFromFirstItem makes a scalar of a value that the sub-group shares though it is computed or kept for each item, such as id/32.
func (s *splitter) takeFromFirstItem(v *ir.Value) {
	s.item = s.itemInLane(s.Int(0), s.sub.id)
	s.fetch(v)
	s.item = nil
	s.setOuter(v)
}

// needsIDs reports whether a segment uses an item's X, Y or Z, other than for its lane or its linear id.
func (s *splitter) needsIDs(ops []*ir.Value, moves []move, needed ...*ir.Value) bool {
	var follows func(v *ir.Value) bool
	follows = func(v *ir.Value) bool {
		if v.Op == ir.Span && s.recompute[v] == 0 { // it is refetched as its root
			return follows(v.Args[0])
		}
		if s.outer[v] || s.recompute[v] == 0 || s.sub.isLane(v) || isLinearID(v) {
			return false
		}
		return v.Op == ir.LocalID || slices.ContainsFunc(v.Args, follows)
	}
	for _, v := range ops {
		s.inputs(v, func(used *ir.Value) { needed = append(needed, used) })
	}
	return slices.ContainsFunc(needed, follows) || slices.ContainsFunc(moves, func(m move) bool { return follows(m.value) })
}

// divideID divides an id by a size with a multiplication. Let m*size = 2^20 + e with 0 < e <= size. Then id*m / 2^20
// exceeds id/size by id*e / (size * 2^20), which is below 1/size since id*e < 2^10 * 2^10, and so has the same floor.
func (s *splitter) divideID(id, size *ir.Value) (quotient, remainder *ir.Value) {
	const shift, mask = 20, groupframe.MaxItems - 1
	m := s.DoInt(ir.Add, s.Do(ir.DivU, s.Int(1<<shift), size), 1)
	quotient = s.DoInt(ir.ShrU, s.Do(ir.Mul, id, m), shift)
	return s.DoInt(ir.And, quotient, mask), s.DoInt(ir.And, s.Do(ir.Sub, id, s.Do(ir.Mul, quotient, size)), mask) // the masks only show the ranges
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
