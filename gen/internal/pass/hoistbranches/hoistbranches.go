// Package hoistbranches is loop-invariant code motion for branches that only compute.
//
// The builder moves each pure operation out of the loops in which it is invariant, but no If. One rare case
// in vmath would so keep the whole of log(x) in a loop over y that calls Pow(x, y).
package hoistbranches

import (
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/simplify"
)

// Run moves such branches, with what they need, in front of a loop in which they are invariant.
func Run(f *ir.Func) *ir.Func {
	hoisted, before := map[*ir.Value]bool{}, map[*ir.Value][]*ir.Value{}
	f.Body.Walk(func(loop *ir.Value) {
		if loop.IsLoop() {
			before[loop] = invariants(loop.Body(), hoisted)
		}
	})
	if len(hoisted) == 0 {
		return f
	}
	c := simplify.NewCopier(f)
	c.Visit = func(old *ir.Value) {
		if hoisted[old] {
			return
		}
		for _, v := range before[old] {
			c.Pos = v.Pos
			c.Copy(v)
		}
		c.Pos = old.Pos
		c.Copy(old)
	}
	return c.Run(f)
}

// invariants returns in order the operations that can run before a loop, and notes them as hoisted. It leaves alone
// those under a branch, since the loop may seldom reach them.
func invariants(body *ir.Region, hoisted map[*ir.Value]bool) (found []*ir.Value) {
	for _, v := range body.Ops {
		movable := !v.Has(func(op *ir.Value) bool { return op.Op != ir.If && !op.IsPure() || op.Op == ir.Span })
		if movable {
			v.EachUse(func(used *ir.Value) {
				movable = movable && (!body.Contains(used) || hoisted[used.Definer()] || used.Region.Depth > body.Depth)
			})
		}
		if movable {
			hoisted[v], found = true, append(found, v)
		}
	}
	return found
}
