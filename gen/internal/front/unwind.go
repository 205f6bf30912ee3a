package front

import (
	"go/ast"
	"go/constant"
	"go/token"
	"slices"

	"golang.org/x/tools/go/ast/astutil"
)

// unwinding follows control, in the syntax, from a yield that returns false. Each of its methods reports whether control
// gets back to the range statement with no effect on the way, as it does from "if !yield(v) { return }".
type unwinding struct {
	to    *frame // that of the range statement
	frame *frame
	path  []ast.Node // where control is, and then the nodes around that
}

// unwindsFrom reports whether the iterator returns at once if the body, which runs in frame f, returns false.
func (r *rangeOverFunc) unwindsFrom(f *frame) bool {
	return unwinding{to: r.frame, frame: f}.inCaller(constant.MakeBool(false))
}

// inCaller goes on after the call that made the frame. Its result is a bool, or nil.
func (u unwinding) inCaller(result constant.Value) bool {
	site, caller := u.frame.site, u.frame.caller
	if site == nil { // an iterator
		return caller == u.to
	}
	u.frame = caller
	u.path, _ = astutil.PathEnclosingInterval(caller.File, site.Pos(), site.End())
	u.path = u.path[slices.Index(u.path, ast.Node(site)):]
	if _, ignored := u.path[1].(*ast.ExprStmt); ignored {
		return u.up().afterStatement()
	}
	return result != nil && u.afterCondition(constant.BoolVal(result))
}

func (u unwinding) up() unwinding {
	u.path = u.path[1:]
	return u
}

func (u unwinding) afterCondition(holds bool) bool {
	switch parent := u.path[1].(type) {
	case *ast.ParenExpr:
		return u.up().afterCondition(holds)
	case *ast.UnaryExpr:
		return u.up().afterCondition(!holds)
	case *ast.BinaryExpr:
		decides := u.path[0] == parent.Y || holds == (parent.Op == token.LOR)
		return (parent.Op == token.LAND || parent.Op == token.LOR) && decides && u.up().afterCondition(holds)
	case *ast.IfStmt:
		if holds {
			return u.up().through(parent.Body.List)
		}
		return parent.Else == nil && u.up().afterStatement()
	case *ast.ForStmt:
		return !holds && u.up().afterStatement()
	case *ast.ReturnStmt:
		return len(parent.Results) == 1 && u.returning(constant.MakeBool(holds))
	}
	return false
}

// through runs the statements with which the present node ends.
func (u unwinding) through(list []ast.Stmt) bool {
	if len(list) == 0 {
		return u.afterStatement()
	}
	switch s := list[0].(type) {
	case *ast.ReturnStmt:
		if len(s.Results) == 0 {
			return u.returning(nil)
		}
		result := u.frame.Info.Types[s.Results[0]].Value
		return len(s.Results) == 1 && result != nil && result.Kind() == constant.Bool && u.returning(result)
	case *ast.BranchStmt:
		if s.Tok == token.BREAK {
			u, ok := u.outTo(func(n ast.Node) bool { return isBrokenBy(s, n) })
			return ok && u.afterStatement()
		}
	}
	return false
}

func (u unwinding) afterStatement() bool {
	rest := func(list []ast.Stmt) []ast.Stmt { return list[slices.Index(list, u.path[0].(ast.Stmt))+1:] }
	switch parent := u.path[1].(type) {
	case *ast.BlockStmt:
		if _, isCase := u.path[0].(*ast.CaseClause); isCase {
			return u.up().up().afterStatement()
		}
		return u.up().through(rest(parent.List))
	case *ast.CaseClause:
		return u.up().through(rest(parent.Body))
	case *ast.IfStmt:
		return u.path[0] != parent.Init && u.up().afterStatement()
	case *ast.LabeledStmt:
		return u.up().afterStatement()
	case *ast.FuncLit, *ast.FuncDecl:
		return u.returning(nil)
	}
	return false
}

func (u unwinding) returning(result constant.Value) bool {
	results := u.frame.signature.Results()
	if result != nil && results.At(0).Name() != "" { // to set it is an effect
		return false
	}
	u, ok := u.outTo(func(n ast.Node) bool { return n == u.frame.block })
	return ok && u.inCaller(result)
}

// outTo jumps to the innermost node that matches. The iterator of each range that it leaves must return at once too.
func (u unwinding) outTo(matches func(ast.Node) bool) (unwinding, bool) {
	for ; ; u = u.up() {
		if r := u.frame.bodyOf(); r != nil && u.path[0] == r.stmt {
			if !u.frame.jumpsDirectly {
				return u, false
			}
			u.frame = r.frame
		}
		if matches(u.path[0]) {
			return u, true
		}
	}
}

// isBrokenBy reports whether a break can end n.
func isBrokenBy(jump *ast.BranchStmt, n ast.Node) bool {
	switch n := n.(type) {
	case *ast.LabeledStmt:
		return jump.Label != nil && jump.Label.Name == n.Label.Name
	case *ast.ForStmt, *ast.RangeStmt, *ast.SwitchStmt:
		return jump.Label == nil
	}
	return false
}
