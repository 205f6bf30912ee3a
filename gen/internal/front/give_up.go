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
	// chain has the && and || that make up the condition after which it tests the flag, and operand the right side that it is in.
	chain   []ast.Expr
	operand ast.Expr
	nils    []ast.Expr // its targets that are interfaces in memory, and nil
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
		leave := func() { l.leaveBy(exit) }
		l.branch(l.replacesInterface(s), ir.Branch, leave, func() {}, func() {
			l.makeCalls(r, l.callsOf(s), leave, func() {
				l.retry = nil
				lower()
			})
		})
	case !l.mayGiveUp(f):
		lower()
	case f.givesUp[s] && l.isClean():
		l.giveUp()
		next()
	case AppendedTo(f.Info, s) != nil && l.isClean():
		l.appendOrLeave(s, l.giveUp, next)
	default:
		l.makeCalls(l.retry, l.callsOf(s), l.giveUp, lower)
	}
}

func (l *lowerer) isClean() bool { return l.cells.value(l.retry.dirty).Is(0) }

func (l *lowerer) giveUp() {
	l.cells.set(l.retry.gaveUp, l.Bool(true))
	l.jump(token.RETURN, "")
}

// logical lowers x && y or x || y. In a chain, y is a place to give up, and nothing is evaluated after that.
func (l *lowerer) logical(e *ast.BinaryExpr) *ir.Value {
	f, isAnd := l.frame, e.Op == token.LAND
	x := l.condition(e.X)
	l.at(e.OpPos)
	if !slices.Contains(f.current.chain, ast.Expr(e)) {
		return l.shortCircuit(isAnd, x, func() *ir.Value { return l.condition(e.Y) })
	}
	gaveUp := l.cells.value(l.retry.gaveUp)
	return l.shortCircuit(isAnd, choose(isAnd, l.and(x, l.not(gaveUp)), l.or(x, gaveUp)), func() *ir.Value {
		if f.givesUp[e.Y] && l.isClean() {
			l.cells.set(l.retry.gaveUp, l.Bool(true))
			return l.Bool(!isAnd)
		}
		outer := f.current.operand
		f.current.operand = e.Y
		y := l.condition(e.Y)
		f.current.operand = outer
		return y
	})
}

func chainOf(e ast.Expr) []ast.Expr {
	switch e := ast.Unparen(e).(type) {
	case *ast.UnaryExpr:
		return chainOf(e.X)
	case *ast.BinaryExpr:
		if e.Op == token.LAND || e.Op == token.LOR {
			return slices.Concat([]ast.Expr{e}, chainOf(e.X), chainOf(e.Y))
		}
	}
	return nil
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
	f.current.calling, f.current.chain = l.isInlined(calls[0]), chainOf(calls[0])
	v := l.expr(calls[0])
	f.ordered[calls[0]], f.current.calling, f.current.chain = v, false, nil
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

// learnToGiveUp finds, after a refusal, the innermost statement or operand that is reached only sometimes and at which its call can give up.
func (l *lowerer) learnToGiveUp() {
	for f := l.frame; l.retry != nil && f != l.retry.frame.caller; f = f.caller {
		switch at := f.current; {
		case at.operand != nil && !f.givesUp[at.operand]:
			learn(l, f.givesUp, ast.Node(at.operand), true)
		case l.mayGiveUp(f) && at.conditional && !f.givesUp[at.Stmt]:
			learn(l, f.givesUp, ast.Node(at.Stmt), true)
		default:
			continue
		}
		return
	}
}

// noteEffect records a change that Go must not make again. It is of the cell with that index, or of memory for -1.
func (l *lowerer) noteEffect(cell int) {
	if l.retry != nil && cell < l.retry.outer {
		l.cells.set(l.retry.dirty, l.Bool(true))
	}
}
