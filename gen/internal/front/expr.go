package front

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/lanes/lanes/gen/internal/ir"
)

// evaluate lowers expressions that belong to one statement or call, and flattens a tuple.
func (l *lowerer) evaluate(exprs ...ast.Expr) []value {
	l.order(exprs...)
	var all []value
	for _, e := range exprs {
		all = append(all, l.parts(l.expr(e))...)
	}
	return all
}

// order runs the calls in exprs from left to right, before anything else is read. The language leaves
// open whether x + f(&x) sees what f did; this is what the Go compiler makes of it.
func (l *lowerer) order(exprs ...ast.Expr) {
	for _, e := range exprs {
		if e == nil {
			continue
		}
		ast.Inspect(e, func(n ast.Node) bool {
			e, ok := n.(ast.Expr)
			if !ok {
				return false
			}
			if tv := l.frame.Info.Types[e]; tv.Value != nil || tv.IsType() {
				return false
			}
			if !l.isOrdered(e) {
				return true
			}
			if _, done := l.frame.ordered[e]; !done {
				l.frame.ordered[e] = l.expr(e)
			}
			return false
		})
	}
}

func (l *lowerer) isOrdered(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.CallExpr:
		return !l.frame.Info.Types[e.Fun].IsType() || l.narrowedCall(e) != nil
	case *ast.BinaryExpr:
		return e.Op == token.LAND || e.Op == token.LOR
	case *ast.SliceExpr, *ast.FuncLit:
		return true
	}
	return false
}

// condition lowers a whole boolean expression.
func (l *lowerer) condition(e ast.Expr) *ir.Value { return l.evaluate(e)[0].one() }

func (l *lowerer) expr(e ast.Expr) value {
	if waiting := l.deferred; waiting != nil { // an operand of a target is evaluated at once
		l.deferred = nil
		defer func() { l.deferred = waiting }()
	}
	if v, ok := l.frame.ordered[e]; ok {
		delete(l.frame.ordered, e)
		return v
	}
	if paren, ok := e.(*ast.ParenExpr); ok && l.frame.Info.Types[e].Value == nil {
		return l.expr(paren.X)
	}
	l.at(e.Pos())
	l.spend(1)
	switch tv := l.frame.Info.Types[e]; {
	case tv.IsNil():
		return value{typ: types.Typ[types.UntypedNil]}
	case tv.Value != nil:
		return l.constant(l.typeOf(e), tv.Value)
	}
	if p, ok := l.location(e); ok {
		return l.load(p)
	}
	if f, ok := l.functionValue(e); ok {
		return f
	}
	switch e := e.(type) {
	case *ast.CallExpr:
		return l.call(e)
	case *ast.UnaryExpr:
		return l.unary(e)
	case *ast.BinaryExpr:
		return l.binary(e)
	case *ast.SliceExpr:
		l.order(e.X, e.Low, e.High, e.Max)
		return l.slice(e)
	case *ast.CompositeLit:
		return l.composite(e)
	case *ast.TypeAssertExpr:
		l.refuse("a type assertion does not compile: interfaces hide their type; use a concrete type or a type parameter")
	}
	l.usable(l.typeOf(e))
	panic(l.errorf("%s does not compile", types.ExprString(e)))
}

func (l *lowerer) unary(e *ast.UnaryExpr) value {
	if e.Op == token.AND {
		p, ok := l.location(e.X)
		if !ok {
			p = l.copyOf(e.Pos(), l.expr(e.X))
		}
		return l.addressOf(p)
	}
	x := l.expr(e.X)
	l.at(e.OpPos)
	switch e.Op {
	case token.NOT, token.XOR:
		return scalar(x.typ, l.not(x.one()))
	case token.SUB:
		negated := value{typ: x.typ}
		for _, part := range x.leaves {
			negated.leaves = append(negated.leaves, l.Do(choose(part.Type.Kind.IsFloat(), ir.FNeg, ir.Neg), part))
		}
		return negated
	}
	return x
}

func (l *lowerer) binary(e *ast.BinaryExpr) value {
	t := l.typeOf(e)
	if e.Op == token.LAND || e.Op == token.LOR {
		return scalar(t, l.logical(e))
	}
	if operand := l.comparedWithNil(e); operand != nil {
		isNil := l.isNil(operand)
		return scalar(t, choose(e.Op == token.EQL, isNil, l.not(isNil)))
	}
	switch e.Op {
	case token.EQL, token.NEQ, token.LSS, token.LEQ, token.GTR, token.GEQ:
		operand := choose(isString(l.typeOf(e.X)), l.peek, l.expr)
		x, y := operand(e.X), operand(e.Y)
		l.at(e.OpPos)
		return scalar(t, l.compare(e.Op, x, y))
	}
	x, y := l.expr(e.X), l.operand(e.Op, e.Y)
	l.at(e.OpPos)
	return l.arithmetic(e.Op, x, y)
}

// operand lowers the right side of op. A constant shift count may have any type.
func (l *lowerer) operand(op token.Token, e ast.Expr) value {
	if c := l.frame.Info.Types[e].Value; c != nil && (op == token.SHL || op == token.SHR) {
		return l.constant(types.Typ[types.Uint64], c)
	}
	return l.expr(e)
}

// shortCircuit returns x && y() or x || y().
func (l *lowerer) shortCircuit(isAnd bool, x *ir.Value, y func() *ir.Value) *ir.Value {
	result := l.newFlag(variableKey{l.frame.pos, -2})
	l.cells.set(result, l.Bool(!isAnd))
	right := func() { l.afterCalls(func() { l.cells.set(result, y()) }) }
	l.fork(x, choose(isAnd, right, nil), choose(isAnd, nil, right))
	return l.cells.value(result)
}
