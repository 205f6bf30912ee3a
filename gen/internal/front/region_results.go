package front

import (
	"go/types"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// A region returns a pointer, slice or string in the registers or stack slots of a call's results, where the collector expects one.
// Escape analysis does not see it pass through assembly. It need not: the twin also holds the source's loop, with the same flows.

// regionResult adds a parameter for a result that is returned through memory, and returns it or nil.
func (l *lowerer) regionResult(index int, v *types.Var) *ir.Value {
	t := l.concrete(v.Type())
	switch {
	case isScalar(t), isReference(t), isInterface(t):
		return nil
	case !l.CanReturn(t):
		if v.Pos() > l.inRegion.Node.Pos() {
			l.at(v.Pos())
		}
		l.refuse("%s is needed after the assembly, which cannot return a %s", v.Name(), l.typeName(t))
	}
	return l.argument(Arg{Part: ResultAddress, Index: index}, ir.Ptr)
}

// CanReturn reports whether a region can have a result of type t.
func (c *Compiler) CanReturn(t types.Type) bool {
	lay := c.layoutOf(t)
	return isReference(t) || !lay.pointers && !lay.masks && !lay.private && !lay.large && !isFunction(t)
}

func isReference(t types.Type) bool {
	return isPointer(t) || isString(t) || under[*types.Slice](t) != nil
}

func withoutSpans(v value) value {
	if isReference(v.typ) {
		v.leaves = slices.Concat(values(v.leaves[rootLeaf].Root()), v.leaves[offsetLeaf:])
	}
	return v
}

// ifLive returns x, the value of v, or if that has no meaning after this exit one that is safe for Go to hold.
func (l *lowerer) ifLive(v *types.Var, x value) value {
	if !isReference(x.typ) || l.inRegion.Values != nil {
		return x
	}
	outcome, live := l.load(l.frame.results[0]).one(), l.Bool(false)
	for i, e := range l.inRegion.Exits {
		if slices.Contains(e.Live, v) {
			live = l.or(live, l.DoInt(ir.Eq, outcome, int64(FirstExit+i)))
		}
	}
	x.leaves[offsetLeaf] = l.Do(ir.Select, live, x.leaves[offsetLeaf], l.Int(0))
	return x
}

// give returns one result, which started as initial if that has leaves.
func (l *lowerer) give(index int, v, initial value, address *ir.Value) {
	if address != nil {
		l.store(l.object(v.typ, address), v)
		return
	}
	v = withoutSpans(v)
	leaves := v.leaves
	switch {
	case initial.leaves != nil && slices.Equal(withoutSpans(initial).leaves, leaves):
		return
	case !isReference(v.typ):
	case len(initial.leaves) > capLeaf && slices.Equal(withoutSpans(initial).leaves[:lenLeaf], leaves[:lenLeaf]) && initial.leaves[capLeaf] == leaves[capLeaf]:
		leaves = leaves[lenLeaf:capLeaf]
	case !isPointer(v.typ):
		// A pointer past the end of an object would keep the next one alive.
		leaves[offsetLeaf] = l.Do(ir.Select, l.DoInt(ir.Eq, leaves[len(leaves)-1], 0), l.Int(0), leaves[offsetLeaf])
	}
	l.givesWritable = l.givesWritable || len(leaves) > 1 && !isString(v.typ)
	for _, leaf := range leaves {
		l.Func.Body.Out, l.out.Returned = append(l.Func.Body.Out, leaf), append(l.out.Returned, index)
	}
}

// keepTables refuses to return what may be a constant table, which Go could write to.
func (l *lowerer) keepTables(v *ir.Value) {
	if table := v.Root(); l.givesWritable && table.Op == ir.Data {
		l.pendingError = ir.Errorf(l.inRegion.Node.Pos(), "a slice of a constant table may be needed after the assembly")
	}
}
