package emit

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/vectorize/plan"
)

// alignedIterations is the fewest vector iterations that repay aligning their stores.
const alignedIterations = 6

// misalignedStore returns a contiguous store that does not begin at the start of its slice, as in the rows of a
// stencil, or nil. Go aligns all but small allocations, so the other stores are mostly aligned already.
func (g *guard) misalignedStore() *plan.Access {
	i := slices.IndexFunc(g.plan.Accesses, func(a *plan.Access) bool {
		return a.Op == ir.Store && a.Region == g.plan.Body && g.plan.SameStride(a, a) && a.Stride == a.Size && !g.plan.IsPrivate(a.Ptr()) &&
			a.Ptr().Root().Op != ir.Alloca && !g.first.Value(a.Args[1]).Is(0)
	})
	if i < 0 || g.plan.Loop.Mode != ir.Marked || g.plan.Target.VectorBytes <= 16 || g.plan.Widths[0]*int(g.plan.Accesses[i].Size) < 2*g.plan.Target.VectorBytes {
		return nil
	}
	return g.plan.Accesses[i]
}

// stageThatAligns is the first stage of a loop that carries nothing. After one vector iteration it steps back to where
// the store is aligned, provided that repeating those iterations changes nothing.
func (g *guard) stageThatAligns(store *plan.Access, lanes int, start, end *ir.Value) []*ir.Value {
	width, count := int64(lanes), g.Do(ir.Sub, end, start)
	return g.If(g.Do(ir.LeU, g.Int(width), count), func() []*ir.Value {
		e := g.newEmitter(lanes)
		e.guard = g
		skew := g.If(g.Do(ir.LeU, g.Int(alignedIterations*width), count), func() []*ir.Value {
			at := g.Do(ir.Add, g.Op(ir.Addr, ir.I64.Scalar(), g.Get(store.Ptr().Root())), g.first.Value(store.Args[1]))
			beyond := g.DoInt(ir.DivU, g.DoInt(ir.And, at, int64(g.plan.Target.VectorBytes-1)), store.Size)
			return []*ir.Value{g.Do(ir.Select, g.canRepeat(lanes), beyond, g.Int(0))}
		}, just(g.Int(0)))[0]
		last := g.DoInt(ir.Sub, end, width-1)
		first := g.Do(ir.Select, g.DoInt(ir.Eq, skew, 0), last, g.DoInt(ir.Add, start, 1))
		passes := g.Loop([]*ir.Value{start, first}, func(bounds []*ir.Value) []*ir.Value {
			loop := g.For(bounds[0], bounds[1], width, nil, func(i *ir.Value, _ []*ir.Value) []*ir.Value {
				g.Set(g.plan.Body.Index, i)
				return e.iteration(nil, nil)
			})
			loop.Entered = true
			g.Exit(g.Do(ir.Eq, bounds[1], last), loop.Final, last)
			return []*ir.Value{g.Do(ir.Sub, loop.Final, skew), last}
		})
		passes.Mode = ir.Short
		return passes.Results[:1]
	}, just(start))
}
