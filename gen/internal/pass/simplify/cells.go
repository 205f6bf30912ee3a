package simplify

import (
	"cmp"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// cell is a piece of an Alloca that becomes one SSA value.
type cell struct {
	alloca *ir.Value
	offset int64
	typ    ir.Type
}

// maxCells bounds the values that one Alloca becomes.
const maxCells = 128

// cellOf returns the piece that a Load or Store of constant offset touches.
func cellOf(access *ir.Value) cell {
	offset, _ := access.Args[1].Int()
	return cell{access.Args[0].Root(), offset, access.Accessed()}
}

// size counts a mask as one byte: it is never really stored, and its lanes would overrun its Go type.
func (c cell) size() int64 {
	if c.typ.Kind == ir.Bool {
		return 1
	}
	return int64(c.typ.Size())
}

func (c cell) end() int64 { return c.offset + c.size() }

func (c cell) covers(d cell) bool { return c.offset <= d.offset && d.end() <= c.end() }

func (c cell) overlaps(d cell) bool { return c.offset < d.end() && d.offset < c.end() }

// lanesIn returns the lanes of c that d overlaps, and whether those are whole lanes.
func (c cell) lanesIn(d cell) (first, n int, whole bool) {
	lo, hi, size := max(d.offset, c.offset)-c.offset, min(d.end(), c.end())-c.offset, int64(c.typ.Kind.Size())
	return int(lo / size), int((hi - lo) / size), lo%size == 0 && hi%size == 0
}

// holds reports whether an access to d can be served from the value of c.
func (c cell) holds(d cell) bool {
	if c == d {
		return true
	}
	plain := func(k ir.Kind) bool { return k.IsInt() || k.IsFloat() }
	_, _, whole := c.lanesIn(d)
	return c.covers(d) && whole && plain(c.typ.Kind) && plain(d.typ.Kind) && c.typ.Kind.Size() == d.typ.Kind.Size()
}

func storesZero(v *ir.Value) bool { return v.Op == ir.Store && v.Args[2].Is(0) }

// findCells returns the cells of each Alloca that is only loaded and stored, at constant offsets.
func findCells(f *ir.Func) map[*ir.Value][]cell {
	accesses, escapes := map[*ir.Value][]*ir.Value{}, map[*ir.Value]bool{}
	f.Body.Walk(func(v *ir.Value) {
		used := v.Args
		switch {
		case v.Op == ir.Span:
			return
		case usesCopy(v):
			used = used[2:]
		case (v.Op == ir.Load || v.Op == ir.Store) && v.Args[1].Op == ir.Const:
			accesses[v.Args[0].Root()] = append(accesses[v.Args[0].Root()], v)
			used = used[2:]
		}
		for _, r := range v.Regions {
			used = slices.Concat(used, r.Out)
		}
		for _, arg := range used {
			if arg.Type.Kind == ir.Ptr {
				escapes[arg.Root()] = true
			}
		}
	})
	all := map[*ir.Value][]cell{}
	for root, list := range accesses {
		if root.Op == ir.Alloca && !escapes[root] && f.Body.Contains(root) {
			if cells, ok := partition(list); ok {
				all[root] = cells
			}
		}
	}
	return all
}

// partition picks the largest accesses as cells. Stores of zero take any shape, so they pick none.
func partition(accesses []*ir.Value) (cells []cell, ok bool) {
	slices.SortStableFunc(accesses, func(x, y *ir.Value) int { return cmp.Compare(cellOf(y).size(), cellOf(x).size()) })
	for _, v := range accesses {
		piece := cellOf(v)
		i := slices.IndexFunc(cells, piece.overlaps)
		switch {
		case storesZero(v):
		case i < 0 && len(cells) < maxCells:
			cells = append(cells, piece)
		case i < 0 || !cells[i].holds(piece):
			return nil, false
		}
	}
	for _, v := range accesses {
		for _, c := range cells {
			if _, _, whole := c.lanesIn(cellOf(v)); c.overlaps(cellOf(v)) && !whole {
				return nil, false
			}
		}
	}
	return cells, true
}
