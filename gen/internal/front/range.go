package front

import (
	"go/ast"
	"go/types"
	"math"

	"github.com/lanes/lanes/gen/internal/ir"
)

func (l *lowerer) rangeStmt(s *ast.RangeStmt, label string) {
	p := plan{stmt: s, label: label, body: s.Body, start: l.Int(0), step: 1, counter: -1}
	keyType := types.Type(intType)
	var elements sequence
	switch x, t := s.X, l.typeOf(s.X); {
	case has(t, types.IsInteger):
		keyType = t
		if p.end = l.wide(l.evaluate(x)[0]); isUnsigned(t) && kindOf(t) == ir.I64 {
			p.end = l.DoInt(ir.MinU, p.end, math.MaxInt64)
		}
	case isString(t):
		l.rangeOverRunes(s, label)
		return
	case isBlank(s.Value) && arrayOf(t) != nil:
		p.end = l.arrayLength(x)
	default:
		elements = l.rangedElements(s)
		p.end = elements.length
	}
	p.head = func(i *ir.Value) {
		var element value
		if !isBlank(s.Value) {
			l.at(s.Value.Pos())
			for _, cond := range elements.first.conds {
				l.require(Site{Kind: Nil}, cond)
			}
			l.assume(l.Do(ir.LtU, i, elements.length), l.InBounds())
			element = l.load(l.element(elements, i))
		}
		l.assignRanged(s, scalar(keyType, l.narrow(keyType, i, true)), element)
	}
	l.repeatOrCautiously(p, p, nil)
}

func (l *lowerer) assignRanged(s *ast.RangeStmt, key, element value) {
	l.order(s.Key, s.Value)
	l.assign([]ast.Expr{s.Key, s.Value}, []value{key, element})
}

// arrayOf returns the array type that t is or points to, or nil.
func arrayOf(t types.Type) *types.Array {
	if isPointer(t) {
		t = elemOf(t)
	}
	return under[*types.Array](t)
}

// arrayLength returns the length of an array, which is evaluated only for the calls in it.
func (l *lowerer) arrayLength(e ast.Expr) *ir.Value {
	l.order(e)
	ast.Inspect(e, func(n ast.Node) bool {
		if e, ok := n.(ast.Expr); ok {
			delete(l.frame.ordered, e)
		}
		return true
	})
	return l.Int(arrayOf(l.typeOf(e)).Len())
}

// rangedElements evaluates the operand of a range.
func (l *lowerer) rangedElements(s *ast.RangeStmt) sequence {
	x := ast.Unparen(s.X)
	if c, ok := x.(*ast.CallExpr); ok && l.frame.Info.Types[c.Fun].IsType() && isString(l.typeOf(c.Args[0])) && kindOf(elemOf(l.typeOf(c))) == ir.I8 {
		x = c.Args[0]
	}
	l.order(x)
	t := l.typeOf(x)
	switch {
	case isPointer(t): // a nil pointer panics only once an element is read
		return l.elementsAt(l.target(l.expr(x)))
	case under[*types.Array](t) == nil:
		return l.elements(l.expr(x))
	}
	// The loop sees a copy of an array, which is needed only if the loop may change the original.
	p := l.placeOf(x)
	if l.cellsAt(p) >= 0 || l.mayChange(l.loopFacts(s), p) {
		array := l.load(p)
		constants, ok := l.asTable(array)
		if p = constants; !ok {
			p = l.copyOf(s.Range, array)
		}
	}
	p.guards, p.conds = l.guardsOf(p), nil
	return l.elementsAt(p)
}
