package front

import (
	"go/types"

	"github.com/lanes/lanes/gen/internal/ir"
)

// each runs body for 0 <= i < n, across the lanes.
func (l *lowerer) each(n *ir.Value, body func(i *ir.Value)) {
	l.upTo(n, body).Mode = ir.Bulk
}

func (l *lowerer) upTo(n *ir.Value, body func(i *ir.Value)) *ir.Value {
	return l.For(l.Int(0), n, 1, nil, func(i *ir.Value, _ []*ir.Value) []*ir.Value {
		body(i)
		return nil
	})
}

// unit returns the scalar in which values of t are copied, and how many of it each takes.
func (l *lowerer) unit(t types.Type) (ir.Type, int64) {
	lay := l.layoutOf(t)
	kind := ir.IntKind(8 * int(lay.align))
	if array := under[*types.Array](t); array != nil {
		elem, _ := l.unit(array.Elem())
		kind = elem.Kind
	} else if len(lay.leaves) > 0 && lay.leaves[0].typ.Kind.IsFloat() && int64(lay.leaves[0].typ.Kind.Size()) == lay.align {
		kind = lay.leaves[0].typ.Kind
	}
	return kind.Scalar(), lay.size / lay.align
}

// fill zeroes n values, starting with the one at p.
func (l *lowerer) fill(p place, n *ir.Value) {
	unit, units := l.unit(p.typ)
	size := int64(unit.Size())
	n = l.scale(n, units)
	root := l.span(p.root, p.offset, l.scale(n, size))
	l.each(n, func(i *ir.Value) { l.Store(root, l.add(p.offset, l.scale(i, size)), l.Const(unit, 0)) })
}

// move copies n values, starting with those at dst and src, which may overlap.
func (l *lowerer) move(dst, src place, n *ir.Value) {
	unit, units := l.unit(dst.typ)
	size := int64(unit.Size())
	n = l.scale(n, units)
	bytes := l.scale(n, size)
	to, from := l.span(dst.root, dst.offset, bytes), l.span(src.root, src.offset, bytes)
	moveOne := func(i *ir.Value) {
		at := l.scale(i, size)
		l.Store(to, l.add(dst.offset, at), l.Load(unit, from, l.add(src.offset, at)))
	}
	backward := l.Bool(false)
	if gap := l.distance(dst.root, dst.offset, src.root, src.offset); gap != nil {
		backward = l.Do(ir.LtU, l.DoInt(ir.Sub, gap, 1), l.DoInt(ir.MaxS, l.DoInt(ir.Sub, bytes, 1), 0))
	}
	l.Rarely(backward, func() []*ir.Value {
		last := l.DoInt(ir.Sub, n, 1)
		l.upTo(n, func(i *ir.Value) { moveOne(l.sub(last, i)) })
		return nil
	}, func() []*ir.Value {
		l.each(n, moveOne)
		return nil
	})
}

// distance returns the bytes from the second address to the first, or nil if they lie in different objects.
func (l *lowerer) distance(p, pOffset, q, qOffset *ir.Value) *ir.Value {
	p, q = p.Root(), q.Root()
	own := func(v *ir.Value) bool { return v.Op == ir.Alloca || v.Op == ir.Data }
	named := func(v *ir.Value) bool { return own(v) || v.Op == ir.Param && v.Region.Depth == 0 }
	switch {
	case p == q:
		return l.sub(pOffset, qOffset)
	case named(p) && named(q) && (own(p) || own(q)):
		return nil
	}
	return l.add(l.Op(ir.PtrDiff, ir.I64.Scalar(), p, q), l.sub(pOffset, qOffset))
}

func (l *lowerer) storeLarge(p place, v value) {
	lay, src := l.layoutOf(p.typ), l.pointee(p.typ, v.leaves)
	isZero := src.root.Op == ir.Const
	switch byLeaf := lay.pointers || lay.masks; {
	case byLeaf && lay.unlisted():
		l.refuse("a %s holds pointers and is too large to copy: use a pointer to it", l.typeName(p.typ))
	case byLeaf && isZero:
		l.storeLeaves(p, l.zeros(lay.leaves))
	case byLeaf:
		l.storeLeaves(p, l.loadLeaves(src))
	case isZero:
		l.fill(p, l.Int(1))
	default:
		l.move(p, src, l.Int(1))
	}
}

// snapshot returns v such that later stores do not change it.
func (l *lowerer) snapshot(key variableKey, v value) value {
	if v.isNil() || !l.layoutOf(v.typ).large || v.leaves[rootLeaf].Op == ir.Const || v.leaves[rootLeaf].Root().Op == ir.Data {
		return v
	}
	p := l.allocate(key, v.typ)
	l.store(p, v)
	return l.load(p)
}

// table is the bytes of a constant value.
type table []byte

// put writes a value that is not large at offset, and reports whether it is constant.
func (t table) put(offset int64, lay *layout, v value) bool {
	if lay.pointers || lay.masks {
		return false
	}
	for i, lf := range lay.leaves {
		if v.leaves[i].Op != ir.Const {
			return false
		}
		for lane, bits := range v.leaves[i].Table {
			for b, size := 0, lf.typ.Kind.Size(); b < size; b++ {
				t[int(offset+lf.offset)+lane*size+b] = byte(bits >> (8 * b))
			}
		}
	}
	return true
}

// asTable returns read-only memory that holds v, if v is constant.
func (l *lowerer) asTable(v value) (place, bool) {
	lay := l.layoutOf(v.typ)
	if lay.large {
		return l.pointee(v.typ, v.leaves), v.leaves[rootLeaf].Root().Op == ir.Data
	}
	if lay.size == 0 {
		return place{}, false
	}
	bytes := make(table, lay.size)
	if !bytes.put(0, lay, v) {
		return place{}, false
	}
	return l.fixedPlace(v.typ, l.Data(bytes)), true
}
