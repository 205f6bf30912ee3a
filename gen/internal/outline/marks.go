package outline

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/lanes/lanes/gen/internal/front"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/source/directive"
)

// marksOf returns the loops of a function that ask for lanes, and those that ask for cores.
func marksOf(fset *token.FileSet, decl front.Decl) (loops, parallel []ast.Stmt) {
	var found directive.Set
	found.AddWithin(fset, decl.File, decl.Syntax.Body.Pos(), decl.Syntax.Body.End())
	for _, loop := range found.Loops {
		if loop.Lanes != 1 {
			loops = append(loops, loop.Stmt)
		}
	}
	for _, loop := range found.Parallel {
		parallel = append(parallel, loop.Stmt)
	}
	return loops, parallel
}

// checkMarks refuses the function if Go would run a marked loop.
func (s *planning) checkMarks() {
	for _, loop := range s.marks {
		if slices.ContainsFunc(s.Regions, func(r *Region) bool { return r.compiles(loop) }) {
			continue
		}
		if i := slices.IndexFunc(s.Left, func(l Left) bool { return l.Loop == loop && l.Refusal != nil }); i >= 0 {
			panic(s.Left[i].Refusal)
		}
		panic(ir.Errorf(loop.Pos(), "this marked loop cannot repeat in assembly, since each iteration has a statement that only Go can run"))
	}
}

func (r *Region) compiles(loop ast.Stmt) bool {
	return holds(r.Node, loop.Pos()) && !r.LeavesToGo(loop)
}
