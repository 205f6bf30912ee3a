package gen

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/lanes/lanes/gen/internal/source/directive"

	"github.com/lanes/lanes/gen/internal/ir"
)

// checkDirectives refuses the directives that are malformed or misplaced, and reports whether there is anything to compile.
func (f *folder) checkDirectives() (marked bool) {
	cgo := token.NoPos
	for _, s := range f.sources {
		for _, spec := range s.syntax.Imports {
			if spec.Path.Value == `"C"` {
				cgo = spec.Pos()
			}
		}
	}
	reached := f.reachable()
	for _, s := range f.sources {
		switch first := s.directives.First(); {
		case !first.IsValid():
			continue
		case s.isTest():
			f.refuse(ir.Errorf(first, "a test file cannot hold directives, since assembly cannot be limited to tests: move the function to another file"))
			continue
		case cgo.IsValid():
			f.refuse(&ir.Error{Pos: first, Message: "a package that uses cgo cannot hold Go assembly: move the function to a package of its own",
				Other: cgo, OtherMessage: "cgo is imported here"})
			return false
		}
		for _, err := range s.directives.Errors {
			f.refuse(err)
		}
		for _, loop := range s.directives.Loops {
			if len(s.directives.Errors) == 0 && !reached[loop.Decl.Name.Name] {
				f.refuse(ir.Errorf(loop.Pos, "no compiled function reaches this loop: put //lanes:compile Name above %s, or above a function that calls it", loop.Decl.Name.Name))
			}
		}
		f.checkParallel(s.directives)
		marked = marked || len(s.directives.Compiles) > 0
	}
	return marked
}

// checkParallel refuses the parallel loops that no twin would run.
func (f *folder) checkParallel(found directive.Set) {
	for _, loop := range found.Parallel {
		if len(found.Errors) == 0 && !slices.ContainsFunc(found.Compiles, func(c *directive.Compile) bool { return c.Decl == loop.Decl }) {
			f.refuse(ir.Errorf(loop.Pos, "a parallel loop needs a twin of its own function: put //lanes:compile Name above %s", loop.Decl.Name.Name))
		}
	}
}

// reachable returns the names that marked functions may call, here or, through what is exported, in other packages.
func (f *folder) reachable() map[string]bool {
	bodies, reached := map[string][]ast.Node{}, map[string]bool{}
	var roots []string
	for _, s := range f.sources {
		for _, decl := range s.syntax.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && fn.Body != nil && !s.isTest() {
				bodies[fn.Name.Name] = append(bodies[fn.Name.Name], fn.Body)
				if fn.Name.IsExported() && s.syntax.Name.Name != "main" {
					roots = append(roots, fn.Name.Name)
				}
			}
		}
		for _, compile := range s.directives.Compiles {
			roots = append(roots, compile.Decl.Name.Name)
		}
	}
	var reach func(name string)
	reach = func(name string) {
		if reached[name] {
			return
		}
		reached[name] = true
		for _, body := range bodies[name] {
			for node := range ast.Preorder(body) {
				if used, ok := node.(*ast.Ident); ok {
					reach(used.Name)
				}
			}
		}
	}
	for _, root := range roots {
		reach(root)
	}
	return reached
}
