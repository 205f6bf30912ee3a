package outline

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/lanes/lanes/gen/internal/front"
	"github.com/lanes/lanes/gen/internal/ir"
)

// searchParallel makes a region of a parallel loop, and searches a loop that has one inside. It reports whether loop is either.
func (s *planning) searchParallel(loop ast.Stmt) bool {
	switch {
	case slices.Contains(s.parallel, loop):
		s.Regions = append(s.Regions, s.parallelRegion(loop))
	case slices.ContainsFunc(s.parallel, func(inner ast.Stmt) bool { return holds(loop, inner.Pos()) }):
		for _, part := range partsOf(loop) {
			s.search(part)
		}
		s.Left = append(s.Left, Left{Loop: loop, Refusal: ir.Errorf(loop.Pos(), "it starts a parallel loop")})
	default:
		return false
	}
	return true
}

// parallelRegion refuses the function unless assembly can run all of the loop, since only that can be tested for independence.
func (s *planning) parallelRegion(loop ast.Stmt) *Region {
	r := s.newLoop(loop)
	r.Parallel = true
	refuseIf(s.addJumps(r))
	for _, e := range r.Exits {
		if e.Appends != nil {
			panic(ir.Errorf(e.Stmt.Pos(), "a parallel loop cannot append, since each iteration would wait for the one before: store at an index instead"))
		}
		panic(ir.Errorf(e.Stmt.Pos(), "a parallel loop cannot be left early, since later iterations may have run: record what was found, and test it after the loop"))
	}
	s.bind(r)
	all, err := s.lower(r)
	if err != nil && !err.Final {
		err.Other, err.OtherMessage = loop.Pos(), "Go cannot run a part of this parallel loop"
	}
	refuseIf(err)
	for _, lowered := range all {
		if slices.ContainsFunc(lowered.Args, func(arg front.Arg) bool { return arg.Part == front.Moved }) {
			panic(ir.Errorf(loop.Pos(), "a parallel loop cannot reslice what its iterations share: index the slice instead"))
		}
	}
	refuseIf(s.predict(r, all))
	r.Gains = true
	return r
}

func refuseIf(err *ir.Error) {
	if err != nil {
		panic(err)
	}
}

// holdsArray reports whether v is or has an array in some instance. The chunks of a parallel loop must then share its memory.
func (s *planning) holdsArray(v *types.Var) bool {
	return slices.ContainsFunc(s.concrete, func(concrete func(types.Type) types.Type) bool { return holdsArray(concrete(v.Type())) })
}

func holdsArray(t types.Type) bool {
	switch t := t.Underlying().(type) {
	case *types.Array:
		return true
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(t.Fields()), func(field *types.Var) bool { return holdsArray(field.Type()) })
	}
	return false
}
