// Package tinynests gives a nest of loops a plain copy for when all its loops are very short, as in a product of 3×3 matrices.
// The tests and invariants that later passes put in front of a nest, and of each inner loop, then cost more than its work:
//
//	if n <= 3 && m <= 3 { cold copy of the nest } else { the nest }
//
// Those passes leave a cold branch alone, and the scheduler moves their values into the other one.
// Both branches compute the same, so the test is free to guess.
package tinynests

import (
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/simplify"
)

const (
	maxSize = 200 // operations of a nest that is copied
	// The most iterations of a tiny loop. The rows of a table are tested one by one, so vectors pay later there.
	fewIterations = 3
	fewRows       = 5
)

// Run returns f with a copy of each outermost nest that may be tiny.
func Run(f *ir.Func) *ir.Func {
	if f.Kernel != nil || !f.Body.Has(isCandidate) {
		return f
	}
	c := simplify.NewCopier(f)
	c.Visit = func(old *ir.Value) {
		if !isCandidate(old) {
			c.Copy(old)
			return
		}
		nest := func() []*ir.Value {
			c.Copy(old)
			return c.GetAll(old.Defs())
		}
		plain := func() []*ir.Value {
			visit := c.Visit
			defer func() { c.Visit = visit }()
			c.Visit = func(op *ir.Value) { copyCautiously(c, op) }
			return nest()
		}
		c.SetAll(old.Defs(), c.Rarely(isTiny(c, old), plain, nest))
	}
	return simplify.Run(c.Run(f))
}

// copyCautiously skips the front end's tests for overlap. What runs if they find some is right in any case.
// That is not so of the test for the direction of a copy, but its usual arm has a Bulk loop or none, and a candidate has no Bulk loop.
func copyCautiously(c *ir.Copier, old *ir.Value) {
	comparesAddresses := old.Op == ir.If && old.Regions[0].Role == ir.Cold && old.Cond().ComparesAddresses()
	if comparesAddresses && old.Regions[1].Has(ir.For.Is) {
		c.SetAll(old.Results, c.InlineUnder(c.Here(), old.Regions[0]))
		c.Hand(old, c.Here())
	} else {
		c.Copy(old)
	}
}

func isCandidate(v *ir.Value) bool {
	if v.Op != ir.For || v.Region.Loop() != nil || !v.IsFree() || v.Body().Size() > maxSize {
		return false
	}
	if v.Has(func(op *ir.Value) bool {
		return op.Accessed().IsVector() || op.IsLoop() && (op.Mode != ir.Plain || op.AskedLanes > 0)
	}) {
		return false
	}
	loops := usualLoops(v)
	least := 2
	if picksRows(v) {
		least = 3 // the copy loads the headers again for each element, which costs as much as the tests of a single inner loop
	}
	return len(loops) >= least && ir.All(loops, func(loop *ir.Value) bool {
		isCounted := loop.Op == ir.For && loop.ConstTrips() <= fewIterations
		return isCounted && isKnownFirst(loop.Start(), v, maxDepth) && isKnownFirst(loop.End(), v, maxDepth)
	})
}

func picksRows(nest *ir.Value) bool {
	return nest.Body().Has(func(v *ir.Value) bool { return v.Op == ir.Load && v.Type.Kind == ir.Ptr })
}

// usualLoops returns nest and the loops in it, apart from those in cold branches.
func usualLoops(nest *ir.Value) []*ir.Value {
	loops := []*ir.Value{nest}
	nest.Body().Walk(func(v *ir.Value) {
		if v.IsLoop() && v.IsFree() {
			loops = append(loops, v)
		}
	})
	return loops
}

// isTiny returns whether the first run of each loop of nest is short.
func isTiny(c *ir.Copier, nest *ir.Value) *ir.Value {
	few := int64(fewIterations)
	if picksRows(nest) {
		few = fewRows
	}
	first := firstValues{c, nest, map[*ir.Value]*ir.Value{}}
	isShort := func(loop *ir.Value) *ir.Value {
		return c.DoInt(ir.LeS, c.Do(ir.Sub, first.of(loop.End()), first.of(loop.Start())), few*loop.Aux)
	}
	return c.If(isShort(nest), func() []*ir.Value {
		all := c.Bool(true)
		for _, inner := range usualLoops(nest)[1:] {
			all = c.Do(ir.And, all, isShort(inner))
		}
		return []*ir.Value{all}
	}, func() []*ir.Value { return []*ir.Value{c.Bool(false)} })[0]
}
