package vectorize

import (
	"cmp"
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/analysis/alias"
	"github.com/lanes/lanes/gen/internal/ir"
)

// access is a memory operation of the loop.
type access struct {
	alias.Access
	size        int64
	affinePart  affine.Linear // the part of the offset that is not varying
	stride      int64         // of affinePart
	varyingPart affine.Linear

	fields      []*access // the stores, this among them, to fields of one element, by address; done at the last of them
	indirect    *indirection
	butterfly   *butterfly
	fieldOffset int64 // bytes before the address at which a load's whole elements begin, or -1 to load no more than it needs
	table       int64 // bytes of a table that is small enough to be looked up in registers, or 0
	column      int64 // for a private array: the size of its elements, which are interleaved by lane; 0 if they differ
}

// maxFields is the most values in an element that are loaded whole and shuffled apart.
const maxFields = 8

func (a *access) ptr() *ir.Value { return a.Args[0] }

func (a *access) isAffine() bool { return len(a.varyingPart.Terms) == 0 }

// isInterleaved reports whether a takes one field of each of a run of short elements.
func (a *access) isInterleaved() bool {
	return a.isAffine() && a.stride > a.size && a.stride%a.size == 0 && a.stride/a.size <= maxFields
}

// doneAt returns the operation at whose place the access is made.
func (a *access) doneAt() *access {
	if a.fields == nil {
		return a
	}
	return slices.MaxFunc(a.fields, func(x, y *access) int { return cmp.Compare(x.ID, y.ID) })
}

func (p *plan) findAccesses() {
	p.body.Walk(func(v *ir.Value) {
		if v.Op.Reads() || v.Op.Writes() {
			a := &access{Access: alias.AccessOf(v), size: int64(v.Accessed().Size()), fieldOffset: -1}
			a.varyingPart, a.affinePart = a.Offset.Split(p.varies)
			for _, t := range a.affinePart.Terms {
				a.stride += t.Scale * p.shapes[t.Value].stride
			}
			p.accesses, p.accessOf[v] = append(p.accesses, a), a
		}
	})
}

// planAccesses picks the way in which each access is made.
func (p *plan) planAccesses() {
	for _, a := range p.accesses {
		switch {
		case p.isPrivate(a.ptr()):
			a.column = p.columnOf(a)
		case p.varies(a.ptr()) || a.Op == ir.Atomic:
		case p.findButterfly(a):
		case a.Op == ir.Store && (a.isInterleaved() || !a.isAffine() && p.compressIndexOfFields(p.neighbours(a)) != nil):
			p.groupFields(a)
		case a.isInterleaved() && p.speculative[a.Value]:
			p.findLead(a)
		case a.Op == ir.Load && !a.isAffine():
			a.table = p.tableSize(a)
			if a.table == 0 {
				a.indirect = p.indirectionOf(a)
			}
		}
	}
}

func (p *plan) columnOf(a *access) int64 {
	for _, b := range p.accesses {
		common, _ := b.Offset.Factored()
		if b.ptr().Root() == a.ptr().Root() && (b.size != a.size || b.Offset.Const%a.size != 0 || len(b.Offset.Terms) > 0 && common%a.size != 0) {
			return 0
		}
	}
	return a.size
}

// neighbours returns the accesses of a's kind, in its region, at a constant distance from it, by address.
func (p *plan) neighbours(a *access) []*access {
	var near []*access
	for _, b := range p.accesses {
		if _, ok := b.Distance(a.Access); ok && b.Op == a.Op && b.Region == a.Region && b.size == a.size {
			near = append(near, b)
		}
	}
	slices.SortStableFunc(near, func(x, y *access) int { return cmp.Compare(x.Offset.Const, y.Offset.Const) })
	return near
}

// findLead lets the loads of one element's fields share their memory operations.
func (p *plan) findLead(a *access) {
	near := slices.DeleteFunc(p.neighbours(a), func(b *access) bool { return !p.speculative[b.Value] })
	a.fieldOffset = (a.Offset.Const - near[0].Offset.Const) % a.stride
	if a.fieldOffset%a.size != 0 {
		a.fieldOffset = -1
		return
	}
	if top := near[len(near)-1]; top.Offset.Const+top.size < a.Offset.Const-a.fieldOffset+a.stride {
		p.needsScalarEpilogue = true
	}
}

// Tables of up to so many registers are looked up by shuffles.
const (
	byteTableSize     = 64
	wordTableRegister = 2
)

func (p *plan) tableSize(a *access) int64 {
	if a.ptr().Op != ir.Span || !p.isInvariant(a.ptr()) {
		return 0
	}
	size, ok := affine.Decompose(a.ptr().Args[2]).Distance(affine.Decompose(a.ptr().Args[1]))
	common, _ := a.Offset.Minus(affine.Decompose(a.ptr().Args[1])).Factored()
	from := a.Offset.Minus(affine.Decompose(a.ptr().Args[1])).Const
	fits := a.size == 1 && size <= byteTableSize || a.size == 4 && size <= int64(wordTableRegister*p.target.VectorBytes)
	if !ok || !fits || size <= 0 || size%a.size != 0 || common%a.size != 0 || from%a.size != 0 {
		return 0
	}
	return size
}
