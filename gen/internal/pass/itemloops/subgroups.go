package itemloops

import (
	"maps"
	"slices"
	"unsafe"

	"github.com/lanes/lanes/gen/internal/ir"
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
	id          [3]*ir.Value // of its first item
}

// forSubGroups emits such a segment for each kind of tile. Where rows are whole sub-groups, every loop over items has constant
// bounds, and a sub-group shares its Y. Where whole sub-groups span rows, those loops that need no ids still have. Then come the rest.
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
	isWhole := func(n *ir.Value) *ir.Value { return s.DoInt(ir.Eq, s.DoInt(ir.And, n, subGroup-1), 0) }
	general := analyzeSubGroups(s.old, kernel.Tiles)
	s.If(isWhole(sizes), version(best, true), func() []*ir.Value {
		if kernel.Tiles != ir.AnyTiles {
			return version(general, false)()
		}
		return s.If(isWhole(s.boxItems()), version(general, true), version(general, false))
	})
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
		// These divisions are made once: the builder shares them with those in the loops.
		s.divideID(s.Int(0), s.boxSize(0))
		s.divideID(s.Int(0), s.boxSize(1))
		count(s.boxItems(), subGroup, func(first *ir.Value) {
			row, x := s.divideID(first, s.boxSize(0))
			z, y := s.divideID(row, s.boxSize(1))
			body(&oneSubGroup{subGroups: analysis, first: first, size: sizeFrom(first, s.boxItems()), id: [3]*ir.Value{x, y, z}})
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
		successor: map[*ir.Value]*ir.Value{}, tenant: map[int64]*ir.Value{}, ownSlots: int64(s.Func.Kernel.ScratchBytes),
	}
	s.Visit = inner.copyOp
	defer func() { s.Visit = s.copyOp }()
	use := func(v *ir.Value) {
		inner.unmet[v.ID]++
		isEarlier := v.Region.Depth <= ops[0].Region.Depth && !slices.Contains(ops, v.Definer())
		if isEarlier && inner.becomesOuter(v) {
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
