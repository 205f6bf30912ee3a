package vectorize

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// Stores to the fields of one element wait for the last of them. They can then share their instructions,
// and the loads of other fields, which read whole elements, need not wait for them.

func (p *plan) groupFields(a *access) {
	if a.fields != nil {
		return
	}
	if fields := p.neighbours(a); areFields(fields, a.stride) || p.compressIndexOfFields(fields) != nil {
		for _, b := range fields {
			b.fields = fields
		}
		if !slices.ContainsFunc(fields, p.cannotWait) {
			return
		}
		for _, b := range fields {
			b.fields = nil
		}
	}
	if a.isInterleaved() {
		a.fields = []*access{a}
	}
}

// areFields reports whether stores, in order of address, take different fields of one element of so many bytes.
func areFields(stores []*access, element int64) bool {
	first := stores[0]
	for i, b := range stores[1:] {
		gap := b.Offset.Const - stores[i].Offset.Const
		if gap == 0 || gap%first.size != 0 || b.Offset.Const-first.Offset.Const >= element {
			return false
		}
	}
	return true
}

// compressIndexOfFields returns the compressIndex at which the stores fill an element, as out[n] = point does, or nil.
func (p *plan) compressIndexOfFields(stores []*access) *compressIndex {
	if len(stores) < 2 || len(stores) > maxFields {
		return nil
	}
	a := stores[0]
	if c, scale := p.compressIndexIn(a.Region, a.Offset); scale == int64(len(stores))*a.size && areFields(stores, scale) {
		return c
	}
	return nil
}

// cannotWait reports whether something between a store and the last of its fields may touch its bytes
// in a way that the guard cannot test.
func (p *plan) cannotWait(a *access) bool {
	return slices.ContainsFunc(p.accesses, func(b *access) bool {
		if b.ID <= a.ID || b.ID >= a.doneAt().ID || a.Apart(b.Access) {
			return false
		}
		_, known := a.Distance(b.Access)
		return known || !p.sameStride(a, b)
	}) || slices.ContainsFunc(a.Region.Ops, func(v *ir.Value) bool {
		return v.Op == ir.Exit && v.Region != p.body && v.ID > a.ID && v.ID < a.doneAt().ID
	})
}

// storeFields stores whole elements, with a mask over the fields that are left alone.
func (e *emitter) storeFields(fields []*access) {
	a := fields[0]
	width, c := int(a.stride/a.size), e.compressIndexOfFields(fields)
	if c != nil {
		width = len(fields)
	}
	if len(fields) < width && !e.target.MaskedTails {
		for _, field := range fields {
			e.scatter(field)
		}
		return
	}
	e.note(a.Value, Interleaved)
	kind := inMemory(a.Accessed().Kind)
	parts := make([]*ir.Value, len(fields))
	for i, field := range fields {
		parts[i] = e.Convert(ir.Bitcast, kind, e.stored(field))
	}
	root := e.Get(a.ptr()).Root() // the other fields may be written through other slices
	store := func(v, mask *ir.Value) {
		if c != nil {
			e.guarded(ir.StoreCompress, ir.Type{}, 0, operands(root, c.at(e.plan, a.Offset, c.before, e.Get), v, mask), fields...)
			return
		}
		e.storeMasked(root, e.address(a).offset, v, mask, fields...)
	}
	if len(fields) == width && e.asWord(a) {
		words := e.Const(ir.IntKind(8*int(a.stride)).Vector(e.lanes), 0)
		for i, part := range parts {
			words = e.Do(ir.Or, words, e.DoInt(ir.Shl, e.Convert(ir.ZExt, words.Type.Kind, part), 8*int64(i)*a.size))
		}
		store(words, e.active())
		return
	}
	picks, lanes := make([]uint64, e.lanes*width), make([]uint64, e.lanes*width)
	for i := range picks {
		lane, offset := i/width, a.Offset.Const+int64(i%width)*a.size
		part := slices.IndexFunc(fields, func(field *access) bool { return field.Offset.Const == offset })
		picks[i], lanes[i] = uint64(max(part, 0)*e.lanes+lane), uint64(lane)
		if part < 0 {
			lanes[i] = ir.Zero
		}
	}
	store(e.Shuffle(picks, parts...), e.Shuffle(lanes, e.active()))
}
