// Package alias tells which memory accesses can meet. It judges by roots and offsets, and never by type.
package alias

import (
	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/internal/groupframe"
)

// IsScratch reports whether ptr points to the memory in which a kernel keeps values across barriers.
func IsScratch(ptr *ir.Value) bool {
	return ptr.Root().Op == ir.BoxField && ptr.Root().Aux == int64(groupframe.ScratchOffset)
}

// IsGlobal reports whether ptr surely points into an argument or a package variable.
func IsGlobal(ptr *ir.Value) bool {
	root := ptr.Root()
	return root.Op != ir.Data && !ownsMemory(root) && !isChosen(root)
}

// MayAlias reports whether a write through one pointer can be seen through the other.
func MayAlias(p, q *ir.Value) bool {
	p, q = p.Root(), q.Root()
	switch {
	case p.Op == ir.Data || q.Op == ir.Data:
		return false
	case areRestricted(p, q):
		return false
	case p == q || isChosen(p) || isChosen(q):
		return true
	}
	return !ownsMemory(p) && !ownsMemory(q)
}

// areRestricted reports whether two roots are in different classes of a scope. Only global roots are restricted, maybe in several scopes.
func areRestricted(p, q *ir.Value) bool {
	for ; p.Op == ir.Restrict; p = p.Args[0].Root() {
		for r := q; r.Op == ir.Restrict; r = r.Args[0].Root() {
			if p.Args[1] == r.Args[1] && p.Aux != r.Aux {
				return true
			}
		}
	}
	return false
}

// ownsMemory reports whether no argument or package variable can point into root's memory.
func ownsMemory(root *ir.Value) bool { return root.Op == ir.Alloca || root.Op == ir.BoxField }

// isChosen reports whether root is picked at run time, maybe from roots that own their memory.
func isChosen(root *ir.Value) bool {
	switch root.Op {
	case ir.Param:
		return root.Region.Parent != nil
	case ir.Load:
		from := root.Args[0].Root()
		return from.Op == ir.Alloca || isChosen(from)
	}
	if choices := ir.Choices(root); choices != nil {
		return !ir.All(choices, func(p *ir.Value) bool { return !ownsMemory(p.Root()) && !isChosen(p.Root()) })
	}
	return root.Op == ir.Result
}

// Clobbers reports whether operation v, its regions apart, may change what ptr points to.
// Other items' writes become visible at barriers, collectives and atomics.
func Clobbers(v, ptr *ir.Value) bool {
	if v.Op == ir.Barrier || v.Op == ir.Collective || v.Op == ir.Atomic {
		if root := ptr.Root().Op; root != ir.Alloca && root != ir.Data {
			return true
		}
	}
	return v.Op.Writes() && MayAlias(v.Args[0], ptr)
}

// Access is a Load or Store with its offset from its root as a linear form.
type Access struct {
	*ir.Value
	Offset affine.Linear
}

// AccessOf describes a memory operation.
func AccessOf(v *ir.Value) Access {
	a := Access{v, affine.Decompose(v.Args[1])}
	if a.IsContiguous() {
		a.Offset.Const += v.Aux
	}
	for ptr := v.Args[0]; ptr != ptr.Root(); ptr = ptr.Args[0] {
		if ptr.Op == ir.PtrAdd {
			a.Offset = a.Offset.Minus(affine.Linear{}.Minus(affine.Decompose(ptr.Args[1])))
		}
	}
	return a
}

// IsContiguous reports whether the access stays within its type's size from its offset.
func (a Access) IsContiguous() bool {
	return a.Op != ir.Gather && a.Op != ir.Scatter && a.Op != ir.Atomic
}

// Distance returns the bytes from b's address to a's, if that is a constant.
func (a Access) Distance(b Access) (int64, bool) {
	d, ok := a.Offset.Distance(b.Offset)
	return d, ok && a.IsContiguous() && b.IsContiguous() && a.Args[0].Root() == b.Args[0].Root()
}

// Apart reports whether the two accesses provably share no byte.
func (a Access) Apart(b Access) bool {
	if d, ok := a.Distance(b); ok {
		return d >= int64(b.Accessed().Size()) || -d >= int64(a.Accessed().Size())
	}
	return !MayAlias(a.Args[0], b.Args[0])
}
