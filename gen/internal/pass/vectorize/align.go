package vectorize

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// alignedTrips is the fewest trips that repay aligning their stores.
const alignedTrips = 6

// misalignedStore returns a contiguous store that does not begin at the start of its slice, as in the rows of a
// stencil, or nil. Go aligns all but small allocations, so the other stores are mostly aligned already.
func (g *guard) misalignedStore() *access {
	i := slices.IndexFunc(g.accesses, func(a *access) bool {
		return a.Op == ir.Store && a.Region == g.body && g.sameStride(a, a) && a.stride == a.size && !g.isPrivate(a.ptr()) &&
			a.ptr().Root().Op != ir.Alloca && !g.first.Value(a.Args[1]).Is(0)
	})
	if i < 0 || g.loop.Mode != ir.Marked || g.target.VectorBytes <= 16 || g.widths[0]*int(g.accesses[i].size) < 2*g.target.VectorBytes {
		return nil
	}
	return g.accesses[i]
}

// stageThatAligns is the first stage of a loop that carries nothing. After one trip it steps back to where
// the store is aligned, provided that repeating those iterations changes nothing.
func (g *guard) stageThatAligns(store *access, lanes int, start, end *ir.Value) []*ir.Value {
	width, count := int64(lanes), g.Do(ir.Sub, end, start)
	return g.If(g.Do(ir.LeU, g.Int(width), count), func() []*ir.Value {
		e := g.newEmitter(lanes)
		e.guard = g
		skew := g.If(g.Do(ir.LeU, g.Int(alignedTrips*width), count), func() []*ir.Value {
			at := g.Do(ir.Add, g.Op(ir.Addr, ir.I64.Scalar(), g.Get(store.ptr().Root())), g.first.Value(store.Args[1]))
			beyond := g.DoInt(ir.DivU, g.DoInt(ir.And, at, int64(g.target.VectorBytes-1)), store.size)
			return []*ir.Value{g.Do(ir.Select, g.canRepeat(lanes), beyond, g.Int(0))}
		}, just(g.Int(0)))[0]
		last := g.DoInt(ir.Sub, end, width-1)
		first := g.Do(ir.Select, g.DoInt(ir.Eq, skew, 0), last, g.DoInt(ir.Add, start, 1))
		passes := g.Loop([]*ir.Value{start, first}, func(bounds []*ir.Value) []*ir.Value {
			loop := g.For(bounds[0], bounds[1], width, nil, func(i *ir.Value, _ []*ir.Value) []*ir.Value {
				g.Set(g.body.Index, i)
				return e.trip(nil, nil)
			})
			loop.Entered = true
			g.Exit(g.Do(ir.Eq, bounds[1], last), loop.Final, last)
			return []*ir.Value{g.Do(ir.Sub, loop.Final, skew), last}
		})
		passes.Mode = ir.Short
		return passes.Results[:1]
	}, just(start))
}
