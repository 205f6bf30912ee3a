package plan

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/internal/isa"
)

// Indirection is a load such as table[index[i]], whose index comes straight from memory and serves it alone.
// Without a fast gather it is best done a lane at a time from the start: each index is loaded as a scalar,
// checked and used, and never passes through a vector. Every lane must be active.
type Indirection struct {
	Index *Access
	Check *ir.Value
}

func (p *Plan) hasFastGathers() bool { return p.Target.Features.Has(isa.FastGather) }

func (p *Plan) indirectionOf(a *Access) *Indirection {
	if p.hasFastGathers() && a.Size >= 4 || p.Speculates() || a.Region != p.Body || len(a.VaryingPart.Terms) != 1 || p.IsPrivate(a.Ptr()) {
		return nil
	}
	position := a.VaryingPart.Terms[0].Value
	loaded := position
	if loaded.Op == ir.SExt || loaded.Op == ir.ZExt {
		loaded = loaded.Args[0]
	}
	index := p.AccessOf[loaded]
	if index == nil || index.Op != ir.Load || !index.IsAffine() || p.Varies(index.Ptr()) || p.IsPrivate(index.Ptr()) {
		return nil
	}
	// The index is read and checked later than it was, so its check must protect nothing else: no store, and no loop, which need not end.
	between := p.Body.Ops[slices.Index(p.Body.Ops, loaded):slices.Index(p.Body.Ops, a.Value)]
	var check *ir.Value
	for _, v := range between {
		if v.Has(func(op *ir.Value) bool { return op.Op.Writes() || op.IsLoop() }) {
			return nil
		}
		if v.Op == ir.Check && v.Args[0].Op == ir.LtU && v.Args[0].Args[0] == position && p.Uniform(v.Args[0].Args[1]) {
			check = v
		}
	}
	const usesOfIndex = 3 // the comparison, the check's message, and the address
	if check == nil || p.uses[position.ID] != usesOfIndex || !p.leadsOnlyTo(a.Args[1], position) {
		return nil
	}
	return &Indirection{index, check}
}

// leadsOnlyTo reports whether the varying steps from position to offset have no other use.
func (p *Plan) leadsOnlyTo(offset, position *ir.Value) bool {
	if offset == position || !p.Varies(offset) {
		return true
	}
	return p.uses[offset.ID] == 1 && ir.All(offset.Args, func(arg *ir.Value) bool { return p.leadsOnlyTo(arg, position) })
}

// IsIndirectCheck reports whether v is the check of an Indirection, which is made with its load.
func (p *Plan) IsIndirectCheck(v *ir.Value) bool {
	return slices.ContainsFunc(p.Accesses, func(a *Access) bool { return a.Indirect != nil && a.Indirect.Check == v })
}
