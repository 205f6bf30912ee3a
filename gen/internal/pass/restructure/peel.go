package restructure

import (
	"math"
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/analysis/deps"
	"github.com/lanes/lanes/gen/internal/ir"
)

// Two walks that start at one element and then part never pass a test of their extents, though all but their first
// iteration would. A symmetric matrix is filled so: for j := i; j < n; j++ { m[i][j] = ...; m[j][i] = m[i][j] }.

// meetsAtFirst reports whether a store and an access that moves otherwise are at one address in the outer loop's first iteration.
func meetsAtFirst(n *deps.Nest) bool {
	outer := n.Loops[0]
	atFirst := func(p affine.Polynomial) affine.Polynomial {
		step, rest := p.Around(outer.Body().Index)
		return rest.Plus(step.Times(affine.Expand(outer.Start())))
	}
	isSame := func(p, q affine.Polynomial) bool { return atFirst(p).Equal(atFirst(q)) }
	return slices.ContainsFunc(n.Accesses, func(store *deps.Access) bool {
		return store.Op.Writes() && slices.ContainsFunc(n.Accesses, func(a *deps.Access) bool {
			x, y := deps.HeaderOf(store.Root()), deps.HeaderOf(a.Root())
			sameRow := x != nil && y != nil && x.Args[0].Root() == y.Args[0].Root() && isSame(affine.Expand(x.Args[1]), affine.Expand(y.Args[1]))
			parts := a.Root() != store.Root() && sameRow || a.Root() == store.Root() && !a.Offset.Equal(store.Offset)
			return parts && isSame(a.Offset, store.Offset)
		})
	})
}

// afterFirst returns a loop's counter after 0 or 1 iterations, or a start that is as empty if it makes none.
func afterFirst(c *ir.Copier, loop *ir.Value, peeled int64) *ir.Value {
	start := c.Get(loop.Start())
	if peeled == 0 {
		return start
	}
	return c.DoInt(ir.Add, c.DoInt(ir.MinS, start, math.MaxInt64-1), 1)
}
