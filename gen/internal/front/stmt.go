package front

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

func (l *lowerer) block(list []ast.Stmt) {
	if len(list) == 0 {
		return
	}
	l.unlessLeft(func() {
		rest := func() { l.block(list[1:]) }
		if s, ok := list[0].(*ast.IfStmt); ok {
			l.ifStmt(s, rest)
			return
		}
		l.stmt(list[0])
		rest()
	})
}

func (l *lowerer) stmt(s ast.Stmt) { l.labeled(s, "") }

func (l *lowerer) labeled(s ast.Stmt, label string) {
	if s == nil {
		return
	}
	l.at(s.Pos())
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
	for i, p := range l.frame.results {
		named, ok := l.frame.vars[l.frame.fn.Signature().Results().At(i)]
		switch {
		case len(results) > 0:
			l.store(p, results[i])
		case ok:
			l.store(p, l.load(named))
		default:
			l.store(p, l.zero(p.typ))
		}
	}
	l.jump(token.RETURN, "")
}

// ifStmt lowers s, then the rest of its block.
func (l *lowerer) ifStmt(s *ast.IfStmt, rest func()) {
	l.stmt(s.Init)
	cond := l.condition(s.Cond)
	l.at(s.Pos())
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

func (l *lowerer) switchStmt(s *ast.SwitchStmt, label string) {
	l.stmt(s.Init)
	matches := l.condition
	if s.Tag != nil {
		tag := l.snapshot(variableKey{s.Switch, 1}, l.evaluate(s.Tag)[0])
		matches = func(e ast.Expr) *ir.Value { return l.compare(token.EQL, tag, l.evaluate(e)[0]) }
	}
	l.pushTarget(token.BREAK, label, s.Pos())
	l.clauses(s.Body.List, 0, matches)
	l.popTarget()
}

// clauses lowers the cases of a switch from the i-th on, and then its default.
func (l *lowerer) clauses(all []ast.Stmt, i int, matches func(ast.Expr) *ir.Value) {
	if i == len(all) {
		if i = slices.IndexFunc(all, func(s ast.Stmt) bool { return s.(*ast.CaseClause).List == nil }); i >= 0 {
			l.block(clauseBody(all[i:]))
		}
		return
	}
	match := l.Bool(false)
	for _, e := range all[i].(*ast.CaseClause).List {
		l.at(e.Pos())
		match = l.shortCircuit(false, match, func() *ir.Value { return matches(e) })
	}
	l.branch(match, ir.Branch, func() { l.block(clauseBody(all[i:])) }, func() { l.clauses(all, i+1, matches) }, func() {})
}

// clauseBody returns the statements of the first clause, and of those that it falls through to.
func clauseBody(clauses []ast.Stmt) []ast.Stmt {
	body := clauses[0].(*ast.CaseClause).Body
	for _, last := range slices.Backward(body) {
		if jump, ok := unlabeled(last).(*ast.BranchStmt); ok && jump.Tok == token.FALLTHROUGH {
			return slices.Concat(body, clauseBody(clauses[1:]))
		}
		if _, empty := last.(*ast.EmptyStmt); !empty {
			break
		}
	}
	return body
}

func unlabeled(n ast.Node) ast.Node {
	if labeled, ok := n.(*ast.LabeledStmt); ok {
		return unlabeled(labeled.Stmt)
	}
	return n
}
