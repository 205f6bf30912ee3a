// Package hoistchecks moves checks out of counted loops.
//
// A check that every trip reaches, in a loop that cannot end early, is sure to panic if it fails on
// any trip. When its index is linear in the counter, testing the first and the last trip decides that.
//
// In a work-item kernel that test simply panics. Elsewhere the panic and the stores before it must be the
// source's, so the test is a Precheck: where it fails, a cold copy of the loop runs with its checks.
package hoistchecks

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/analysis/ranges"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/simplify"
)

// maxLevels bounds the loops that one check is moved out of.
const maxLevels = 3

// maxGroup bounds the checks that are compared in pairs, and so the guards of each.
const maxGroup = 64

// Run moves the checks of f outward, one level of loops at a time. Outside a kernel, Version must follow.
func Run(f *ir.Func) *ir.Func {
	for range maxLevels {
		h := &hoister{Copier: simplify.NewCopier(f), ranges: ranges.Analyze(f), moved: map[*ir.Value]ir.Guards{}}
		h.Visit = h.visit
		hoisted := h.Run(f)
		if len(h.moved) == 0 {
			break
		}
		f = simplify.Run(hoisted)
	}
	return f
}

// InKernel is Run for vector code. Only a kernel's still has checks that it can move.
func InKernel(f *ir.Func) *ir.Func {
	if f.Kernel == nil {
		return f
	}
	return Run(f)
}

type hoister struct {
	*ir.Copier
	ranges *ranges.Analysis
	moved  map[*ir.Value]ir.Guards // the tests that stand for a check, in front of its loop
}

func (h *hoister) visit(old *ir.Value) {
	tests := h.moved[old]
	if tests == nil {
		if old.Op == ir.For && !h.isFallback(old) && !h.isLargeNest(old) && !old.Body().Has(h.mayLeaveFirst(old)) {
			h.hoistFrom(old)
		}
		h.Copy(old)
		return
	}
	// The tests pass for a loop without trips, so they make nothing safe outside it.
	guards := tests.With(h.InBounds())
	if old.Op == ir.Check && h.Func.Kernel == nil {
		guards = h.Guarded(guards, func() *ir.Value { return h.OpAux(ir.Implied, old.Type, old.Aux, h.GetAll(old.Args)...) }).Passed()
	}
	h.Hand(old, guards)
}

// isFallback reports whether loop is in the cold, scalar copy of another, which is not worth a copy of its own.
func (h *hoister) isFallback(loop *ir.Value) bool {
	for v := loop; h.Func.Kernel == nil && v != nil && v.Mode == ir.Plain; v = v.Region.Owner {
		if v.Region.Role == ir.Cold {
			return true
		}
	}
	return false
}

// largeNest is the operations from which a few checks take no time beside the rest of an iteration.
const largeNest = 100

// isLargeNest reports whether loop is not worth the cold copy of all that it holds. Its checks are no obstacle either,
// since the vectors are inside it.
func (h *hoister) isLargeNest(loop *ir.Value) bool {
	body := loop.Body()
	hasVectors := body.Has(func(v *ir.Value) bool { return v.Accessed().IsVector() || v.Mode == ir.Marked && !v.Auto })
	return h.Func.Kernel == nil && loop.Mode == ir.Plain && hasVectors && body.Has((*ir.Value).IsLoop) && body.Size() > largeNest
}

func (h *hoister) hoistFrom(loop *ir.Value) {
	body := loop.Body()
	recomputable := affine.OfCounter(body)
	checks := slices.DeleteFunc(slices.Clone(body.Ops), func(v *ir.Value) bool {
		return v.Op != ir.Check && v.Op != ir.Precheck || v.Table != nil || !ir.All(v.Args, recomputable) || !h.isMonotone(v.Args[0], v)
	})
	// One check's test may stand for another's in its group, so each has all the group's tests as its guards.
	for group := range slices.Chunk(checks, maxGroup) {
		var tests ir.Guards
		for _, v := range group {
			h.Pos = v.Pos
			tests = append(tests, h.hoist(v, loop, group)...)
		}
		for _, v := range group {
			h.moved[v] = tests
		}
	}
	h.Pos = loop.Pos
}

// mayLeaveFirst matches an exit, and in a kernel a call of panic, whose value must not be replaced by another.
func (h *hoister) mayLeaveFirst(loop *ir.Value) func(*ir.Value) bool {
	return func(v *ir.Value) bool {
		return v.Op == ir.Exit && v.Region == loop.Body() || h.Func.Kernel != nil && v.Op == ir.Check && v.Args[0].Is(0)
	}
}

// hoist adds the tests for one of all the checks that leave a loop, and returns them.
func (h *hoister) hoist(check, loop *ir.Value, all []*ir.Value) (tests ir.Guards) {
	body, ok := loop.Body(), check.Args[0]
	start, end := h.Get(loop.Start()), h.Get(loop.End())
	noTrips, test := h.Do(ir.LeS, end, start), ir.Precheck
	if h.Func.Kernel != nil {
		test = ir.Check
	}
	require := func(holds, reportedTrip *ir.Value) {
		at := affine.At(h.Copier, body, reportedTrip)
		args := []*ir.Value{h.Do(ir.Or, holds, noTrips)}
		for _, arg := range check.Args[1:] {
			args = append(args, at.Value(arg))
		}
		tests = append(tests, h.OpAux(test, check.Type, check.Aux, args...).Passed()...)
	}
	if !body.Contains(ok) {
		require(h.Get(ok), start)
		return tests
	}

	span := h.DoInt(ir.Sub, h.Do(ir.Sub, end, start), 1)
	last := h.Do(ir.Add, start, h.DoInt(ir.Mul, h.DoInt(ir.DivU, span, loop.Aux), loop.Aux))
	if loop.Aux == 1 {
		last = h.DoInt(ir.Sub, end, 1)
	}
	if !h.risesFromZero(ok, body) && !isSubsumed(check, all, -1) {
		require(h.holds(ok, body, start, h.Bool(true)), start)
	}
	if isSubsumed(check, all, 1) {
		return tests
	}
	atLast := h.holds(ok, body, last, h.DoInt(ir.LtU, span, ir.MaxLength))
	if slope, _ := affine.Slope(ok.Args[0], body); ok.Op == ir.LtU && slope == 1 && loop.Aux == 1 && !body.Contains(ok.Args[1]) {
		if ok.Args[0] == body.Index && start.Is(0) && ok.Args[1].Op == ir.Length { // one comparison also covers a loop without trips
			atLast, noTrips = h.Do(ir.LeS, end, h.Get(ok.Args[1])), h.Bool(false)
		}
		// Name the first index that is out of range, as the source would.
		room := h.Do(ir.Sub, h.Get(ok.Args[1]), affine.At(h.Copier, body, start).Value(ok.Args[0]))
		last = h.Do(ir.Add, start, h.DoInt(ir.MaxS, room, 0))
	}
	require(atLast, last)
	return tests
}
