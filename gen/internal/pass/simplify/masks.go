package simplify

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// findMaskCells returns the words that are read only to be unpacked, each with the type of its mask.
// That is how an array holds masks, and a register can hold them unpacked.
func findMaskCells(f *ir.Func, cells map[*ir.Value][]cell) map[cell]ir.Type {
	masks, uses := map[cell]ir.Type{}, f.Uses()
	f.Body.Walk(func(v *ir.Value) {
		if v.Op == ir.MaskFromBits && v.Args[0].Op == ir.Load && !usesCopy(v.Args[0]) && cells[v.Args[0].Args[0].Root()] != nil {
			if c := cellOf(v.Args[0]); masks[c] == v.Type || masks[c] == (ir.Type{}) {
				masks[c] = v.Type
				uses[v.Args[0].ID]--
			}
		}
	})
	for c := range masks {
		whole := slices.Contains(cells[c.alloca], c)
		f.Body.Walk(func(v *ir.Value) {
			if (v.Op == ir.Load || v.Op == ir.Store) && v.Args[0].Root() == c.alloca && !usesCopy(v) && cellOf(v).overlaps(c) && !storesZero(v) {
				whole = whole && cellOf(v) == c && (v.Op == ir.Store || uses[v.ID] == 0)
			}
		})
		if !whole {
			delete(masks, c)
		}
	}
	return masks
}

// zero returns the value of a cell that is cleared.
func (p *promoter) zero(c cell) *ir.Value {
	if t, ok := p.masks[c]; ok {
		return p.Const(t, 0)
	}
	return p.Const(c.typ, 0)
}
