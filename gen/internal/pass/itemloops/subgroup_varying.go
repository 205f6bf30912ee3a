package itemloops

import (
	"slices"
	"unsafe"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/ir"
)

// subGroups finds the values that may differ within one sub-group, in the tiles that it assumes.
type subGroups struct {
	Varying
	tiles ir.Tiles
}

func analyzeSubGroups(f *ir.Func, tiles ir.Tiles) subGroups {
	s := subGroups{Varying{}, tiles}
	s.grow(f, s.visit)
	return s
}

func (s subGroups) visit(v *ir.Value) {
	if !s.isShared(v) {
		s.Varying.visit(v)
	}
}

// isShared reports whether a sub-group has one value of v, even if not of its operands.
func (s subGroups) isShared(v *ir.Value) bool {
	switch v.Op {
	case ir.LocalID:
		return v.Aux > 0 && s.tiles >= ir.AlignedRows
	case ir.Collective:
		return s.givesOneValue(v)
	case ir.LtS, ir.LtU:
		return s.isRun(v.Args[0]) && s.isMultiple(v.Args[1], 0) || s.isMultiple(v.Args[0], 1) && s.isRun(v.Args[1])
	case ir.LeS, ir.LeU:
		return s.isRun(v.Args[0]) && s.isMultiple(v.Args[1], 1) || s.isMultiple(v.Args[0], 0) && s.isRun(v.Args[1])
	case ir.DivU, ir.And:
		return s.isRun(v.Args[0]) && s.isMultiple(v.Args[1], 0)
	case ir.ShrS, ir.ShrU:
		count, fixed := v.Args[1].Bits()
		return fixed && uint64(subGroup-1)>>count == 0 && s.isRun(v.Args[0])
	}
	return false
}

// isLane reports whether v is an item's id in its sub-group.
func (s subGroups) isLane(v *ir.Value) bool {
	return v.Type == ir.I64.Scalar() && (v.Op == ir.And && v.Args[1].Is(subGroup-1) || v.Op == ir.RemU && v.Args[1].Is(subGroup)) && s.isRun(v.Args[0])
}

// isRun reports whether the items of a sub-group have consecutive values of v, from a multiple of its size.
func (s subGroups) isRun(v *ir.Value) bool {
	if isLinearID(v) {
		return true
	}
	rest := affine.Decompose(v)
	rest.Terms = slices.DeleteFunc(rest.Terms, s.isWhole)
	if rest.Const%subGroup != 0 || len(rest.Terms) != 1 || rest.Terms[0].Scale != 1 {
		return false
	}
	id := rest.Terms[0].Value
	if id.Op == ir.Trunc || id.Op == ir.SExt || id.Op == ir.ZExt {
		return s.isRun(id.Args[0])
	}
	return isLocalID(id, 0) && s.tiles >= ir.AlignedRows
}

// isMultiple reports whether v + plus is a multiple of a sub-group's size that all its items share.
func (s subGroups) isMultiple(v *ir.Value, plus int64) bool {
	l := affine.Decompose(v)
	return (l.Const+plus)%subGroup == 0 && !slices.ContainsFunc(l.Terms, func(t affine.Term) bool { return !s.isWhole(t) })
}

// isWhole is isMultiple for one term.
func (s subGroups) isWhole(t affine.Term) bool {
	switch v := t.Value; {
	case s.Varying[v]:
		return false
	case t.Scale%subGroup == 0:
		return true
	case isRowsBefore(v):
		return s.tiles >= ir.AlignedRows
	case v.Op == ir.Mul:
		return s.isMultiple(v.Args[0], 0) || s.isMultiple(v.Args[1], 0)
	default:
		return s.tiles >= ir.AlignedTiles && (isField(v, unsafe.Offsetof(layout.Origin)) || isField(v, unsafe.Offsetof(layout.LocalRange)))
	}
}

func isField(v *ir.Value, offset uintptr) bool { return v.Op == ir.BoxField && v.Aux == int64(offset) }

func isLocalID(v *ir.Value, dim int) bool { return v.Op == ir.LocalID && v.Aux == int64(dim) }

// isOf reports whether v is op of two operands that match, in either order.
func isOf(v *ir.Value, op ir.Op, first, second func(*ir.Value) bool) bool {
	return v.Op == op && (first(v.Args[0]) && second(v.Args[1]) || first(v.Args[1]) && second(v.Args[0]))
}

// isLinearID reports whether v is an item's LocalLinearID.
func isLinearID(v *ir.Value) bool { return isIDFrom(v, 0) }

// isRowsBefore reports whether v is the LocalLinearID of the first item in a row.
func isRowsBefore(v *ir.Value) bool { return isStartOf(v, 0) }

// isIDFrom reports whether v numbers an item within the dimensions from dim up.
func isIDFrom(v *ir.Value, dim int) bool {
	own := func(v *ir.Value) bool { return isLocalID(v, dim) }
	if dim == len(layout.Size)-1 {
		return own(v)
	}
	return isOf(v, ir.Add, own, func(v *ir.Value) bool { return isStartOf(v, dim) })
}

func isStartOf(v *ir.Value, dim int) bool {
	return isOf(v, ir.Mul, func(v *ir.Value) bool { return isField(v, sizeOffset(dim)) }, func(v *ir.Value) bool { return isIDFrom(v, dim+1) })
}
