package restructure

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/deps"
	"github.com/lanes/lanes/gen/internal/ir"
)

// Tiling is for a nest in which one access walks along rows and another down columns, as in a transposition.
// No order of the two loops suits both, but in a small square each line of the cache is used whole while it is there.

// The sides of a tile, in iterations. The columns' lines must not evict each other, even if the rows lie a power of two apart.
const (
	tileHeight = 32
	tileWidth  = 16
)

func tile(_ *draft, n *deps.Nest, outer *ir.Value) rewrite {
	ops := outer.Body().Ops
	at := slices.IndexFunc(ops, (*ir.Value).IsLoop)
	if at < 0 || len(outer.Results) > 0 || !runsToItsEnd(outer) || outer.Mode != ir.Plain {
		return nil
	}
	p := pairOf(n, outer, ops[at])
	if p == nil || slices.ContainsFunc(p.inner.Args, outer.Body().Contains) || p.inner.Mode != ir.Marked {
		return nil
	}
	if trips := p.inner.ConstTrips(); trips > 0 && trips <= 2*tileHeight {
		return nil
	}
	crosses := func(a *deps.Access) bool {
		step, _ := n.Step(a, outer)
		return !isNear(n, a, p.inner) && isNear(n, a, outer) && step != 0
	}
	repeatable := repeatableIn(n.GraphOf(outer))
	if !slices.ContainsFunc(elementsIn(n, p.inner.Body()), crosses) || !p.isLegal(n) ||
		!ir.All(ops, func(v *ir.Value) bool { return v == p.inner || repeatable[v] }) {
		return nil
	}
	return func(c *ir.Copier) {
		inBlocks(c, outer, tileHeight, func(top, bottom *ir.Value) {
			inBlocks(c, p.inner, tileWidth, func(left, right *ir.Value) {
				c.Pos = outer.Pos
				c.For(top, bottom, 1, nil, func(i *ir.Value, _ []*ir.Value) []*ir.Value {
					c.Set(outer.Body().Index, i)
					c.Hand(outer.Body().Entry, c.InBounds())
					c.VisitAll(ops[:at])
					c.Pos = p.inner.Pos
					row := c.CopyFor(p.inner, left, right, nil)
					row.Entered, row.Transforms = true, row.Transforms|ir.Tiled
					return nil
				}).Transforms = outer.Transforms | ir.Tiled
			})
		})
		c.Set(outer.Final, c.Do(ir.MaxS, c.Get(outer.Start()), c.Get(outer.End())))
	}
}

// inBlocks is strip-mining: it adds a loop over the blocks of an old one, whose bounds are small.
func inBlocks(c *ir.Copier, old *ir.Value, size int64, block func(from, to *ir.Value)) {
	end := c.Get(old.End())
	c.For(c.Get(old.Start()), end, size, nil, func(from *ir.Value, _ []*ir.Value) []*ir.Value {
		block(from, c.Do(ir.Add, from, c.DoInt(ir.MinS, c.Do(ir.Sub, end, from), size)))
		return nil
	}).Mode = ir.Blocks
}
