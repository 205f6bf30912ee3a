package front

import (
	"go/token"
	"go/types"

	"github.com/lanes/lanes/gen/internal/ir"
)

var relations = map[token.Token]ops{
	token.EQL: {ir.Eq, ir.Eq, ir.FEq}, token.NEQ: {ir.Ne, ir.Ne, ir.FNe},
	token.LSS: {ir.LtS, ir.LtU, ir.FLt}, token.LEQ: {ir.LeS, ir.LeU, ir.FLe},
}

// mirrored maps a comparison to the one that holds with its operands swapped.
var mirrored = map[token.Token]token.Token{
	token.LSS: token.GTR, token.GTR: token.LSS, token.LEQ: token.GEQ, token.GEQ: token.LEQ, token.NEQ: token.NEQ,
}

// relate compares numbers of type t, or vectors of them.
func (l *lowerer) relate(op token.Token, t types.Type, x, y *ir.Value) *ir.Value {
	if op == token.GTR || op == token.GEQ {
		op, x, y = mirrored[op], y, x
	}
	return l.Do(relations[op].on(t), x, y)
}

func (l *lowerer) compare(op token.Token, x, y value) *ir.Value {
	if x.isNil() {
		x, y = y, x
	}
	switch {
	case isInterface(x.typ) || isInterface(y.typ):
		t := choose(isInterface(x.typ), x.typ, y.typ)
		_, _ = l.as(t, x), l.as(t, y) // these refuse all but nil
		return l.Bool(op == token.EQL)
	case isScalar(x.typ):
		return l.relate(op, x.typ, x.one(), y.one())
	case isString(x.typ):
		return l.compareStrings(op, x, y)
	case op == token.NEQ:
		return l.not(l.equal(x, y))
	}
	return l.equal(x, y)
}

func (l *lowerer) equal(x, y value) *ir.Value {
	lay := l.layoutOf(x.typ)
	switch {
	case lay.masks:
		l.refuse("masks cannot be compared with ==: use !a.Xor(b).Any()")
	case lay.opaque != nil || lay.private:
		l.refuse("values of type %s cannot be compared in compiled code: compare the fields that matter", l.typeName(x.typ))
	case isFunction(x.typ):
		return l.Bool(l.closureOf(x) == nil)
	case y.isNil():
		return l.not(l.notNil(x.leaves[rootLeaf]))
	case isString(x.typ):
		return l.compareStrings(token.EQL, x, y)
	case isPointer(x.typ):
		if gap := l.distance(x.leaves[rootLeaf], x.leaves[offsetLeaf], y.leaves[rootLeaf], y.leaves[offsetLeaf]); gap != nil {
			return l.DoInt(ir.Eq, gap, 0)
		}
		return l.Bool(false)
	case under[*types.Basic](x.typ) == nil && simdField(x.typ) != "lanes":
		// Temporaries that are made here share their facts, which can only put them in memory together.
		return l.equalAt(l.temporary(l.frame.pos, x), l.temporary(l.frame.pos, y))
	}
	result := l.Bool(true)
	for i, part := range x.leaves {
		result = l.and(result, l.all(l.Do(choose(part.Type.Kind.IsFloat(), ir.FEq, ir.Eq), part, y.leaves[i])))
	}
	return result
}

// equalAt compares two structs or arrays.
func (l *lowerer) equalAt(p, q place) *ir.Value {
	result := l.Bool(true)
	if s := under[*types.Struct](p.typ); s != nil {
		for i := range s.NumFields() {
			if s.Field(i).Name() != "_" {
				result = l.and(result, l.equal(l.load(l.field(p, i)), l.load(l.field(q, i))))
			}
		}
		return result
	}
	x, y, n := l.elementsAt(p), l.elementsAt(q), under[*types.Array](p.typ).Len()
	equal := func(i *ir.Value) *ir.Value { return l.equal(l.load(l.element(x, i)), l.load(l.element(y, i))) }
	if l.layoutOf(p.typ).large {
		return l.Do(ir.Eq, l.firstFailing(x.length, equal), x.length)
	}
	for i := range min(n, maxLeaves) {
		result = l.and(result, equal(l.Int(i)))
	}
	return result
}

// firstFailing returns the least i below n for which ok is false, or n.
func (l *lowerer) firstFailing(n *ir.Value, ok func(i *ir.Value) *ir.Value) *ir.Value {
	cells := l.cells.len
	loop := l.upTo(n, func(i *ir.Value) { l.Exit(l.not(ok(i))) })
	l.cells.len = cells
	return loop.Final
}
