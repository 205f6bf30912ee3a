package front

import (
	"go/token"
	"go/types"
	"slices"
	"sort"

	"github.com/lanes/lanes/gen/internal/ir"
)

// Every local variable has an Alloca, which is its address, and unless it is known to be in memory
// it has cells too. An access at a constant offset from the Alloca goes to the cells. If anything
// else uses the Alloca, findEscapes moves the variable to memory for the next pass.

// cell holds the present value of one leaf. It is nil where no path that matters has set it.
type cell struct {
	slot
	value *ir.Value
}

// local is a variable in one pass.
type local struct {
	*variable
	layout *layout
	first  int // its first cell, or -1 if it is in memory
	// Of a variable in memory, the leaves of pointers and slices that have cells all the same, and the first of those.
	headers     []leaf
	firstHeader int
	isInterface bool
	perTrip     *ir.Region // for a variable of a for clause, the loop's body
}

// allocate makes a variable that holds nothing yet.
func (l *lowerer) allocate(key variableKey, t types.Type) place {
	lay := l.holdable(t)
	if lay.size < 0 || lay.size > maxVariableBytes {
		l.refuse("a variable of type %s is over the limit of %d bytes: pass a slice or a pointer to it", l.typeName(t), maxVariableBytes)
	}
	v := &local{variable: l.variable(key), layout: lay, first: -1, isInterface: isInterface(t)}
	// The offsets of pointers lie in a second copy of the variable.
	root := l.Alloca(int(max(choose(lay.pointers, 2*lay.size, lay.size), 1)))
	l.locals[root] = v
	v.firstHeader = l.cells.len
	if !v.inMemory && !lay.large {
		v.first = l.cells.len
	}
	for i, lf := range lay.leaves {
		isHeader := v.first < 0 && lf.class == headerClass && !v.headersInMemory
		if isHeader {
			v.headers = append(v.headers, lf)
		}
		if isHeader || v.first >= 0 {
			l.addCell(cell{slot: slot{v.variable, i}})
		}
	}
	return l.fixedPlace(t, root)
}

func (l *lowerer) variable(key variableKey) *variable {
	return obtain(l.frame.variables, key, func() *variable { return &variable{} })
}

// temporary returns a place that holds v, for reading only.
func (l *lowerer) temporary(pos token.Pos, v value) place {
	if l.layoutOf(v.typ).large && v.leaves[rootLeaf].Op != ir.Const {
		return l.pointee(v.typ, v.leaves)
	}
	return l.copyOf(pos, v)
}

// copyOf returns a fresh variable that holds v.
func (l *lowerer) copyOf(pos token.Pos, v value) place {
	p := l.allocate(variableKey{pos, -1}, v.typ)
	l.store(p, v)
	return p
}

// declare makes the variable obj, with the value v.
func (l *lowerer) declare(obj *types.Var, v value) {
	if obj == nil || obj.Name() == "_" || obj.Name() == "" {
		return
	}
	v = l.as(l.concrete(obj.Type()), v)
	key := variableKey{pos: obj.Pos()}
	initialize := func() {
		l.frame.vars[obj] = l.allocate(key, v.typ)
		l.store(l.frame.vars[obj], v)
	}
	lay := l.layoutOf(v.typ)
	if !lay.large && !l.variable(key).inMemory || !l.isReadOnly(obj) {
		initialize()
		return
	}
	// A variable in memory that never changes need not be filled here.
	table, isConstant := l.asTable(v)
	switch lp := l.loopAround(v.leaves, func(*loop) bool { return true }); {
	case isConstant:
		l.frame.vars[obj] = table
	case lay.large && !lay.pointers && !l.frame.writes && v.leaves[rootLeaf].Op != ir.Const && !l.isExposed(obj):
		l.frame.shares = true
		l.frame.vars[obj] = l.pointee(v.typ, v.leaves)
	case lp != nil && !lay.large && !lay.pointers && !lay.masks:
		l.inFrontOf(lp, initialize)
	default:
		initialize()
	}
}

// headerCell returns the cell that stands for a leaf at offset in a variable in memory, or -1.
func (l *lowerer) headerCell(owner *local, offset *ir.Value, lf leaf) int {
	if owner == nil || len(owner.headers) == 0 || lf.class != headerClass {
		return -1
	}
	at, fixed := offset.Int()
	lf.offset = at
	if fixed && slices.Contains(owner.headers, lf) {
		return owner.firstHeader + slices.Index(owner.headers, lf)
	}
	owner.headersInMemory, l.mustRetry = true, true
	return -1
}

// newFlag returns the index of a fresh Bool cell that is false.
func (l *lowerer) newFlag(key variableKey) int {
	return l.addCell(cell{slot{l.variable(key), 0}, l.Bool(false)})
}

func (l *lowerer) addCell(c cell) int {
	i := l.cells.add(c)
	l.cellsOf[c.slot] = append(l.cellsOf[c.slot], i)
	l.steps++
	return i
}

// cellsAt returns the index of the first cell that p stands for, or -1 if p is in memory.
func (l *lowerer) cellsAt(p place) int {
	v, lay := l.locals[p.root.Root()], l.layoutOf(p.typ)
	offset, fixed := p.offset.Int()
	if v == nil || v.first < 0 || !fixed {
		return -1
	}
	all := v.layout.leaves
	i := sort.Search(len(all), func(i int) bool { return all[i].offset >= offset })
	same := func(have, want leaf) bool {
		return have.offset == want.offset+offset && have.typ == want.typ && have.role == want.role
	}
	if lay.large || !slices.EqualFunc(all[i:min(len(all), i+len(lay.leaves))], lay.leaves, same) {
		return -1
	}
	return v.first + i
}

func (l *lowerer) readCells(first int, leaves []leaf) []*ir.Value {
	read := make([]*ir.Value, len(leaves))
	for i, lf := range leaves {
		read[i] = l.cells.value(first + i)
		if read[i] == nil {
			read[i] = l.Const(lf.typ, 0)
		}
		for _, w := range l.watches {
			w.cells = append(w.cells, first+i)
		}
	}
	return read
}

func (l *lowerer) writeCells(first int, leaves []*ir.Value) {
	for i, v := range leaves {
		l.cells.set(first+i, v)
		l.carryWritten(first + i)
		l.noteEffect(first)
	}
	for _, w := range l.watches {
		w.effects = w.effects || first < w.outer
	}
}
