package front

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

func (l *lowerer) switchStmt(s *ast.SwitchStmt, label string) {
	l.stmt(s.Init)
	matches := l.condition
	if s.Tag != nil {
		l.order(s.Tag)
		// A call among the cases might change the bytes that the tag is converted from.
		operand := choose(isString(l.typeOf(s.Tag)) && !slices.ContainsFunc(s.Body.List, l.hasCallInCases), l.peek, l.expr)
		tag := l.snapshot(variableKey{s.Switch, 1}, operand(s.Tag))
		matches = func(e ast.Expr) *ir.Value { return l.compare(token.EQL, tag, l.evaluate(e)[0]) }
	}
	l.pushTarget(token.BREAK, label, s.Pos())
	if slices.ContainsFunc(s.Body.List, fallsThrough) {
		l.fallingClauses(s.Body.List, matches)
	} else {
		l.clauses(s, matches)
	}
	l.popTarget()
}

// clauses lowers the cases of a switch, and then its default.
func (l *lowerer) clauses(s *ast.SwitchStmt, matches func(ast.Expr) *ir.Value) {
	var choices []choice
	var otherwise []ast.Stmt
	for _, clause := range s.Body.List {
		if body := clause.(*ast.CaseClause).Body; isDefault(clause) {
			otherwise = body
		} else {
			choices = append(choices, choice{func() *ir.Value { return l.orMatches(l.Bool(false), clause, matches) }, body})
		}
	}
	l.firstOf(s.Pos(), choices, func() { l.block(otherwise) })
}

// orMatches returns whether matched holds, or else a case of clause matches.
func (l *lowerer) orMatches(matched *ir.Value, clause ast.Stmt, matches func(ast.Expr) *ir.Value) *ir.Value {
	for _, e := range clause.(*ast.CaseClause).List {
		l.at(e.Pos())
		matched = l.shortCircuit(false, matched, func() *ir.Value { return matches(e) })
	}
	return matched
}

// fallingClauses finds the clause that matches, and then lowers each body once, under the condition that
// it is reached. Two copies of one store would look like two stores that iterations may both make.
func (l *lowerer) fallingClauses(all []ast.Stmt, matches func(ast.Expr) *ir.Value) {
	chosen, matched := make([]*ir.Value, len(all)), l.Bool(false)
	for i, clause := range all {
		before := matched
		matched = l.orMatches(before, clause, matches)
		chosen[i] = l.and(l.not(before), matched)
	}
	if i := slices.IndexFunc(all, isDefault); i >= 0 {
		chosen[i] = l.not(matched)
	}
	for i, clause := range all {
		if i > 0 && fallsThrough(all[i-1]) {
			chosen[i] = l.or(chosen[i-1], chosen[i])
		}
		l.unlessLeft(func() { l.fork(chosen[i], func() { l.block(clause.(*ast.CaseClause).Body) }, nil) })
	}
}

func (l *lowerer) hasCallInCases(clause ast.Stmt) bool {
	return slices.ContainsFunc(clause.(*ast.CaseClause).List, l.hasCall)
}

func isDefault(clause ast.Stmt) bool { return clause.(*ast.CaseClause).List == nil }

func fallsThrough(clause ast.Stmt) bool {
	for _, last := range slices.Backward(clause.(*ast.CaseClause).Body) {
		if _, empty := last.(*ast.EmptyStmt); !empty {
			jump, ok := unlabeled(last).(*ast.BranchStmt)
			return ok && jump.Tok == token.FALLTHROUGH
		}
	}
	return false
}
