package split

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/analysis/alias"
	"github.com/lanes/lanes/gen/internal/analysis/ranges"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/simplify"
)

// A store that passes a load of the same slice, as x[i] passes x[k] or x[n-1-i], depends on it in one direction before
// that iteration and in the other after it. Each of the three pieces passes the vectoriser's test for overlap.

// crossing says that the two meet where the counter is gap/pace.
type crossing struct {
	gap  affine.Linear
	pace int64 // above 0
}

// byCrossing is index-set splitting at such an iteration. One copy of the loop runs all the pieces.
func byCrossing(f *ir.Func) *ir.Func {
	intervals, crossings := ranges.Analyze(f), map[*ir.Value]*crossing{}
	f.Body.Walk(func(v *ir.Value) {
		if v.Mode != ir.Marked || !v.IsFree() || len(v.Exits()) > 0 || v.Body().Size() > maxGrowth {
			return
		}
		if x := crossingIn(v, intervals); x != nil {
			crossings[v] = x
		}
	})
	if len(crossings) == 0 {
		return f
	}
	c := simplify.NewCopier(f)
	c.Visit = func(old *ir.Value) {
		if x := crossings[old]; x != nil {
			x.cutUnlessShort(c, old)
		} else {
			c.Copy(old)
		}
	}
	return simplify.Run(c.Run(f))
}

func crossingIn(loop *ir.Value, intervals *ranges.Analysis) *crossing {
	body := loop.Body()
	var accesses []alias.Access
	body.Walk(func(v *ir.Value) {
		if v.Op == ir.Load || v.Op == ir.Store {
			accesses = append(accesses, alias.AccessOf(v))
		}
	})
	for _, store := range accesses {
		for _, load := range accesses {
			if store.Op != ir.Store || load.Op != ir.Load || store.Args[0].Root() != load.Args[0].Root() || body.Contains(load.Args[0].Root()) {
				continue
			}
			if x := crossingOf(store, load, body); x != nil && x.mayLieIn(loop, intervals) {
				return x
			}
		}
	}
	return nil
}

func crossingOf(store, load alias.Access, body *ir.Region) *crossing {
	storeSlope, storeIsLinear := affine.Slope(store.Args[1], body)
	loadSlope, loadIsLinear := affine.Slope(load.Args[1], body)
	if !storeIsLinear || !loadIsLinear || storeSlope == 0 || loadSlope != 0 && loadSlope != -storeSlope {
		return nil
	}
	_, gap := load.Offset.Minus(store.Offset).Split(body.Contains)
	if storeSlope < 0 {
		return &crossing{gap.Times(-1), loadSlope - storeSlope}
	}
	return &crossing{gap, storeSlope - loadSlope}
}

// mayLieIn reports false if the two are known to meet before the loop's range or after it.
func (x *crossing) mayLieIn(loop *ir.Value, intervals *ranges.Analysis) bool {
	beyond := func(bound *ir.Value) ranges.Range {
		return intervals.OfLinear(x.gap.Minus(affine.Decompose(bound).Times(x.pace)))
	}
	return beyond(loop.Start()).Hi >= 0 && beyond(loop.End()).Lo < 0
}

// leastCut is the fewest iterations for which cutting an unmarked loop pays.
const leastCut = 16

func (x *crossing) cutUnlessShort(c *ir.Copier, loop *ir.Value) {
	if !loop.Auto {
		x.cut(c, loop)
		return
	}
	start, end := c.Get(loop.Start()), c.Get(loop.End())
	c.SetAll(loop.Defs(), c.Rarely(c.DoInt(ir.LtS, c.Do(ir.Sub, end, start), leastCut), func() []*ir.Value {
		whole := c.CopyFor(loop, start, end, c.GetAll(loop.Carried()))
		whole.Mode = ir.Plain
		return whole.Defs()
	}, func() []*ir.Value {
		x.cut(c, loop)
		return c.GetAll(loop.Defs())
	}))
}

// cut is right wherever it cuts, so it does not matter if the gap has wrapped.
func (x *crossing) cut(c *ir.Copier, loop *ir.Value) {
	start, end := c.Get(loop.Start()), c.Get(loop.End())
	at := c.DoInt(ir.DivS, x.gap.Build(c.Builder, ir.I64.Scalar(), c.Get), x.pace)
	pieces := c.Loop(append(c.GetAll(loop.Carried()), start), func(state []*ir.Value) []*ir.Value {
		carried, from := state[:len(state)-1], state[len(state)-1]
		c.Exit(c.Do(ir.LeS, end, from), state...)
		to := c.Do(ir.Select, c.Do(ir.LtS, from, at), at, c.Do(ir.Select, c.Do(ir.Eq, from, at), c.DoInt(ir.Add, at, 1), end))
		piece := c.CopyFor(loop, c.Do(ir.MaxS, from, start), c.Do(ir.MinS, to, end), carried)
		piece.Transforms |= ir.RangeSplit
		return append(slices.Clone(piece.Results), piece.End())
	})
	pieces.Mode = ir.Blocks
	c.SetAll(loop.Defs(), pieces.Results)
}
