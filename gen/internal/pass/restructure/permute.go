package restructure

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/deps"
	"github.com/lanes/lanes/gen/internal/ir"
)

// In a perfect nest of three loops, the one that strays most from memory's order belongs outside. The other
// transformations then find their pair inside it, in whichever order a matrix product was written.

func permuteNest(d *draft) bool { return d.apply(3, permute) }

func permute(_ *draft, n *deps.Nest, outer *ir.Value) rewrite {
	loops := n.Loops
	if len(loops) != 3 || !runsToItsEnd(outer) || !ir.All(loops, func(v *ir.Value) bool { return v.Entered && len(v.Results) == 0 }) {
		return nil
	}
	// All but the innermost body moves into it.
	var sunk []*ir.Value
	for i, loop := range loops[:2] {
		repeatable, at := repeatableIn(n.GraphOf(loop)), slices.Index(loop.Body().Ops, loops[i+1])
		if at != len(loop.Body().Ops)-1 || !ir.All(loop.Body().Ops[:at], func(v *ir.Value) bool { return repeatable[v] }) {
			return nil
		}
		sunk = append(sunk, loop.Body().Ops[:at]...)
	}
	accesses := elementsIn(n, outer.Body())
	worst := slices.MaxFunc(loops, func(x, y *ir.Value) int { return misses(n, accesses, x) - misses(n, accesses, y) })
	if worst == outer || !isFullyPermutable(n) {
		return nil
	}
	order := slices.Insert(slices.DeleteFunc(slices.Clone(loops), func(v *ir.Value) bool { return v == worst }), 0, worst)
	return func(c *ir.Copier) {
		nestIn(c, order, func() {
			for _, loop := range loops {
				c.Hand(loop.Body().Entry, c.InBounds())
			}
			c.VisitAll(slices.Concat(sunk, loops[2].Body().Ops))
		})
		c.Set(outer.Final, c.Get(outer.End()))
	}
}

// isFullyPermutable reports whether each dependence is carried by one loop at most, so that every order keeps it.
func isFullyPermutable(n *deps.Nest) bool {
	return allDependences(n, n.Accesses, func(d deps.Dependence) bool {
		return len(slices.DeleteFunc(slices.Clone(n.Loops), func(v *ir.Value) bool { return d.In(v) == deps.Distance{} })) <= 1
	})
}

// nestIn adds loops like the old ones, one inside another. Their bounds are fixed.
func nestIn(c *ir.Copier, old []*ir.Value, body func()) {
	if len(old) == 0 {
		body()
		return
	}
	c.Pos = old[0].Pos
	loop := c.For(c.Get(old[0].Start()), c.Get(old[0].End()), 1, nil, func(i *ir.Value, _ []*ir.Value) []*ir.Value {
		c.Set(old[0].Body().Index, i)
		nestIn(c, old[1:], body)
		return nil
	})
	loop.Entered, loop.Transforms = true, old[0].Transforms|ir.Interchanged
	offer(loop, len(old) == 1)
}
