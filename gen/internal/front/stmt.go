package front

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/lanes/lanes/gen/internal/ir"
)

func (l *lowerer) stmt(s ast.Stmt) { l.labeled(s, "") }

func (l *lowerer) labeled(s ast.Stmt, label string) {
	if s == nil || l.leaveAt(s) {
		return
	}
	l.at(s.Pos())
	l.spend(1)
	switch s := s.(type) {
	case *ast.EmptyStmt:
	case *ast.LabeledStmt:
		l.labeled(s.Stmt, s.Label.Name)
	case *ast.BlockStmt:
		l.block(s.List)
	case *ast.ExprStmt:
		l.expr(s.X)
	case *ast.DeclStmt:
		l.declarations(s.Decl.(*ast.GenDecl))
	case *ast.AssignStmt:
		l.assignStmt(s)
	case *ast.IncDecStmt:
		l.update(s.X, choose(s.Tok == token.INC, token.ADD, token.SUB), s.TokPos, nil)
	case *ast.IfStmt:
		l.ifStmt(s, func() {})
	case *ast.SwitchStmt:
		l.switchStmt(s, label)
	case *ast.ForStmt:
		l.forStmt(s, label)
	case *ast.RangeStmt:
		l.rangeStmt(s, label)
	case *ast.ReturnStmt:
		l.returnStmt(s)
	case *ast.BranchStmt:
		l.branchStmt(s)
	case *ast.TypeSwitchStmt:
		l.refuse("a type switch does not compile: interfaces hide their type; test unsafe.Sizeof or a constant such as T(1)/2 instead")
	case *ast.GoStmt:
		l.refuse("a go statement does not compile: start goroutines outside the compiled function, or write a work-item kernel")
	case *ast.DeferStmt:
		l.refuse("defer does not compile: defer in the caller, or make the call before each return")
	default:
		l.refuse("channels do not compile: communicate outside the compiled function")
	}
}

func (l *lowerer) branchStmt(s *ast.BranchStmt) {
	switch {
	case s.Tok == token.GOTO:
		l.refuse("goto does not compile: use break or continue with a label")
	case s.Label != nil:
		l.jump(s.Tok, s.Label.Name)
	default: // a fallthrough has no target
		l.jump(s.Tok, "")
	}
}

func (l *lowerer) returnStmt(s *ast.ReturnStmt) {
	results := l.evaluate(s.Results...)
	l.at(s.Pos())
	l.afterCalls(func() { l.returnValues(results) })
}

// returnValues returns results, or if there are none the named ones.
func (l *lowerer) returnValues(results []value) {
	declared := l.frame.signature.Results()
	for i, p := range l.frame.results {
		named, ok := l.frame.vars[declared.At(i)]
		switch {
		case len(results) > 0:
			l.store(p, results[i])
		case ok:
			l.store(p, l.load(named))
		default:
			l.store(p, l.zero(p.typ))
		}
	}
	for i := range results {
		if named, ok := l.exposedResult(i); ok {
			l.store(named, l.load(l.frame.results[i]))
		}
	}
	l.jump(token.RETURN, "")
}

// exposedResult returns the i-th result, if it has a name by which other code may still read or change it after a return.
func (l *lowerer) exposedResult(i int) (place, bool) {
	result := l.frame.signature.Results().At(i)
	named, ok := l.frame.vars[result]
	return named, ok && l.isExposed(result)
}

// ifStmt lowers s, then the rest of its block.
func (l *lowerer) ifStmt(s *ast.IfStmt, rest func()) {
	l.stmt(s.Init)
	if choices, last := l.longElseIf(s); choices != nil {
		l.firstOf(s.Pos(), choices, func() { l.stmt(last) })
		rest()
		return
	}
	cond := l.condition(s.Cond)
	l.at(s.Pos())
	l.afterCalls(func() { l.ifBodies(s, cond, rest) })
}

func (l *lowerer) ifBodies(s *ast.IfStmt, cond *ir.Value, rest func()) {
	if site, ok := l.onlyPanics(s.Body); ok {
		l.at(s.Body.List[0].Pos())
		l.require(site, l.not(cond))
		l.stmt(s.Else)
		rest()
		return
	}
	l.branch(cond, choose(l.isSlowPath(s.Cond), ir.Cold, ir.Branch), func() { l.block(s.Body.List) }, func() { l.stmt(s.Else) }, rest)
}

// onlyPanics returns the site of a block that is just a panic with a constant.
func (l *lowerer) onlyPanics(body *ast.BlockStmt) (Site, bool) {
	if len(body.List) == 1 {
		if s, ok := body.List[0].(*ast.ExprStmt); ok {
			if e, ok := s.X.(*ast.CallExpr); ok && l.objectOf(e.Fun) == types.Universe.Lookup("panic") {
				return l.panicSite(e.Args[0])
			}
		}
	}
	return Site{}, false
}

// isSlowPath reports whether cond is one of vmath's tests for a rare argument.
func (l *lowerer) isSlowPath(cond ast.Expr) bool {
	switch e := cond.(type) {
	case *ast.BinaryExpr:
		return e.Op == token.LOR && l.isSlowPath(e.X) && l.isSlowPath(e.Y)
	case *ast.CallExpr:
		fn := l.objectOf(e.Fun)
		return fn != nil && fn.Pkg() != nil && fn.Pkg().Path() == vmathPath && (fn.Name() == "exceeds" || fn.Name() == "irregular")
	}
	return false
}

func unlabeled(n ast.Node) ast.Node {
	if labeled, ok := n.(*ast.LabeledStmt); ok {
		return unlabeled(labeled.Stmt)
	}
	return n
}
