package split

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/simplify"
)

// byOverlap unswitches the loops over items on the front end's tests for overlap, whatever their size, since the
// vectoriser moves nothing out of a branch on a uniform value. If any test holds, the items run one by one.
func byOverlap(f *ir.Func) *ir.Func {
	if f.Kernel == nil || !f.Body.Has(func(v *ir.Value) bool { return len(overlapTests(v)) > 0 }) {
		return f
	}
	c := simplify.NewCopier(f)
	c.Visit = func(old *ir.Value) {
		tests := overlapTests(old)
		if len(tests) == 0 {
			c.Copy(old)
			return
		}
		conds, overlaps := c.GetAll(tests), c.Bool(false)
		for _, cond := range conds {
			overlaps = c.Do(ir.Or, overlaps, cond)
		}
		whole := func() *ir.Value { return c.CopyFor(old, c.Get(old.Start()), c.Get(old.End()), c.GetAll(old.Carried())) }
		c.SetAll(old.Defs(), c.Rarely(overlaps, func() []*ir.Value {
			loop := whole()
			keepScalar(loop, ir.Plain)
			return loop.Defs()
		}, func() []*ir.Value {
			for _, test := range tests {
				c.Set(test, c.Bool(false))
			}
			return whole().Defs()
		}))
		c.SetAll(tests, conds)
	}
	return simplify.Run(c.Run(f))
}

// overlapTests returns the invariant conditions under which a loop over items runs a cautious copy of a loop.
func overlapTests(loop *ir.Value) (tests []*ir.Value) {
	if loop.Mode != ir.Items {
		return nil
	}
	isCopy := func(v *ir.Value) bool { return v.Mode == ir.Bulk }
	loop.Body().Walk(func(v *ir.Value) {
		if v.Op == ir.If && v.Regions[0].Role == ir.Cold && !loop.Body().Contains(v.Cond()) &&
			v.Cond().ComparesAddresses() && !slices.ContainsFunc(v.Regions[1].Ops, isCopy) {
			tests = append(tests, v.Cond())
		}
	})
	return tests
}
