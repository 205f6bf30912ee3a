package formbranches

import "github.com/lanes/lanes/gen/internal/ir"

// ShortenChains turns x + select(c, y, 0) back into select(c, x+y, x) where the next iteration waits for c.
// The addition then runs beside the comparison, and not after it.
func ShortenChains(f *ir.Func) *ir.Func {
	p, sums := &plan{uses: f.Uses()}, map[*ir.Value]*choice{}
	f.Body.Walk(func(loop *ir.Value) {
		if f.Kernel != nil || !isScalarLoop(loop) {
			return
		}
		cyclic := onCycles(loop.Body())
		for _, r := range ownRegions(loop.Body()) {
			for _, v := range r.Ops {
				if c := p.choiceOf(v); c != nil && c.addend != nil && c.of.Op == ir.Select && cyclic[c.cond()] && cyclic[c.addend] {
					sums[v] = c
				}
			}
		}
	})
	if len(sums) == 0 {
		return f
	}
	c := ir.NewCopier(f)
	c.Visit = func(old *ir.Value) {
		sum := sums[old]
		if sum == nil {
			c.Copy(old)
			return
		}
		plus := func(y *ir.Value) *ir.Value {
			if y.Is(0) {
				return c.Get(sum.addend)
			}
			return c.Do(ir.Add, c.Get(sum.addend), c.Get(y))
		}
		c.Set(old, c.Do(ir.Select, c.Get(sum.cond()), plus(sum.of.Args[1]), plus(sum.of.Args[2])))
	}
	return ir.Prune(c.Run(f))
}
