package front

import (
	"go/ast"
	"go/token"
	"go/types"
	"math"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

func (l *lowerer) rangeStmt(s *ast.RangeStmt, label string) {
	if r := l.resumeOf(s); r != nil {
		l.resumeRange(s, label, r)
		return
	}
	p := plan{stmt: s, label: label, body: s.Body, start: l.Int(0), step: 1, counter: -1}
	keyType := types.Type(intType)
	var operand, elements ranged
	switch x, t := s.X, l.typeOf(s.X); {
	case has(t, types.IsInteger):
		keyType = t
		p.end = l.wide(l.evaluate(x)[0])
		if isUnsigned(t) && kindOf(t) == ir.I64 {
			p.end = l.DoInt(ir.MinU, p.end, math.MaxInt64)
		}
	case isFunction(t):
		l.rangeOverFunc(s, label)
		return
	case isString(t):
		l.rangeOverRunes(s, label, l.elements(l.evaluate(x)[0]), l.Int(0))
		return
	case isBlank(s.Value) && arrayOf(t) != nil:
		p.end = l.arrayLength(x)
	default:
		operand = l.rangedOperand(s)
		p.end = operand.length
		if l.onlyClears(s) {
			l.Func.LibraryLoops[s.Pos()] = true
		}
	}
	p.prepare = func(lp *loop) {
		elements = operand
		if operand.array != nil {
			elements = l.freeze(s, operand, lp)
		}
	}
	p.head = func(i *ir.Value) {
		var element value
		if !isBlank(s.Value) {
			l.at(s.Value.Pos())
			element = l.rangedElement(elements, i)
		}
		l.assignRanged(s, scalar(keyType, l.narrow(keyType, i, true)), element)
	}
	l.repeatOrCautiously(p, p, nil)
}

// onlyClears reports whether s is "for i := range x { x[i] = 0 }", which the Go compiler turns into a call of its own vector code.
func (l *lowerer) onlyClears(s *ast.RangeStmt) bool {
	if s.Key == nil || s.Value != nil || len(s.Body.List) != 1 {
		return false
	}
	a, ok := s.Body.List[0].(*ast.AssignStmt)
	if !ok || a.Tok != token.ASSIGN || types.ExprString(a.Lhs[0]) != types.ExprString(&ast.IndexExpr{X: s.X, Index: s.Key}) || len(a.Lhs) > 1 {
		return false
	}
	if literal, ok := a.Rhs[0].(*ast.CompositeLit); ok {
		return len(literal.Elts) == 0
	}
	value := l.frame.Info.Types[a.Rhs[0]].Value
	return value != nil && (value.String() == "0" || value.String() == "false")
}

func (l *lowerer) assignRanged(s *ast.RangeStmt, key, element value) {
	l.order(s.Key, s.Value)
	l.assignValues([]ast.Expr{s.Key, s.Value}, []value{key, element})
}

// arrayOf returns the array type that t is or points to, or nil.
func arrayOf(t types.Type) *types.Array {
	if isPointer(t) {
		t = elemOf(t)
	}
	return under[*types.Array](t)
}

// arrayLength returns the length of an array, which is evaluated only if there is a call in it.
func (l *lowerer) arrayLength(e ast.Expr) *ir.Value {
	if l.hasCall(e) {
		l.evaluate(e)
	}
	return l.Int(arrayOf(l.typeOf(e)).Len())
}

// hasCall reports whether there is a call in e that is neither a conversion nor a constant.
func (l *lowerer) hasCall(e ast.Expr) bool {
	for n := range ast.Preorder(e) {
		if call, ok := n.(*ast.CallExpr); ok && !l.frame.Info.Types[call.Fun].IsType() && l.frame.Info.Types[call].Value == nil {
			return true
		}
	}
	return false
}

// ranged is the operand of a range.
type ranged struct {
	sequence
	array   *place // if the operand is one
	numbers *place // a copy of an array that holds pointers, in which those are not valid
}

// rangedOperand evaluates the operand of a range.
func (l *lowerer) rangedOperand(s *ast.RangeStmt) ranged {
	x := ast.Unparen(s.X)
	if text := l.converted(x); text != nil {
		x = text
	}
	l.order(x)
	t := l.typeOf(x)
	switch {
	case isPointer(t): // a nil pointer panics only once an element is read
		return ranged{sequence: l.elementsAt(l.target(l.expr(x)))}
	case under[*types.Array](t) == nil:
		return ranged{sequence: l.elements(l.expr(x))}
	}
	p := l.placeOf(x)
	p.guards, p.conds = l.guardsOf(p), nil
	return ranged{sequence: l.elementsAt(p), array: &p}
}

// freeze returns r such that the loop sees its array as it is now. That takes a copy only if the loop may change the original.
func (l *lowerer) freeze(s *ast.RangeStmt, r ranged, lp *loop) ranged {
	p := *r.array
	switch {
	case l.cellsAt(p) >= 0 || lp.changes(l.accesses(p)):
	case l.mayHoist(lp.loopFacts, nil) || !l.isShared(p.root):
		l.noteUnchanged(lp, p)
		return r
	}
	if l.isShared(p.root) && l.layoutOf(p.typ).pointers && !l.layoutOf(r.first.typ).large && l.facts.resliced == nil {
		// The frame holds no pointers. They can stay where they are, since compiled code stores none.
		key := variableKey{s.Range, 2}
		l.variable(key).inMemory = true
		p.typ = types.NewArray(intType, l.layoutOf(p.typ).size/l.layoutOf(intType).size)
		words := l.allocate(key, p.typ)
		l.move(words, p, l.Int(1))
		r.numbers = &words
		return r
	}
	array := l.load(p)
	p, isConstant := l.asTable(array)
	if !isConstant {
		p = l.copyOf(s.Range, array)
	}
	return ranged{sequence: l.elementsAt(p)}
}

// rangedElement returns the element of trip i.
func (l *lowerer) rangedElement(r ranged, i *ir.Value) value {
	for _, cond := range r.first.conds {
		l.require(Site{Kind: Nil}, cond)
	}
	l.assume(l.Do(ir.LtU, i, r.length), l.InBounds())
	element := l.load(l.element(r.sequence, i))
	if r.numbers == nil {
		return element
	}
	lay := l.layoutOf(element.typ)
	element.leaves = slices.Clone(element.leaves)
	for k, lf := range lay.leaves {
		if lf.role != rootRole && lf.role != offsetRole {
			element.leaves[k] = l.loadLeaf(lf, r.numbers.root, l.add(l.scale(i, lay.size), l.Int(lf.offset)))
		}
	}
	return element
}
