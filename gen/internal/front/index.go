package front

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// sequence is the elements of an array, slice or string.
type sequence struct {
	first            place
	length, capacity *ir.Value
	isPart           bool // the root is the span of a parent, around the root of the slice itself
}

// sequenceOf evaluates an operand of an index, slice or range.
func (l *lowerer) sequenceOf(e ast.Expr) sequence {
	t := l.typeOf(e)
	if under[*types.Array](t) != nil {
		return l.elementsAt(l.placeOf(e))
	}
	v := l.expr(e)
	if isPointer(t) {
		return l.elementsAt(l.deref(v))
	}
	return l.elements(v)
}

// elementsAt returns the elements of the array at p.
func (l *lowerer) elementsAt(p place) sequence {
	n := l.Int(under[*types.Array](p.typ).Len())
	if !p.indexed {
		p.root = l.span(p.root, p.offset, l.Int(l.layoutOf(p.typ).size))
	}
	p.typ, p.class, p.indexed = types.Unalias(elemOf(p.typ)), elementClass, true
	return sequence{first: p, length: n, capacity: n}
}

// elements returns the elements of a slice or string.
func (l *lowerer) elements(v value) sequence {
	p, n := l.pointee(types.Unalias(elemOf(v.typ)), v.leaves), v.leaves[lenLeaf]
	size, capacity := l.layoutOf(p.typ).size, v.leaves[len(v.leaves)-1]
	p.class, p.indexed, p.provenance = elementClass, true, l.provenanceOf(v, l.scale(capacity, size))
	if size > 0 {
		l.noteLength(n)
	}
	span := l.parentSpan(v)
	if span != nil {
		p.root = span
	}
	return sequence{p, n, capacity, span != nil}
}

// bounded returns the first element of s with a root that says how far s reaches.
func (l *lowerer) bounded(s sequence) place {
	p := s.first
	// An array in an element is already under the span of its container, which varies less.
	if len(p.conds) == 0 || p.root.Op != ir.Span {
		p.root = l.span(p.root, p.offset, l.scale(s.length, l.layoutOf(p.typ).size))
	}
	return p
}

// element returns s[i] without a check.
func (l *lowerer) element(s sequence, i *ir.Value) place {
	p := l.bounded(s)
	p.offset = l.add(p.offset, l.scale(i, l.layoutOf(p.typ).size))
	return p.where(l.Do(ir.LtU, i, s.length))
}

// where returns p, to be accessed only where cond holds.
func (p place) where(cond *ir.Value) place {
	p.conds = append(slices.Clip(p.conds), cond)
	return p
}

// siteOf returns the site at which the index e, which may be omitted, is out of range.
func (l *lowerer) siteOf(kind SiteKind, e ast.Expr) Site {
	isVariable := e != nil && l.frame.Info.Types[e].Value == nil
	return Site{Kind: kind, Unsigned: isVariable && isUnsigned(l.typeOf(e)) && kindOf(l.typeOf(e)) == ir.I64}
}

func (l *lowerer) indexed(e *ast.IndexExpr) place {
	s := l.sequenceOf(e.X)
	i := l.index(e.Index)
	l.at(e.Lbrack)
	l.check(l.siteOf(Index, e.Index), l.Do(ir.LtU, i, s.length), i, s.length)
	return l.element(s, i)
}

// index evaluates an integer as an I64.
func (l *lowerer) index(e ast.Expr) *ir.Value {
	if c := l.frame.Info.Types[e].Value; c != nil {
		return l.constant(intType, c).one()
	}
	return l.wide(l.expr(e))
}

// extension identifies the widening of a narrow integer.
type extension struct {
	narrow   *ir.Value
	unsigned bool
}

// wide extends an integer to I64.
func (l *lowerer) wide(v value) *ir.Value {
	unsigned := isUnsigned(v.typ)
	if exact := l.widened[extension{v.one(), unsigned}]; exact != nil {
		return exact
	}
	return l.Resize(choose(unsigned, ir.ZExt, ir.SExt), ir.I64, v.one())
}

func (l *lowerer) slice(e *ast.SliceExpr) value {
	s := l.sequenceOf(e.X)
	bound := func(e ast.Expr, omitted *ir.Value) *ir.Value {
		if e == nil {
			return omitted
		}
		return l.index(e)
	}
	lo, hi, limit := bound(e.Low, l.Int(0)), bound(e.High, s.length), bound(e.Max, s.capacity)
	l.at(e.Lbrack)
	isSlice := under[*types.Slice](l.typeOf(e.X)) != nil
	from := s.first
	check := func(site Site, a, b *ir.Value) { from = from.where(l.checkOrder(site, a, b)) }
	switch {
	case e.Slice3:
		check(l.siteOf(choose(isSlice, Slice3Cap, Slice3Len), e.Max), limit, s.capacity)
		check(l.siteOf(Slice3High, e.High), hi, limit)
		check(l.siteOf(Slice3Low, e.Low), lo, hi)
	default:
		if c, fixed := hi.Int(); fixed && 0 <= c && c <= l.least[s.length].length && l.precede(l.least[s.length].guards) {
			l.assume(l.Do(ir.LeU, hi, s.capacity), l.least[s.length].guards) // no later pass knows that len <= cap
		}
		if hi != s.length {
			check(l.siteOf(choose(isSlice, SliceCap, SliceLen), e.High), hi, s.capacity)
		}
		check(l.siteOf(SliceOrder, e.Low), lo, hi)
	}
	if isSlice && hi != s.length {
		l.mayRegrow(s.first.root.Root())
	}
	t, root := l.typeOf(e), s.first.root
	if s.isPart {
		root = root.Args[0]
	}
	leaves := values(root, l.add(s.first.offset, l.scale(lo, l.layoutOf(s.first.typ).size)), l.sub(hi, lo), l.sub(limit, lo))
	part := value{t, leaves[:l.layoutOf(t).count()]}
	if isSlice {
		l.notePart(part, s)
	}
	return l.derive(part, from)
}

// checkOrder checks that a is at most b, and returns that condition.
func (l *lowerer) checkOrder(site Site, a, b *ir.Value) *ir.Value {
	if a == b || a.Is(0) {
		return l.Bool(true)
	}
	ok := l.Do(ir.LeU, a, b)
	l.check(site, ok, a, b)
	return ok
}

// mayRegrow notes that a slice of root may come to reach past its length.
func (l *lowerer) mayRegrow(root *ir.Value) {
	if l.locals[root] == nil || l.locals[root].layout.pointers {
		learn(l, l.facts.reslicedPastLen, choose(root.Op == ir.Param && root.Region.Depth == 0, root.ID, anySlice), true)
	}
}

// sliceAsArray returns the array of type t at the start of a slice.
func (l *lowerer) sliceAsArray(t types.Type, v value, pos token.Pos) place {
	n, length := l.Int(under[*types.Array](t).Len()), v.leaves[lenLeaf]
	l.at(pos)
	ok := l.Do(ir.LeU, n, length)
	l.check(Site{Kind: SliceArray}, ok, length, n)
	p := l.elements(v).first.where(ok)
	p.typ, p.class, p.root = t, anyClass, l.span(p.root, p.offset, l.Int(l.layoutOf(t).size))
	if !n.Is(0) {
		l.assume(l.notNil(p.root), l.guardsOf(p))
	}
	return p
}
