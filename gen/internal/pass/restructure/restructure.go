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
	"github.com/lanes/lanes/gen/internal/backend/target"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/restructure/versioning"
	"github.com/lanes/lanes/gen/internal/pass/simplify"
)

const (
	maxNestSize = 400  // operations
	maxGrowth   = 4000 // operations in the drafts that one function keeps
	// Each draft takes time in proportion to the whole function, whose values it may use.
	maxEffort = 1 << 20
)

// Run returns f with its nests restructured. It expects the marks of automark, and judges by the costs of a typical core.
func Run(f *ir.Func, costs *target.Costs) *ir.Func {
	if f.Kernel != nil || !f.Body.Has(ir.For.Is) {
		return f
	}
	return eachNest(eachNest(f, costs, (*restructurer).permute), costs, (*restructurer).restructure)
}

// eachNest offers each loop, the outermost first, to replace, which reports whether it has added something in its place.
func eachNest(f *ir.Func, costs *target.Costs, replace func(*restructurer, *ir.Value) bool) *ir.Func {
	r := &restructurer{Copier: simplify.NewCopier(f), old: f, costs: costs}
	r.Visit = func(old *ir.Value) {
		if !r.isCandidate(old) || !replace(r, old) {
			r.Copy(old)
		}
	}
	if restructured := r.Run(f); r.growth > 0 {
		return simplify.Run(restructured)
	}
	return f
}

type restructurer struct {
	*ir.Copier
	old            *ir.Func
	costs          *target.Costs
	effort, growth int
}

func (r *restructurer) isCandidate(v *ir.Value) bool {
	if v.Op != ir.For || v.Aux != 1 || v.Mode != ir.Plain && v.Mode != ir.Marked || v.AskedLanes == 1 || !v.IsFree() {
		return false
	}
	r.effort += r.old.NumValues()
	return r.effort < maxEffort && r.growth < maxGrowth && v.Body().Size() <= maxNestSize
}

func (r *restructurer) permute(loop *ir.Value) bool {
	return depthOf(loop) == 3 && !loop.Has(isUserMarked) && (r.versionWhole(loop) || r.version(loop, permuteNest))
}

func (r *restructurer) restructure(loop *ir.Value) bool {
	switch depth := depthOf(loop); {
	case depth == 1:
		return loop.Mode == ir.Marked && r.version(loop, improveLoop)
	case loop.Has(isUserMarked):
		return false // a mark picks the loop, and so the order
	case depth == 2:
		return r.version(loop, improveNest) || r.jam(loop)
	case depth == 3:
		return r.jam(loop) || r.version(loop, improveDeepNest)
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
	return versioning.New(r.idealize(loop.Region, loop, func(c *ir.Copier) []*ir.Value {
		c.Pos = loop.Pos
		return c.CopyFor(loop, afterFirst(c, loop, peeled), loop.End(), loop.Carried()).Defs()
	}))
}

// version replaces loop if improve changes its draft.
func (r *restructurer) version(loop *ir.Value, improve func(*draft) bool) bool {
	var peeled int64
	v := r.versionOf(loop, peeled)
	if v != nil && depthOf(loop) == 2 && len(loop.Results) == 0 && len(loop.Exits()) == 0 && meetsAtFirst(v.Nest) {
		peeled = 1
		v = r.versionOf(loop, peeled)
	}
	if v == nil {
		return false
	}
	d := &draft{Func: v.Clean(), costs: r.costs}
	if !improve(d) || !d.require(v, leastLength(loop, v, d)) {
		return false
	}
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
	if peeled > 0 { // the rest starts beyond the end of a loop that is empty
		r.Set(loop.Final, r.Do(ir.MaxS, r.Get(loop.Start()), r.Get(loop.End())))
	}
	return true
}

// adopt adds the tests of v, and returns whether they pass and the branch for when they do.
func (r *restructurer) adopt(v *versioning.Version, d *draft) (passed *ir.Value, fast *ir.Region) {
	passed = v.Test(r.Copier)
	r.Adopt(d.Func)
	visit := r.Visit
	r.Visit = r.Copy
	fast = r.CopyArm(d.Body)
	r.Visit, r.growth = visit, r.growth+fast.Size()
	return passed, fast
}
