package outline

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/lanes/lanes/gen/internal/front"
)

// flow is the nesting and the jumps of one function, with its literals.
type flow struct {
	info    *types.Info
	parents map[ast.Node]ast.Node
	// targets has the statement that a break or a continue names, the labeled one of a goto, and the switch of a fallthrough.
	targets map[*ast.BranchStmt]ast.Stmt
	jumps   map[ast.Stmt][]*ast.BranchStmt // the reverse
	// declarations has the group that declares each local constant and type.
	declarations map[types.Object]ast.Node
}

func newFlow(decl front.Decl) *flow {
	f := &flow{decl.Info, map[ast.Node]ast.Node{}, map[*ast.BranchStmt]ast.Stmt{}, map[ast.Stmt][]*ast.BranchStmt{}, map[types.Object]ast.Node{}}
	labels := map[types.Object]*ast.LabeledStmt{}
	var branches []*ast.BranchStmt
	ast.PreorderStack(decl.Syntax.Body, []ast.Node{decl.Syntax}, func(n ast.Node, stack []ast.Node) bool {
		f.parents[n] = stack[len(stack)-1]
		switch n := n.(type) {
		case *ast.LabeledStmt:
			labels[f.info.Defs[n.Label]] = n
		case *ast.BranchStmt:
			branches = append(branches, n)
		case *ast.Ident:
			switch object := f.info.Defs[n].(type) {
			case *types.Const, *types.TypeName:
				f.declarations[object] = stack[len(stack)-2]
			}
		}
		return true
	})
	for _, b := range branches {
		var target ast.Stmt
		switch {
		case b.Tok == token.GOTO:
			target = labels[f.info.Uses[b.Label]]
		case b.Label != nil:
			target = labels[f.info.Uses[b.Label]].Stmt
		default:
			target = f.innermostTarget(b)
		}
		f.targets[b], f.jumps[target] = target, append(f.jumps[target], b)
	}
	return f
}

func (f *flow) innermostTarget(b *ast.BranchStmt) ast.Stmt {
	for n := f.parents[b]; ; n = f.parents[n] {
		if isLoop(n) || isSwitch(n) && b.Tok != token.CONTINUE {
			return n.(ast.Stmt)
		}
	}
}

func isLoop(n ast.Node) bool {
	switch n.(type) {
	case *ast.ForStmt, *ast.RangeStmt:
		return true
	}
	return false
}

func isSwitch(n ast.Node) bool {
	switch n.(type) {
	case *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.SelectStmt:
		return true
	}
	return false
}

func holds(outer ast.Node, pos token.Pos) bool { return outer.Pos() <= pos && pos < outer.End() }

// statementsOf returns those of a block or a clause. The body of a switch has none.
func (f *flow) statementsOf(n ast.Node) []ast.Stmt {
	switch n := n.(type) {
	case *ast.BlockStmt:
		if !isSwitch(f.parents[n]) {
			return n.List
		}
	case *ast.CaseClause:
		return n.Body
	case *ast.CommClause:
		return n.Body
	}
	return nil
}

func bodyOf(loop ast.Node) *ast.BlockStmt {
	if r, ok := loop.(*ast.RangeStmt); ok {
		return r.Body
	}
	return loop.(*ast.ForStmt).Body
}

func (f *flow) isJumpedTo(s ast.Stmt, tok token.Token) bool {
	return slices.ContainsFunc(f.jumps[s], func(b *ast.BranchStmt) bool { return b.Tok == tok })
}

// terminates reports whether control never reaches the end of s. It is the language's rule, with every jump counted as a goto is.
func (f *flow) terminates(s ast.Stmt) bool {
	switch s := s.(type) {
	case *ast.ReturnStmt, *ast.BranchStmt:
		return true
	case *ast.ExprStmt:
		call, ok := ast.Unparen(s.X).(*ast.CallExpr)
		return ok && f.isBuiltin(call, "panic")
	case *ast.BlockStmt:
		return f.ends(s.List)
	case *ast.LabeledStmt:
		return f.terminates(s.Stmt)
	case *ast.IfStmt:
		return s.Else != nil && f.terminates(s.Body) && f.terminates(s.Else)
	case *ast.ForStmt:
		return s.Cond == nil && !f.isJumpedTo(s, token.BREAK)
	case *ast.SwitchStmt:
		return f.clausesEnd(s, s.Body)
	case *ast.TypeSwitchStmt:
		return f.clausesEnd(s, s.Body)
	case *ast.SelectStmt:
		return f.clausesEnd(s, s.Body)
	}
	return false
}

func (f *flow) ends(list []ast.Stmt) bool {
	for _, s := range slices.Backward(list) {
		if _, isEmpty := s.(*ast.EmptyStmt); !isEmpty {
			return f.terminates(s)
		}
	}
	return false
}

func (f *flow) clausesEnd(s ast.Stmt, body *ast.BlockStmt) bool {
	_, exhaustive := s.(*ast.SelectStmt)
	for _, clause := range body.List {
		if c, ok := clause.(*ast.CaseClause); ok && c.List == nil {
			exhaustive = true
		}
		if !f.ends(f.statementsOf(clause)) {
			return false
		}
	}
	return exhaustive && !f.isJumpedTo(s, token.BREAK)
}

func (f *flow) isBuiltin(call *ast.CallExpr, name string) bool {
	id, _ := ast.Unparen(call.Fun).(*ast.Ident)
	builtin, ok := f.info.Uses[id].(*types.Builtin)
	return ok && builtin.Name() == name
}
