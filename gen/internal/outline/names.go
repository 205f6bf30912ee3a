package outline

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/lanes/lanes/gen/internal/front"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/source/depend"
)

// scopeAt returns the innermost scope of the function that holds pos.
func (s *planning) scopeAt(pos token.Pos) *types.Scope {
	var outermost *types.Scope
	for _, scope := range s.info.Scopes {
		if scope.Contains(s.Syntax.Body.Lbrace) {
			outermost = scope
		}
	}
	return outermost.Innermost(pos)
}

// site returns a node in front of which the same names are in scope as at the call of r's assembly.
func (r *Region) site() ast.Node {
	if loop, isFor := r.Node.(*ast.ForStmt); isFor && r.Resume != nil {
		return loop.Body // Go has run its init statement
	}
	return r.Node
}

// lookup returns what a name means in front of a node.
func (s *planning) lookup(name string, at ast.Node) types.Object {
	_, object := s.scopeAt(at.Pos()).LookupParent(name, at.Pos())
	return object
}

// canPass reports whether the call of r's assembly can name v and its type. One that a literal has captured may be hidden there.
func (s *planning) canPass(r *Region, v *types.Var) bool {
	named := s.lookup(v.Name(), r.site())
	return named != nil && named.Pos() == v.Pos() && s.canSpell(v.Type(), r.site())
}

// checkNames refuses a region whose call needs a name that it cannot write. A local type cannot be renamed, since reflection shows its name.
func (s *planning) checkNames(r *Region, lowered *front.Lowered) *ir.Error {
	needed := types.Universe.Names()
	for _, arg := range lowered.Args {
		if arg.Global != nil && arg.Global.Parent() == s.Package.Scope() {
			needed = append(needed, arg.Global.Name())
		}
	}
	for _, name := range needed {
		if t, isType := s.lookup(name, r.site()).(*types.TypeName); isType && holds(s.Syntax, t.Pos()) {
			return ir.Errorf(t.Pos(), "this type hides another %s, which generated code may need: give it another name", name)
		}
	}
	written := slices.Concat(s.Instances...)
	for _, param := range front.TypeParams(s.Func) {
		written = append(written, param)
	}
	for _, t := range written {
		if !s.canSpell(t, r.site()) {
			return ir.Errorf(r.Node.Pos(), "generated code cannot name the type %s here: give it a name that nothing hides", t)
		}
	}
	for _, v := range s.measured(r) {
		if !s.canPass(r, v) {
			return ir.Errorf(r.Node.Pos(), "a constant depends on the type of %s, which generated code cannot check here", v.Name())
		}
	}
	return nil
}

// canSpell reports whether generated code can write t just in front of a node. It renames the variables that hide a type.
func (s *planning) canSpell(t types.Type, at ast.Node) bool {
	names := depend.Names{Package: s.Package}
	all := func(parts ...types.Type) bool {
		return !slices.ContainsFunc(parts, func(part types.Type) bool { return !s.canSpell(part, at) })
	}
	switch t := t.(type) {
	case *types.Basic:
		return t.Kind() != types.Invalid
	case *types.TypeParam:
		return s.canName(t.Obj(), at)
	case *types.Named:
		return s.canName(t.Obj(), at) && all(slices.Collect(t.TypeArgs().Types())...)
	case *types.Alias:
		return s.canName(t.Obj(), at) && all(slices.Collect(t.TypeArgs().Types())...)
	case *types.Map:
		return all(t.Key(), t.Elem())
	case interface{ Elem() types.Type }:
		return all(t.Elem())
	case *types.Struct:
		return !slices.ContainsFunc(slices.Collect(t.Fields()), func(f *types.Var) bool {
			return f.Name() != "_" && !names.CanSelect(f) || !all(f.Type())
		})
	case *types.Signature:
		return all(slices.Concat(resultsOf(t.Params()), resultsOf(t.Results()))...)
	case *types.Interface:
		return t.Empty()
	}
	return false
}

func (s *planning) canName(t *types.TypeName, at ast.Node) bool {
	named := s.lookup(t.Name(), at)
	if holds(s.Syntax, t.Pos()) {
		return named != nil && named.Pos() == t.Pos()
	}
	_, isType := named.(*types.TypeName)
	isHidden := isType && named != t && (t.Pkg() == nil || t.Pkg() == s.Package)
	return !isHidden && depend.Names{Package: s.Package}.CanName(t)
}

// functionOf returns the declared function or method that e names, or nil.
func (f *flow) functionOf(e ast.Expr) *types.Func {
	switch e := ast.Unparen(e).(type) {
	case *ast.IndexExpr:
		return f.functionOf(e.X)
	case *ast.IndexListExpr:
		return f.functionOf(e.X)
	case *ast.SelectorExpr:
		return f.functionOf(e.Sel)
	case *ast.Ident:
		if fn, ok := f.info.Uses[e].(*types.Func); ok {
			return fn.Origin()
		}
	}
	return nil
}

func (f *flow) calleeOf(call *ast.CallExpr) *types.Func { return f.functionOf(call.Fun) }
