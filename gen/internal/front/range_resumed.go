package front

import (
	"go/ast"
	"go/types"

	"github.com/lanes/lanes/gen/internal/ir"
)

// resumeRange lowers the iterations of a range that Go has not yet made.
func (l *lowerer) resumeRange(s *ast.RangeStmt, label string, r *Resume) {
	elements, from, to := l.resumedRange(r)
	if isString(l.frame.vars[r.Operand].typ) {
		l.rangeOverRunes(s, label, elements, from)
		return
	}
	p := plan{stmt: s, label: label, body: s.Body, start: from, end: to, step: 1, counter: -1}
	p.head = func(i *ir.Value) {
		l.startTrip(l.sub(i, from))
		var element value
		if !isBlank(r.Value) {
			l.at(r.Value.Pos())
			element = l.rangedElement(ranged{sequence: elements}, i)
		}
		l.order(r.Key, r.Value)
		l.assignValues([]ast.Expr{r.Key, r.Value}, []value{scalar(intType, i), element})
	}
	l.repeatOrCautiously(p, p, nil)
}

// resumedRange returns the elements of a range that is resumed, unless it is over an integer, and the indices that are left.
func (l *lowerer) resumedRange(r *Resume) (elements sequence, from, to *ir.Value) {
	from = l.DoInt(ir.MaxS, l.load(l.frame.vars[r.Index]).one(), 0)
	switch p := l.frame.vars[r.Operand]; {
	case has(p.typ, types.IsInteger):
		return sequence{}, from, l.load(p).one()
	case isPointer(p.typ):
		elements = l.elementsAt(l.target(l.load(p)))
	case arrayOf(p.typ) != nil:
		elements = l.elementsAt(p)
	default:
		elements = l.elements(l.load(p))
	}
	return elements, from, elements.length
}
