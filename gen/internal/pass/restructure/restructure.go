// Package restructure rewrites scalar loops, by their dependences, into forms that vectorise better or run faster.
//
// Each nest is tried as a draft: as it would be if its checks passed and its slices did not overlap. If a
// transformation applies to that, the draft is kept, behind the tests that make it so:
//
//	if tests { transformed draft } else { the source's nest }
//
// A draft has no check left, or keeps each store in its place, so it may run in any order that the dependences allow.
package restructure

import (
	"github.com/lanes/lanes/gen/internal/analysis/deps"
	"github.com/lanes/lanes/gen/internal/backend/target"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/restructure/versioning"
	"github.com/lanes/lanes/gen/internal/pass/simplify"
)

const (
	maxNestSize = 400 // operations
	// Each draft takes time in proportion to the whole function, whose values it may use.
	maxEffort = 1 << 20
	// leastIterations is the length of a loop from which the tests pay.
	leastIterations = 6
)

// Run returns f with its nests restructured. It expects the marks of automark, and judges by the costs of a typical core.
func Run(f *ir.Func, costs *target.Costs) *ir.Func {
	if f.Kernel != nil || !f.Body.Has(ir.For.Is) {
		return f
	}
	r := &restructurer{Copier: simplify.NewCopier(f), old: f, costs: costs}
	r.Visit = r.visit
	if restructured := r.Run(f); r.changed {
		return simplify.Run(restructured)
	}
	return f
}

type restructurer struct {
	*ir.Copier
	old     *ir.Func
	costs   *target.Costs
	effort  int
	changed bool
}

func (r *restructurer) visit(old *ir.Value) {
	if !r.isCandidate(old) || !r.restructure(old) {
		r.Copy(old)
	}
}

func (r *restructurer) isCandidate(v *ir.Value) bool {
	if v.Op != ir.For || v.Aux != 1 || v.Mode != ir.Plain && v.Mode != ir.Marked || v.AskedLanes == 1 || !v.IsFree() {
		return false
	}
	r.effort += r.old.NumValues()
	return r.effort < maxEffort && v.Body().Size() <= maxNestSize
}

// restructure reports whether it has added something in the place of loop.
func (r *restructurer) restructure(loop *ir.Value) bool {
	switch depth := depthOf(loop); {
	case depth == 1:
		return loop.Mode == ir.Marked && r.version(loop, improveLoop)
	case loop.Has(isUserMarked):
		return false // a mark picks the loop, and so the order
	case depth == 2:
		return r.version(loop, improveNest) || r.jam(loop)
	case depth == 3:
		return r.jam(loop)
	}
	return false
}

func isUserMarked(v *ir.Value) bool { return v.Mode == ir.Marked && !v.Auto || v.AskedLanes > 0 }

// depthOf returns the most loops that lie one inside another in v, with v itself.
func depthOf(v *ir.Value) (depth int) {
	for _, r := range v.Regions {
		for _, op := range r.Ops {
			depth = max(depth, depthOf(op))
		}
	}
	if v.IsLoop() {
		depth++
	}
	return depth
}

// idealize returns the idealised draft, in a region, of what add copies. The code is loop's, or a part of it.
func (r *restructurer) idealize(in *ir.Region, loop *ir.Value, add func(c *ir.Copier) []*ir.Value) *ir.Func {
	c, z := ir.NewDraft(r.old, in), versioning.NewIdealizer(loop.Body())
	c.Simplify, c.Visit = simplify.Rules, func(old *ir.Value) { z.Visit(c, old) }
	c.Func.Body.Out = add(c)
	return c.Func
}

// versionOf returns the version of loop without so many of its first iterations, or nil.
func (r *restructurer) versionOf(loop *ir.Value, peeled int64) *versioning.Version {
	least := int64(leastIterations)
	if isUserMarked(loop) {
		least = 1
	}
	return versioning.New(r.idealize(loop.Region, loop, func(c *ir.Copier) []*ir.Value {
		c.Pos = loop.Pos
		return c.CopyFor(loop, afterFirst(c, loop, peeled), loop.End(), loop.Carried()).Defs()
	}), least)
}

