// Package leadin frees marked loops of dependences that only their first iterations have.
//
// Common ways to write an extreme look like recurrences: "if !found || v < least", "if x[i] < x[best]",
// "if v < lo {...} else if v > hi {...}". Each is a plain extreme once some fact holds, and the loop keeps
// that fact true. So a lead-in runs the source's iterations one by one until it does, and a simpler marked
// loop takes the rest. If the fact never comes to hold, the lead-in does all the work.
package leadin

import (
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/ir/shapes"
	"github.com/lanes/lanes/gen/internal/pass/simplify"
)

// rewrite builds a lead-in and the rest of one loop.
type rewrite func(*handover)

// finders return the rewrite of a marked loop, or nil. Each may uncover work for those after it.
var finders = []func(loop *ir.Value, ranges *shapes.Ranges) rewrite{findSeeds, findKeys, findExclusions}

// Run returns f with a lead-in before each marked loop that needs one.
func Run(f *ir.Func) *ir.Func {
	for _, find := range finders {
		loops := candidates(f)
		if len(loops) == 0 {
			break
		}
		ranges, rewrites := shapes.RangesOf(f), map[*ir.Value]rewrite{}
		for _, loop := range loops {
			if r := find(loop, ranges); r != nil {
				rewrites[loop] = r
			}
		}
		if len(rewrites) > 0 {
			f = simplify.Run(apply(f, rewrites))
		}
	}
	return f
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

func apply(f *ir.Func, rewrites map[*ir.Value]rewrite) *ir.Func {
	c := simplify.NewCopier(f)
	c.Visit = func(old *ir.Value) {
		if r := rewrites[old]; r != nil {
			r(&handover{Copier: c, loop: old, body: old.Body()})
		} else {
			c.Copy(old)
		}
	}
	return c.Run(f)
}
