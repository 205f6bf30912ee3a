package outline

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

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
	case *types.Interface:
		return t.Empty()
	}
	return false
}

func (s *planning) canName(t *types.TypeName, at ast.Node) bool {
	_, named := s.scopeAt(at.Pos()).LookupParent(t.Name(), at.Pos())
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