// version replaces loop if improve changes its draft.
func (r *restructurer) version(loop *ir.Value, improve func(*draft) bool) bool {
	var peeled int64
	v := r.versionOf(loop, peeled)
	if v != nil && depthOf(loop) > 1 && len(loop.Results) == 0 && len(loop.Exits()) == 0 && meetsAtFirst(v.Nest) {
		peeled = 1
		v = r.versionOf(loop, peeled)
	}
	if v == nil {
		return false
	}
	d := &draft{Func: v.Clean(), costs: r.costs}
	if !improve(d) {
		return false
	}
	v.Require(d.needs)
	start := afterFirst(r.Copier, loop, peeled)
	if peeled > 0 {
		first := r.CopyFor(loop, r.Get(loop.Start()), r.Do(ir.MinS, start, r.Get(loop.End())), nil)
		first.Mode, first.Transforms = ir.Blocks, first.Transforms|ir.Peeled
	}
	passed, fast := r.adopt(v, d)
	// Where ordinary input may come to the source's nest, that is still made as fast as it can be.
	role := ir.Cold
	if !isUserMarked(loop) && (v.Doubtful || depthOf(loop) > 1) {
		role = ir.Branch
	}
	slow := r.Build(role, func() []*ir.Value {
		source := r.CopyFor(loop, start, r.Get(loop.End()), r.GetAll(loop.Carried()))
		if role == ir.Cold {
			source.Mode = ir.Plain
		}
		return source.Defs()
	})
	r.SetAll(loop.Defs(), r.IfOf(r.Do(ir.Not, passed), slow, fast).Results)
	return true
}

// adopt adds the tests of v, and returns whether they pass and the branch for when they do.
func (r *restructurer) adopt(v *versioning.Version, d *draft) (passed *ir.Value, fast *ir.Region) {
	passed = v.Test(r.Copier)
	r.Adopt(d.Func)
	r.Visit = r.Copy
	fast = r.CopyArm(d.Body)
	r.Visit, r.changed = r.visit, true
	return passed, fast
}

// draft is a clean nest on its way through the transformations.
type draft struct {
	*ir.Func
	costs *target.Costs
	needs deps.Needs // what they have relied on
}

// rewrite adds what takes the place of one loop.
type rewrite func(c *ir.Copier)

// transformation returns the rewrite of a loop, or nil if it does not apply.
type transformation func(d *draft, n *deps.Nest, loop *ir.Value) rewrite

// apply rewrites the loops of a depth, and reports whether there was one.
func (d *draft) apply(depth int, t transformation) bool {
	n, rewrites := deps.Analyze(d.Body), map[*ir.Value]rewrite{}
	for _, loop := range n.Loops {
		if depthOf(loop) != depth {
			continue
		}
		n.Needs = deps.Needs{}
		if r := t(d, n, loop); r != nil {
			rewrites[loop] = r
			d.needs.Add(n.Needs)
		}
	}
	if len(rewrites) == 0 {
		return false
	}
	c := simplify.NewCopier(d.Func)
	c.Visit = func(old *ir.Value) {
		if r := rewrites[old]; r != nil {
			r(c)
		} else {
			c.Copy(old)
		}
	}
	d.Func = ir.Prune(c.Run(d.Func))
	return true
}

// improveLoop transforms the one loop of a draft. A mark is enough for the vectoriser, unless a dependence is in its way.
func improveLoop(d *draft) bool {
	n := deps.Analyze(d.Body)
	if loop := n.Loops[0]; isUserMarked(loop) && !isBlocked(n.GraphOf(loop)) {
		return false
	}
	return d.improveInnermost(promote, common, reorder, distribute)
}

// improveInnermost transforms each innermost loop, and reports whether one has changed.
func (d *draft) improveInnermost(all ...transformation) (changed bool) {
	for _, t := range all {
		if d.apply(1, t) {
			d.Func, changed = simplify.Run(d.Func), true
		}
	}
	return changed
}

// improveNest transforms a draft of nests two deep, and reports whether that has changed more than their inner loops.
func improveNest(d *draft) bool {
	interchanged := d.apply(2, interchange)
	marked := d.markOuterLoops(d.improveInnermost(promote, common, reorder))
	tiled := d.apply(2, tile)
	d.improveInnermost(distribute)
	return interchanged || marked || tiled
}
