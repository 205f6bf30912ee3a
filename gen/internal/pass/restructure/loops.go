package restructure

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/alias"
	"github.com/lanes/lanes/gen/internal/analysis/deps"
	"github.com/lanes/lanes/gen/internal/ir"
)

// isSpeculable reports whether an access is safe anywhere in an iteration of loop, whichever way that goes.
func isSpeculable(v, loop *ir.Value) bool {
	return ir.All(v.Guards, func(g ir.Guard) bool { return g.At == loop.Body().Entry || !loop.Body().Contains(g.At) })
}

// invariantsOf finds the values that can be computed in front of a loop that is entered, loads among them.
func invariantsOf(n *deps.Nest, loop *ir.Value) func(*ir.Value) bool {
	body, found := loop.Body(), map[*ir.Value]bool{}
	invariant := func(v *ir.Value) bool { return found[v] || !body.Contains(v) }
	accesses := n.In(body)
	body.Walk(func(v *ir.Value) {
		clobbers := func(a *deps.Access) bool { return a.Op.Writes() && !alias.AccessOf(a.Value).Apart(alias.AccessOf(v)) }
		movable := v.IsPure() || v.Op == ir.Load && isSpeculable(v, loop) && !slices.ContainsFunc(accesses, clobbers)
		found[v] = movable && ir.All(v.Args, invariant)
	})
	return invariant
}

// hoistInvariants copies them to the current place, where their loop is sure to be entered.
func hoistInvariants(c *ir.Copier, body *ir.Region, invariant func(*ir.Value) bool) {
	c.Hand(body.Entry, c.Here())
	body.Walk(func(v *ir.Value) {
		if invariant(v) {
			c.Copy(v)
		}
	})
}

// ifEntered runs add, which copies loop, only if that makes an iteration.
func ifEntered(c *ir.Copier, loop *ir.Value, add func()) {
	entered := c.Bool(true)
	if !loop.Entered {
		entered = c.Do(ir.LtS, c.Get(loop.Start()), c.Get(loop.End()))
	}
	c.SetAll(loop.Defs(), c.If(entered, func() []*ir.Value {
		add()
		return c.GetAll(loop.Defs())
	}, func() []*ir.Value { return c.GetAll(loop.Args[:len(loop.Results)+1]) }))
}

// copyWith copies a loop that is entered, but for the operations that replace reports that it has seen to.
func copyWith(c *ir.Copier, loop *ir.Value, done ir.Transforms, replace func(old *ir.Value) bool) {
	rebuild(c, loop, done, func() { visitWith(c, loop.Body().Ops, replace) }).Entered = true
}

func visitWith(c *ir.Copier, ops []*ir.Value, replace func(old *ir.Value) bool) {
	outer := c.Visit
	c.Visit = func(old *ir.Value) {
		if !replace(old) {
			c.Copy(old)
		}
	}
	c.VisitAll(ops)
	c.Visit = outer
}

// rebuild adds a loop like an old one, with the operations that add gives it.
func rebuild(c *ir.Copier, old *ir.Value, done ir.Transforms, add func()) *ir.Value {
	loop := c.Rebuild(old, c.GetAll(old.Carried()), func(carried []*ir.Value) []*ir.Value {
		c.SetAll(old.Body().Params, carried)
		add()
		return c.GetAll(old.Body().Out)
	})
	c.SetLoop(old, loop)
	loop.Transforms |= done
	return loop
}

// runsToItsEnd reports whether nothing in a loop can leave it or panic.
func runsToItsEnd(loop *ir.Value) bool {
	return !loop.Body().Has(func(v *ir.Value) bool { return v.Op == ir.Exit || v.Op.IsCheck() })
}

// allDependences reports whether holds is true of each dependence among accesses.
func allDependences(n *deps.Nest, accesses []*deps.Access, holds func(deps.Dependence) bool) bool {
	for i, a := range accesses {
		for _, b := range accesses[i:] {
			if d, depends := n.Dependence(a, b); depends && !holds(d) {
				return false
			}
		}
	}
	return true
}

func writes(v *ir.Value) bool { return v.Op.Writes() }

// offer makes a loop one that the vectoriser may take, or leaves it scalar.
func offer(loop *ir.Value, offered bool) {
	loop.Mode, loop.Auto = ir.Plain, offered
	if offered {
		loop.Mode = ir.Marked
	}
}
