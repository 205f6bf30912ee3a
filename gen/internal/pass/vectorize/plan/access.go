package plan

import (
	"cmp"
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/analysis/alias"
	"github.com/lanes/lanes/gen/internal/ir"
)

// Access is a memory operation of the loop.
type Access struct {
	alias.Access
	Size        int64
	AffinePart  affine.Linear // the part of the offset that is not varying
	Stride      int64         // of affinePart
	VaryingPart affine.Linear

	Fields      []*Access // the stores, this among them, to fields of one element, by address; done at the last of them
	Indirect    *Indirection
	Butterfly   *Butterfly
	Window      *Pattern // of its offset, if it is Windowed
	Cursor      *Cursor  // if it is Expanded
	FieldOffset int64    // bytes before the address at which a load's whole elements begin, or -1 to load no more than it needs
	Table       *Table
	Column      int64 // for a private array: the size of its elements, which are interleaved by lane; 0 if they differ
}

// maxFields is the most values in an element that are loaded whole and shuffled apart.
const maxFields = 8

// Ptr returns the pointer that a goes through.
func (a *Access) Ptr() *ir.Value { return a.Args[0] }

// IsAffine reports whether the lanes' offsets are a constant stride apart.
func (a *Access) IsAffine() bool { return len(a.VaryingPart.Terms) == 0 }

// IsInterleaved reports whether a takes one field of each of a run of short elements.
func (a *Access) IsInterleaved() bool {
	return a.IsAffine() && a.Stride > a.Size && a.Stride%a.Size == 0 && a.Stride/a.Size <= maxFields
}

// DoneAt returns the operation at whose place the access is made.
func (a *Access) DoneAt() *Access {
	if a.Fields == nil {
		return a
	}
	return slices.MaxFunc(a.Fields, func(x, y *Access) int { return cmp.Compare(x.ID, y.ID) })
}

func (p *Plan) findAccesses() {
	p.Body.Walk(func(v *ir.Value) {
		if v.Op.Reads() || v.Op.Writes() {
			a := &Access{Access: alias.AccessOf(v), Size: int64(v.Accessed().Size()), FieldOffset: -1}
			a.VaryingPart, a.AffinePart = a.Offset.Split(p.Varies)
			for _, t := range a.AffinePart.Terms {
				a.Stride += t.Scale * p.Shapes[t.Value].Stride
			}
			p.Accesses, p.AccessOf[v] = append(p.Accesses, a), a
		}
	})
}

// planAccesses picks the way in which each access is made.
func (p *Plan) planAccesses() {
	for _, a := range p.Accesses {
		switch {
		case p.IsPrivate(a.Ptr()):
			a.Column = p.columnOf(a)
		case p.Varies(a.Ptr()) || a.Op == ir.Atomic:
		case p.IsUpdate(a.Value), p.isAppend(a), p.findButterfly(a), p.findWindow(a), p.findExpansion(a):
		case a.Op == ir.Store && (a.IsInterleaved() || !a.IsAffine() && p.CompressIndexOfFields(p.Neighbours(a)) != nil):
			p.groupFields(a)
		case a.IsInterleaved() && p.Speculative[a.Value]:
			p.findFieldOffset(a)
		case a.Op == ir.Load && !a.IsAffine():
			a.Table = p.tableOf(a)
			if a.Table == nil {
				a.Indirect = p.indirectionOf(a)
			}
		}
	}
}

func (p *Plan) columnOf(a *Access) int64 {
	for _, b := range p.Accesses {
		common, _ := b.Offset.Factored()
		if b.Ptr().Root() == a.Ptr().Root() && (b.Size != a.Size || b.Offset.Const%a.Size != 0 || len(b.Offset.Terms) > 0 && common%a.Size != 0) {
			return 0
		}
	}
	return a.Size
}

// Neighbours returns the accesses of a's kind, in its region, at a constant distance from it, by address.
func (p *Plan) Neighbours(a *Access) []*Access {
	var near []*Access
	for _, b := range p.Accesses {
		if _, ok := b.Distance(a.Access); ok && b.Op == a.Op && b.Region == a.Region && b.Size == a.Size && p.IsUpdate(b.Value) == p.IsUpdate(a.Value) {
			near = append(near, b)
		}
	}
	slices.SortStableFunc(near, func(x, y *Access) int { return cmp.Compare(x.Offset.Const, y.Offset.Const) })
	return near
}

// findFieldOffset lets the loads of one element's fields share their memory operations.
func (p *Plan) findFieldOffset(a *Access) {
	near := slices.DeleteFunc(p.Neighbours(a), func(b *Access) bool { return !p.Speculative[b.Value] })
	a.FieldOffset = (a.Offset.Const - near[0].Offset.Const) % a.Stride
	if a.FieldOffset%a.Size != 0 {
		a.FieldOffset = -1
		return
	}
	if top := near[len(near)-1]; top.Offset.Const+top.Size < a.Offset.Const-a.FieldOffset+a.Stride {
		p.NeedsScalarEpilogue = true
	}
}

// AsWord reports whether an element of so many bytes is better taken apart by shifts than by shuffles.
// Targets with narrow registers have loads that deinterleave.
func (p *Plan) AsWord(a *Access) bool {
	return p.Target.VectorBytes > 16 && (a.Stride == 2 || a.Stride == 4) && a.Accessed().Kind.IsInt()
}
