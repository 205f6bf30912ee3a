// Package peel frees marked loops of dependences that only their first iterations have.
//
// Common ways to write an extreme look like recurrences: "if !found || v < least", "if x[i] < x[best]",
// "if v < lo {...} else if v > hi {...}". Each is a plain extreme once some fact holds, and the loop keeps
// that fact true. So a lead-in runs the source's iterations one by one until it does, and a simpler marked
// loop takes the rest. If the fact never comes to hold, the lead-in does all the work.
package peel

import (
	"github.com/lanes/lanes/gen/internal/analysis/ranges"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/simplify"
)

// rewrite builds a lead-in and the rest of one loop.
type rewrite func(*handover)

// Run returns f with a lead-in before each marked loop that needs one. Each rewrite may uncover work for the next.
func Run(f *ir.Func) *ir.Func {
	if len(candidates(f)) == 0 {
		return f
	}
	f = rewriteAll(f, findWrapArounds)
	intervals := ranges.Analyze(f)
	f = rewriteAll(f, func(loop *ir.Value) rewrite { return findSeeds(loop, intervals) })
	f = rewriteAll(f, findKeys)
	return rewriteAll(f, findExclusions)
}

// candidates returns the marked loops that carry values. It leaves out nested marks, which mean nothing.
func candidates(f *ir.Func) (loops []*ir.Value) {
	isMarked := func(v *ir.Value) bool { return v.Mode == ir.Marked }
	f.Body.Walk(func(v *ir.Value) {
		if !isMarked(v) || len(v.Results) == 0 || v.Body().Has(isMarked) {
			return
		}
		for r := v.Region; r.Owner != nil; r = r.Parent {
			if r.Owner.Spreads() {
				return
			}
		}
		loops = append(loops, v)
	})
	return loops
}

// rewriteAll rewrites the loops for which find does not give nil.
func rewriteAll(f *ir.Func, find func(loop *ir.Value) rewrite) *ir.Func {
	rewrites := map[*ir.Value]rewrite{}
	for _, loop := range candidates(f) {
		if r := find(loop); r != nil {
			rewrites[loop] = r
		}
	}
	if len(rewrites) == 0 {
		return f
	}
	c := simplify.NewCopier(f)
	c.Visit = func(old *ir.Value) {
		if r := rewrites[old]; r != nil {
			r(&handover{Copier: c, loop: old, body: old.Body()})
		} else {
			c.Copy(old)
		}
	}
	return simplify.Run(c.Run(f))
}
