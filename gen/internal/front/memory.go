package front

import (
	"go/types"

	"github.com/lanes/lanes/gen/internal/ir"
)

// place is where a Go value lies.
type place struct {
	typ          types.Type
	root, offset *ir.Value
	class        string // of the leaves that have none of their own
	indexed      bool   // lies in an element of a slice or array
	spills       bool   // stands for an access that reaches other elements too
	provenance
	// The place may be accessed after the guards of its provenance, wherever these conditions hold.
	conds []*ir.Value
}

// pointee returns the place that a pointer's leaves name. For all that is known, it is valid only from here on.
func (l *lowerer) pointee(t types.Type, pointer []*ir.Value) place {
	return place{typ: t, root: pointer[rootLeaf], offset: pointer[offsetLeaf], class: anyClass, provenance: provenance{guards: l.Here()}}
}

// fixedPlace returns the place of a whole t that exists wherever its root does.
func (l *lowerer) fixedPlace(t types.Type, root *ir.Value) place {
	return place{typ: t, root: root, offset: l.Int(0), class: anyClass, provenance: provenance{guards: l.always()}}
}

func (l *lowerer) span(root, from, bytes *ir.Value) *ir.Value {
	if root.Op == ir.Const {
		return root
	}
	return l.Op(ir.Span, ir.Ptr.Scalar(), root, from, l.add(from, bytes))
}

func (l *lowerer) load(p place) value {
	l.raiseDeferred()
	if l.isNilInterface(p) {
		return value{typ: p.typ}
	}
	lay := l.usable(p.typ)
	if first := l.cellsAt(p); first >= 0 {
		return value{p.typ, l.readCells(first, lay.leaves)}
	}
	if lay.private && l.locals[p.root.Root()] == nil {
		l.refuse("a %s cannot be read from memory: keep masks, items, groups and specialization constants in variables", l.typeName(p.typ))
	}
	if isFunction(p.typ) && l.locals[p.root.Root()] == nil {
		l.refuse(unknownFunctionAdvice)
	}
	l.willLoadOnly(p)
	if lay.large {
		return value{p.typ, values(p.root, p.offset)}
	}
	return value{p.typ, l.withHeldHeaders(p, l.loadEarly(p))}
}

// willLoad records a read of any elements of the slice that p lies in.
func (l *lowerer) willLoad(p place) {
	p.spills = true
	l.willLoadOnly(p)
}

// willLoadOnly records a read of p.
func (l *lowerer) willLoadOnly(p place) {
	for _, w := range l.watches {
		w.loads, w.places = append(w.loads, l.accesses(p)...), append(w.places, p)
	}
}

// loadLeaves reads p from memory.
func (l *lowerer) loadLeaves(p place) []*ir.Value {
	leaves, owner := l.layoutOf(p.typ).leaves, l.locals[p.root.Root()]
	defer l.guardedBy(p)()
	loaded := make([]*ir.Value, len(leaves))
	for i, lf := range leaves {
		at := l.add(p.offset, l.Int(lf.offset))
		switch cell := l.headerCell(owner, at, lf); {
		case cell >= 0:
			loaded[i] = l.readCells(cell, leaves[i:i+1])[0]
		case lf.role == maskRole:
			loaded[i] = l.loadMask(p.root, at, owner.maskLanes)
		case lf.role == funcRole && owner == nil:
			loaded[i] = l.Int(unknownFunction)
		case lf.role != offsetRole:
			loaded[i] = l.loadLeaf(lf, p.root, at)
		case owner != nil:
			loaded[i] = l.Load(lf.typ, p.root.Root(), l.add(at, l.Int(owner.layout.size)))
		case i+1 < len(leaves) && leaves[i+1].role == lengthRole:
			loaded[i] = l.movedBy(address{p.root, at}, nil)
		default:
			loaded[i] = l.Int(0)
		}
	}
	return loaded
}

func (l *lowerer) loadLeaf(lf leaf, root, at *ir.Value) *ir.Value {
	v := l.Load(lf.typ, root, at)
	if lf.role == lengthRole && !lf.weightless {
		return l.Do(ir.Length, v)
	}
	return v
}

func (l *lowerer) store(p place, v value) {
	v = l.as(p.typ, v)
	if first := l.cellsAt(p); first >= 0 {
		l.writeCells(first, v.leaves)
		return
	}
	if l.reslice(p, v) {
		return
	}
	l.willStore(p)
	if l.layoutOf(p.typ).large {
		l.storeLarge(p, v)
	} else {
		l.storeLeaves(p, v.leaves)
	}
}

// willStore checks and records a write to memory like p.
func (l *lowerer) willStore(p place) {
	if lay := l.layoutOf(p.typ); l.locals[p.root.Root()] == nil {
		if lay.masks {
			l.refuse("a simd.Mask cannot be stored outside a local variable: store its Bits, or use CopyTo")
		}
		if lay.pointers {
			l.refuse("a store of %s does not compile, because the collector must see every store of a pointer: "+
				"store an index instead, or a part of the same slice in a field of a pointer parameter", l.typeName(p.typ))
		}
	}
	l.wrote(l.accesses(p)...)
	l.noteStore(p)
}

func (l *lowerer) storeLeaves(p place, stored []*ir.Value) {
	defer l.guardedBy(p)()
	owner := l.locals[p.root.Root()]
	for i, lf := range l.layoutOf(p.typ).leaves {
		at := l.add(p.offset, l.Int(lf.offset))
		switch cell := l.headerCell(owner, at, lf); {
		case cell >= 0:
			l.writeCells(cell, stored[i:i+1])
		case lf.role == maskRole:
			l.storeMask(p.root, at, stored[i], owner.variable)
		case lf.role == offsetRole:
			l.Store(p.root.Root(), l.add(at, l.Int(owner.layout.size)), stored[i])
		default:
			l.Store(p.root, at, stored[i])
		}
	}
}

// storeMask writes m as words of bits. All the masks in one variable have one width.
func (l *lowerer) storeMask(root, at, m *ir.Value, owner *variable) {
	if owner.maskLanes == 0 && m.Type.IsVector() {
		owner.maskLanes, l.mustRetry = m.Type.Lanes, true
	}
	for i, word := range l.maskWords(l.fit(m, max(owner.maskLanes, 1))) {
		l.Store(root, l.add(at, l.Int(8*int64(i))), word)
	}
}

func (l *lowerer) loadMask(root, at *ir.Value, lanes int) *ir.Value {
	word := func(i int) *ir.Value { return l.Load(ir.I64.Scalar(), root, l.add(at, l.Int(8*int64(i)))) }
	if lanes == 0 {
		return l.DoInt(ir.Ne, word(0), 0)
	}
	return l.maskOfWords(lanes, word)
}
