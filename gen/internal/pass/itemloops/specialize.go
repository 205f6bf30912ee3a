package itemloops

import (
	"math"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/simplify"
	"github.com/lanes/lanes/internal/groupframe"
)

// A tile's size is given at launch, but a kernel that indexes a local array by its local id shows the
// size that it was written for. Such a kernel is compiled twice: for exactly that tile, where loops over
// items have constant bounds and need no tails or checks, and for any other.

// leastLikelyRow is the shortest row of items that is worth a second copy of the kernel.
const leastLikelyRow = 8

// likelyTile returns the largest tile that the kernel's constant bounds allow, if they bound every id that it uses by itself.
func likelyTile(f *ir.Func) (tile [3]int64, ok bool) {
	tile = [3]int64{math.MaxInt64, math.MaxInt64, math.MaxInt64}
	var used [3]bool
	linear := int64(math.MaxInt64)
	f.Body.Walk(func(v *ir.Value) {
		if v.Op == ir.LocalID {
			used[v.Aux] = true
		}
		if v.Op != ir.Check || v.Args[0].Op != ir.LtU {
			return
		}
		index := affine.Decompose(v.Args[0].Args[0])
		bound, constant := v.Args[0].Args[1].Int()
		ids, rest := index.Split(ir.LocalID.Is)
		if !constant || len(ids.Terms) != 1 || ids.Terms[0].Scale <= 0 || rest.Const < 0 {
			return
		}
		id, most := ids.Terms[0], (bound-rest.Const+ids.Terms[0].Scale-1)/ids.Terms[0].Scale
		if len(rest.Terms) == 0 {
			tile[id.Value.Aux] = min(tile[id.Value.Aux], most)
		} else if id.Value.Aux == 0 && len(rest.Terms) == 1 && isRowStart(rest.Terms[0].Value) {
			linear = min(linear, most)
		}
	})
	if tile[0] == math.MaxInt64 {
		tile, used = [3]int64{linear, 1, 1}, [3]bool{true}
	}
	items := int64(1)
	for dim := range tile {
		// A linear id uses all three dimensions, also where the tile has only those that are bounded.
		if !used[dim] || used[2] && tile[dim] == math.MaxInt64 {
			tile[dim] = 1
		}
		if tile[dim] < 1 || tile[dim] > groupframe.MaxItems {
			return tile, false
		}
		items *= tile[dim]
	}
	return tile, tile[0] >= leastLikelyRow && items <= groupframe.MaxItems
}

// isRowStart reports whether v is a multiple of the tile's width, as in LocalLinearID.
func isRowStart(v *ir.Value) bool {
	isWidth := func(arg *ir.Value) bool { return arg.Op == ir.BoxField && arg.Aux == int64(sizeOffset(0)) }
	return v.Op == ir.Mul && (isWidth(v.Args[0]) || isWidth(v.Args[1]))
}

// specialize returns f, which has no work-item operations left, with a second copy for one tile.
func specialize(f *ir.Func, tile [3]int64) *ir.Func {
	c := simplify.NewCopier(f)
	sizes, matches := map[int64]*ir.Value{}, c.Bool(true)
	for dim, size := range tile {
		offset := int64(sizeOffset(dim))
		sizes[offset] = c.Int(size)
		matches = c.Do(ir.And, matches, c.Do(ir.Eq, c.OpAux(ir.BoxField, ir.I64.Scalar(), offset), sizes[offset]))
	}
	c.If(matches, func() []*ir.Value {
		c.Visit = func(old *ir.Value) {
			if old.Op == ir.BoxField && sizes[old.Aux] != nil {
				c.Set(old, sizes[old.Aux])
			} else {
				c.Copy(old)
			}
		}
		return c.Inline(f.Body)
	}, func() []*ir.Value {
		c.Visit = c.Copy
		return c.Inline(f.Body)
	})
	return c.Func
}
