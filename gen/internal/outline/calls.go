package outline

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"github.com/lanes/lanes/gen/internal/front"
	"github.com/lanes/lanes/gen/internal/ir"
)

// searchCall reports whether a call is a region.
func (s *planning) searchCall(call *ast.CallExpr) bool {
	callee := s.calleeOf(call)
	if !s.mayGain(callee) {
		return false
	}
	switch s.parents[call].(type) {
	case *ast.DeferStmt, *ast.GoStmt:
		s.checkCallee(call, callee, ir.Errorf(call.Pos(), "the call is not made where it stands"))
		return false
	}
	r := &Region{Region: front.Region{Node: call}}
	for i, t := range resultsOf(s.info.TypeOf(call)) {
		if !s.canSpell(t, call) {
			return false
		}
		r.Values = append(r.Values, types.NewVar(call.Pos(), s.Package, fmt.Sprint("result", i), t))
	}
	r, err := s.attempt(r)
	if err != nil {
		s.checkCallee(call, callee, err)
		return false
	}
	if r.Gains {
		s.Regions = append(s.Regions, r)
	}
	return r.Gains
}

func resultsOf(t types.Type) (all []types.Type) {
	tuple, ok := t.(*types.Tuple)
	if !ok {
		return []types.Type{t}
	}
	for v := range tuple.Variables() {
		all = append(all, v.Type())
	}
	return all
}

// mayGain leaves out the calls that are as fast as they can be: of a twin, and of the standard library, but for package slices.
func (s *planning) mayGain(callee *types.Func) bool {
	if callee == nil {
		return false
	}
	if callee.Pkg() == nil || s.HasTwin != nil && s.HasTwin(callee) {
		return false
	}
	host, _, _ := strings.Cut(callee.Pkg().Path(), "/")
	ownHost, _, _ := strings.Cut(s.Package.Path(), "/")
	return strings.Contains(host, ".") || host == ownHost || host == "slices"
}

// checkCallee refuses to leave to Go a function of this package that leads to a marked loop.
func (s *planning) checkCallee(call *ast.CallExpr, callee *types.Func, refusal *ir.Error) {
	if mark := s.markBehind(callee, map[*types.Func]bool{s.Func: true}); mark.IsValid() {
		err := ir.Errorf(call.Pos(), "Go would run %s and ignore a //lanes:simd behind it, since %s: put //lanes:compile above %[1]s too, or call the twin that it has",
			callee.Name(), firstClause(refusal.Message))
		err.Other, err.OtherMessage = mark, "this loop is marked"
		panic(err)
	}
}

func firstClause(message string) string {
	clause, _, _ := strings.Cut(message, ": ")
	return clause
}

// markBehind returns a marked loop in fn or in what it calls in this package without a twin.
func (s *planning) markBehind(fn *types.Func, seen map[*types.Func]bool) token.Pos {
	if !s.HasMarks || fn == nil || fn.Pkg() != s.Package || seen[fn] || s.HasTwin == nil || s.HasTwin(fn) {
		return token.NoPos
	}
	seen[fn] = true
	decl, ok := s.readable(fn)
	if !ok {
		return token.NoPos
	}
	marks, _ := marksOf(s.Source.Fset(), decl)
	if len(marks) > 0 {
		return marks[0].Pos()
	}
	for n := range ast.Preorder(decl.Syntax.Body) {
		name, _ := n.(*ast.Ident)
		if used, ok := decl.Info.Uses[name].(*types.Func); ok {
			if mark := s.markBehind(used.Origin(), seen); mark.IsValid() {
				return mark
			}
		}
	}
	return token.NoPos
}

// readable returns the declaration of fn, unless its body cannot be checked.
func (s *planning) readable(fn *types.Func) (decl front.Decl, ok bool) {
	var ignored error
	defer ir.Catch(&ignored)
	return s.Source.Decl(fn)
}
