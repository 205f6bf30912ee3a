// Package dotproducts fits sums of products of narrow integers to the instructions that add several at once.
package dotproducts

import (
	"github.com/lanes/lanes/gen/internal/analysis/ranges"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/simplify"
)

// rewriter replaces whole chains of operations that each add something to the one before.
type rewriter struct {
	*ir.Copier
	ranges *ranges.Analysis
	uses   []int
}

// rewriteChains offers replace each longest chain in f, from its first link to its last, with the value that it starts from.
// Before returns what a link adds to, and nil for any other operation. Replace may return nil.
func rewriteChains(f *ir.Func, before func(v *ir.Value) *ir.Value, replace func(r *rewriter, start *ir.Value, links []*ir.Value) *ir.Value) *ir.Func {
	if !f.Body.Has(func(v *ir.Value) bool { return before(v) != nil }) {
		return f
	}
	r := &rewriter{simplify.NewCopier(f), ranges.Analyze(f), f.Uses()}
	chains, starts := map[*ir.Value][]*ir.Value{}, map[*ir.Value]*ir.Value{} // by the last link
	f.Body.Walk(func(v *ir.Value) {
		switch previous := before(v); {
		case previous == nil:
		case chains[previous] != nil && r.uses[previous.ID] == 1 && previous.Region == v.Region:
			chains[v], starts[v] = append(chains[previous], v), starts[previous]
			delete(chains, previous)
		default:
			chains[v], starts[v] = []*ir.Value{v}, previous
		}
	})
	r.Visit = func(old *ir.Value) {
		r.Copy(old)
		if chains[old] == nil {
			return
		}
		if v := replace(r, r.Get(starts[old]), chains[old]); v != nil {
			r.Set(old, v)
		}
	}
	return ir.Prune(r.Run(f))
}

func choose[T any](cond bool, x, y T) T {
	if cond {
		return x
	}
	return y
}
