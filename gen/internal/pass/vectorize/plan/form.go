package plan

import "github.com/lanes/lanes/gen/internal/ir"

// Form is the way in which the lanes make an access. The emitter, the cost model and the reports all go by it.
type Form uint8

// The forms of an access.
const (
	Contiguous  Form = iota // one vector
	Reversed                // one vector, and a shuffle
	Fields                  // whole elements, shuffled apart or together
	OneAddress              // a scalar that all lanes load, or that the last one stores
	Butterflied             // one vector and a permutation; see Butterfly
	Windowed                // a short run of elements and a constant shuffle; see Periodic
	Expanded                // a run of elements and a permutation; see Cursor
	Appended                // see Appends
	Updated                 // after the vector code; see Updates
	InTable                 // shuffles of a table that is held in registers
	Compressed              // a store at a compress index
	Indexed                 // a gather or a scatter
	Indirect                // a gather whose indices stay scalars; see Indirection
	EachLane                // a scalar operation for each lane, behind a test of that lane
)

var formNames = [...]string{
	Contiguous: "contiguous", Reversed: "reversed", Fields: "fields", OneAddress: "one address", Butterflied: "butterfly",
	Windowed: "window", Expanded: "expanded", Appended: "appended",
	Updated: "update", InTable: "table", Compressed: "compressed", Indexed: "indexed", Indirect: "indirect", EachLane: "each lane",
}

func (f Form) String() string { return formNames[f] }

// FormOf returns the form of a where a branch or an inner loop has masked some lanes off, or where none has.
func (p *Plan) FormOf(a *Access, masked bool) Form {
	switch {
	case p.IsUpdate(a.Value):
		return Updated
	case p.isAppend(a):
		return Appended
	case a.Op == ir.Atomic || p.Varies(a.Ptr()) || a.Type.Kind == ir.Ptr && p.Varies(a.Value):
		return EachLane
	case a.Op == ir.Load && !p.Varies(a.Value):
		return OneAddress
	case p.IsPrivate(a.Ptr()):
		return a.privateForm()
	case a.Op == ir.Store && p.CompressIndexStoredAt(a) != nil:
		return Compressed
	case a.Fields != nil && p.leavesFieldsOut(a) && !p.Target.MaskedTails:
		return Indexed
	case a.Fields != nil:
		return Fields
	case a.Butterfly != nil:
		return Butterflied
	case a.Window != nil && (a.Op == ir.Store || !masked || p.Speculative[a.Value]):
		return Windowed
	case a.Cursor != nil:
		return Expanded
	case a.Table != nil:
		return InTable
	case a.Indirect != nil:
		return Indirect
	case !a.IsAffine():
		return Indexed
	case a.Stride == a.Size:
		return Contiguous
	case a.Stride == -a.Size:
		return Reversed
	case a.Op == ir.Store && a.Stride == 0:
		return OneAddress
	case a.Op == ir.Load && a.IsInterleaved() && (!masked || p.Speculative[a.Value] || p.Target.MaskedTails):
		return Fields
	}
	return Indexed
}

// privateForm is FormOf for an array that each lane has a copy of: interleaved by columns, or one after another.
func (a *Access) privateForm() Form {
	if a.IsAffine() && (a.Column > 0 && a.Stride == 0 || a.Column == 0 && a.Stride+a.Ptr().Root().Aux == a.Size) {
		return Contiguous
	}
	return Indexed
}

// leavesFieldsOut reports whether a group of stores fills only a part of each element.
func (p *Plan) leavesFieldsOut(a *Access) bool {
	return p.CompressIndexOfFields(a.Fields) == nil && int64(len(a.Fields))*a.Size < a.Stride
}

// isMasked reports whether a branch or an inner loop may keep some lanes from v.
func (p *Plan) isMasked(v *ir.Value) bool {
	for r := v.Region; r != p.Body; r = r.Parent {
		if r.Owner.Op == ir.If && !p.Uniform(r.Owner.Cond()) || r.Owner.IsLoop() && p.Diverges(r.Owner) {
			return true
		}
	}
	return false
}

func (p *Plan) descends() bool {
	stores := false
	return ir.All(p.Accesses, func(a *Access) bool {
		form := p.FormOf(a, false)
		stores = stores || form == Reversed && a.Op == ir.Store
		return form == Reversed || form == OneAddress
	}) && stores
}
