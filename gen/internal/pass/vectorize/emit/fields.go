package emit

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/vectorize/plan"
)

// storeFields stores whole elements, with a mask over the fields that are left alone.
func (e *emitter) storeFields(fields []*plan.Access) {
	a := fields[0]
	width, c := int(a.Stride/a.Size), e.plan.CompressIndexOfFields(fields)
	active := e.active()
	if c != nil {
		width, active = len(fields), e.compressIndex(c).storing(e)
	}
	if e.formOf(a) == plan.Indexed {
		for _, field := range fields {
			e.scatter(field)
		}
		return
	}
	kind := inMemory(a.Accessed().Kind)
	parts := make([]*ir.Value, len(fields))
	for i, field := range fields {
		parts[i] = e.Convert(ir.Bitcast, kind, e.stored(field))
	}
	root := e.Get(a.Ptr()).Root() // the other fields may be written through other slices
	store := func(v, mask *ir.Value) {
		if c != nil {
			count := e.compressIndex(c)
			e.guarded(ir.StoreCompress, ir.Type{}, 0, operands(root, count.at(e.loopBuilder, a.Offset, count.before, e.Get), v, mask), fields...)
			return
		}
		e.storeMasked(root, e.address(a).offset, v, mask, fields...)
	}
	if len(fields) == width && e.plan.AsWord(a) {
		words := e.Const(ir.IntKind(8*int(a.Stride)).Vector(e.lanes), 0)
		for i, part := range parts {
			words = e.Do(ir.Or, words, e.DoInt(ir.Shl, e.Convert(ir.ZExt, words.Type.Kind, part), 8*int64(i)*a.Size))
		}
		store(words, active)
		return
	}
	picks, lanes := make([]uint64, e.lanes*width), make([]uint64, e.lanes*width)
	for i := range picks {
		lane, offset := i/width, a.Offset.Const+int64(i%width)*a.Size
		part := slices.IndexFunc(fields, func(field *plan.Access) bool { return field.Offset.Const == offset })
		picks[i], lanes[i] = uint64(max(part, 0)*e.lanes+lane), uint64(lane)
		if part < 0 {
			lanes[i] = ir.Zero
		}
	}
	store(e.Shuffle(picks, parts...), e.Shuffle(lanes, active))
}
