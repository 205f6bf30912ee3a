package front

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// A call in a region may have a rare path that only Go can run. If nothing has changed since the region's statement began, the
// call gives up there: each frame returns with a flag set, and Go runs that statement from its start. This is deoptimisation.
//
// Nothing may run on what such a call returns. So a statement makes its calls first, one by one, and tests the flag after each.

// retry is the calls of an Exit that Retries.
type retry struct {
	frame         *frame
	outer         int // the number of cells before it
	gaveUp, dirty int // flags
}

// statement is where a frame has got to.
type statement struct {
	ast.Stmt
	conditional bool
	calling     bool // in a call after which it tests the flag
}

// callsFirst lowers the calls of s that may give up, and then the statement itself with lower.
func (l *lowerer) callsFirst(s ast.Stmt, lower, next func()) {
	f := l.frame
	if f.entry == nil {
		f.entry = l.Current()
	}
	f.current = statement{Stmt: s, conditional: l.Current() != f.entry}
	exit := l.retriedAt(s)
	switch {
	case exit >= 0:
		r := &retry{frame: f, outer: l.cells.len, gaveUp: l.newFlag(variableKey{s.Pos(), -8}), dirty: l.newFlag(variableKey{s.Pos(), -9})}
		l.retry = r
		l.makeCalls(r, l.callsOf(s), func() { l.leaveBy(exit) }, func() {
			l.retry = nil
			lower()
		})
	case !l.mayGiveUp(f):
		lower()
	case f.givesUp[s] && l.cells.value(l.retry.dirty).Is(0):
		l.cells.set(l.retry.gaveUp, l.Bool(true))
		l.jump(token.RETURN, "")
		next()
	default:
		l.makeCalls(l.retry, l.callsOf(s), func() {
			l.cells.set(l.retry.gaveUp, l.Bool(true))
			l.jump(token.RETURN, "")
		}, lower)
	}
}

func (l *lowerer) retriedAt(s ast.Stmt) int {
	if l.inRegion == nil || l.retry != nil {
		return -1
	}
	return slices.IndexFunc(l.inRegion.Exits, func(e Exit) bool { return e.Stmt == s && e.Retries })
}

func (l *lowerer) makeCalls(r *retry, calls []ast.Expr, leave, rest func()) {
	if len(calls) == 0 {
		rest()
		return
	}
	f := l.frame
	delete(f.ordered, calls[0])
	f.current.calling = l.isInlined(calls[0])
	v := l.expr(calls[0])
	f.ordered[calls[0]], f.current.calling = v, false
	goOn := func() {
		l.cells.set(r.gaveUp, l.Bool(false))
		l.makeCalls(r, calls[1:], leave, rest)
	}
	if gaveUp := l.cells.value(r.gaveUp); gaveUp.Is(1) {
		leave()
		l.retry = choose(f == r.frame, nil, r)
	} else {
		l.branch(gaveUp, ir.Branch, leave, func() {}, goOn)
	}
}

// isInlined reports whether e calls a function or a literal, whose result is that of e.
func (l *lowerer) isInlined(e ast.Expr) bool {
	call, ok := e.(*ast.CallExpr)
	if !ok || l.frame.Info.Types[call.Fun].IsType() || l.frame.Info.Types[call.Fun].IsBuiltin() {
		return false
	}
	name, _ := calleeName(call.Fun)
	fn, isDeclared := l.frame.Info.Uses[name].(*types.Func)
	return !isDeclared || fn.Pkg() != nil && fn.Pkg().Path() != "math" && !isLanes(fn.Pkg()) // those look into their operands
}

// callsOf returns what order would evaluate before all else in s, with the operands of each inlined call in front of it.
func (l *lowerer) callsOf(s ast.Stmt) (calls []ast.Expr) {
	var first ast.Node
	switch s := s.(type) {
	case *ast.AssignStmt, *ast.ExprStmt, *ast.IncDecStmt, *ast.ReturnStmt:
		first = s
	case *ast.IfStmt:
		first = choose[ast.Node](s.Init != nil, s.Init, s.Cond)
	case *ast.SwitchStmt:
		first = choose[ast.Node](s.Init != nil, s.Init, s.Tag)
	}
	var visit func(n ast.Node) bool
	visit = func(n ast.Node) bool {
		e, ok := n.(ast.Expr)
		if tv := l.frame.Info.Types[e]; !ok || tv.Value != nil || tv.IsType() {
			return !ok
		}
		if !l.isOrdered(e) {
			return true
		}
		if l.isInlined(e) {
			call := e.(*ast.CallExpr)
			for _, operand := range append([]ast.Expr{call.Fun}, call.Args...) {
				ast.Inspect(operand, visit)
			}
		}
		calls = append(calls, e)
		return false
	}
	if first != nil {
		ast.Inspect(first, visit)
	}
	return calls
}

// mayGiveUp reports whether every frame from f's caller out to the region's statement tests the flag next.
func (l *lowerer) mayGiveUp(f *frame) bool {
	if l.retry == nil || f == l.retry.frame {
		return false
	}
	for ; f != l.retry.frame; f = f.caller {
		if !f.caller.current.calling || f.closure != nil && f.closure.ranging != nil {
			return false
		}
	}
	return true
}

// learnToGiveUp finds, after a refusal, the innermost statement that is reached only sometimes and at which its call can give up.
func (l *lowerer) learnToGiveUp() {
	for f := l.frame; l.retry != nil && f != l.retry.frame; f = f.caller {
		if l.mayGiveUp(f) && f.current.conditional && !f.givesUp[f.current.Stmt] {
			learn(l, f.givesUp, f.current.Stmt, true)
			return
		}
	}
}

// noteEffect records a change that Go must not make again. It is of the cell with that index, or of memory for -1.
func (l *lowerer) noteEffect(cell int) {
	if l.retry != nil && cell < l.retry.outer {
		l.cells.set(l.retry.dirty, l.Bool(true))
	}
}
