package plan

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/recur"
	"github.com/lanes/lanes/gen/internal/ir"
)

// Stores to the fields of one element wait for the last of them. They can then share their instructions,
// and the loads of other fields, which read whole elements, need not wait for them.

func (p *Plan) groupFields(a *Access) {
	if a.Fields != nil {
		return
	}
	if fields := p.Neighbours(a); areFields(fields, a.Stride) || p.CompressIndexOfFields(fields) != nil {
		for _, b := range fields {
			b.Fields = fields
		}
		if !slices.ContainsFunc(fields, p.cannotWait) {
			return
		}
		for _, b := range fields {
			b.Fields = nil
		}
	}
	if a.IsInterleaved() {
		a.Fields = []*Access{a}
	}
}

// areFields reports whether stores, in order of address, take different fields of one element of so many bytes.
func areFields(stores []*Access, element int64) bool {
	first := stores[0]
	for i, b := range stores[1:] {
		gap := b.Offset.Const - stores[i].Offset.Const
		if gap == 0 || gap%first.Size != 0 || b.Offset.Const-first.Offset.Const >= element {
			return false
		}
	}
	return true
}

// CompressIndexOfFields returns the compressIndex at which the stores fill an element, as out[n] = point does, or nil.
func (p *Plan) CompressIndexOfFields(stores []*Access) *recur.Scan {
	if len(stores) < 2 || len(stores) > maxFields {
		return nil
	}
	a := stores[0]
	if c, scale := p.compressIndexIn(a.Region, a.Offset); scale == int64(len(stores))*a.Size && areFields(stores, scale) {
		return c
	}
	return nil
}

// cannotWait reports whether something between a store and the last of its fields may touch its bytes
// in a way that the guard cannot test.
func (p *Plan) cannotWait(a *Access) bool {
	return slices.ContainsFunc(p.Accesses, func(b *Access) bool {
		if b.ID <= a.ID || b.ID >= a.DoneAt().ID || a.Apart(b.Access) {
			return false
		}
		_, known := a.Distance(b.Access)
		return known || !p.SameStride(a, b) && (p.Loop == nil || p.Loop.Mode == ir.Items || !p.canTest(a, b))
	}) || slices.ContainsFunc(a.Region.Ops, func(v *ir.Value) bool {
		return v.Op == ir.Exit && v.Region != p.Body && v.ID > a.ID && v.ID < a.DoneAt().ID
	})
}
