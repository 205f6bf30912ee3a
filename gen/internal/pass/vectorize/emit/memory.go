package emit

import (
	"cmp"
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/vectorize/plan"
)

// address is where the lanes of an access lie: at offset + lane*stride + varyingPart.
type address struct {
	ptr, offset *ir.Value
	stride      int64
	varyingPart affine.Linear
}

func (e *emitter) address(a *plan.Access) address {
	at := address{e.Get(a.Ptr()), a.AffinePart.Build(e.Builder, ir.I64.Scalar(), e.Get), a.Stride, a.VaryingPart}
	if !e.plan.IsPrivate(a.Ptr()) {
		return at
	}
	at.ptr = at.ptr.Root()
	if a.Column == 0 {
		at.stride += a.Ptr().Root().Aux
		return at
	}
	lanes := int64(e.lanes)
	at.offset, at.stride = e.DoInt(ir.Mul, at.offset, lanes), at.stride*lanes+a.Column
	at.varyingPart.Terms = slices.Clone(at.varyingPart.Terms)
	for i := range at.varyingPart.Terms {
		at.varyingPart.Terms[i].Scale *= lanes
	}
	return at
}

func (e *emitter) privateOffset(a *plan.Access, offset *ir.Value, lane int) *ir.Value {
	if a.Column == 0 {
		return e.DoInt(ir.Add, offset, int64(lane)*a.Ptr().Root().Aux)
	}
	return e.DoInt(ir.Add, e.DoInt(ir.Mul, offset, int64(e.lanes)), int64(lane)*a.Column)
}

// index returns what a gather or scatter adds to the offset, as a vector and a scale.
func (e *emitter) index(at address) (*ir.Value, int64) {
	lane := &ir.Value{}
	terms := affine.Linear{Terms: slices.Clone(at.varyingPart.Terms)}
	if at.stride != 0 {
		terms.Terms = append(terms.Terms, affine.Term{Value: lane, Scale: at.stride})
	}
	scale, terms := terms.Factored()
	t := ir.I64.Vector(e.lanes)
	return terms.Build(e.Builder, t, func(v *ir.Value) *ir.Value {
		if v == lane {
			return e.Steps(t, 1)
		}
		return e.vector(v)
	}), scale
}

// inMemory returns the kind that lanes of k have in memory.
func inMemory(k ir.Kind) ir.Kind {
	if k == ir.Bool {
		return ir.I8
	}
	return k
}

func (e *emitter) formOf(a *plan.Access) plan.Form { return e.plan.FormOf(a, !e.active().Is(1)) }

func (e *emitter) memory(v *ir.Value) {
	a := e.plan.AccessOf[v]
	switch {
	case v.Op.Writes() && e.speculation != nil && !e.plan.IsPrivate(v.Args[0]):
		if v.Op == ir.Atomic {
			e.vectors[v] = e.Const(e.wide(v.Type), 0)
		}
		e.storeForwarded(v)
	case e.formOf(a) == plan.EachLane:
		e.laneByLane(v)
	case v.Op == ir.Store:
		e.unlessFailed(v.Type, func() *ir.Value {
			e.store(a)
			e.forward(a)
			return nil
		})
	case !e.plan.Varies(v):
		e.testSpanLate(a)
		e.Set(v, e.unlessFailed(v.Type, func() *ir.Value { return e.like(v, v.Type, e.GetAll(v.Args)...) }))
	default:
		e.testSpanLate(a)
		t := inMemory(v.Type.Kind).Vector(e.lanes)
		e.vectors[v] = e.unlessFailed(t, func() *ir.Value { return e.loadOrForward(a, t) })
		if v.Type.Kind == ir.Bool {
			e.vectors[v] = e.DoInt(ir.Ne, e.vectors[v], 0)
		}
		e.loadForwarded(v)
	}
}

func (e *emitter) reversed(v *ir.Value) *ir.Value {
	return e.Shuffle(ir.Picks(e.lanes, e.lanes-1, -1), v)
}

func (e *emitter) lastLaneOffset(at address) *ir.Value {
	return e.DoInt(ir.Add, at.offset, at.stride*int64(e.lanes-1))
}

func (e *emitter) load(a *plan.Access, t ir.Type) *ir.Value {
	at, mask := e.address(a), e.active()
	if a.Column > 0 && len(a.Offset.Terms) == 0 && a.Offset.Const >= 0 && a.Offset.Const+a.Size <= a.Ptr().Root().Aux {
		return e.Load(t, at.ptr, at.offset) // every lane has that element
	}
	if e.plan.Speculative[a.Value] && a.IsAffine() && !e.plan.IsPrivate(a.Ptr()) {
		mask = cmp.Or(e.tail, e.Const(mask.Type, 1))
	}
	switch e.formOf(a) {
	case plan.Contiguous:
		return e.loadMasked(a, t, at.ptr, at.offset, mask)
	case plan.Reversed:
		return e.reversed(e.loadMasked(a, t, at.ptr, e.lastLaneOffset(at), e.reversed(mask)))
	case plan.Fields:
		return e.loadField(a, at, t, mask)
	case plan.Butterflied:
		return e.loadButterfly(a, t)
	case plan.Windowed:
		return e.loadWindow(a, t)
	case plan.Expanded:
		return e.expand(a, t)
	case plan.InTable:
		return e.lookUp(a, t)
	case plan.Indirect:
		return e.loadIndirect(a, t)
	}
	return e.gatherUnder(mask, a, t)
}

func (e *emitter) gatherUnder(mask *ir.Value, a *plan.Access, t ir.Type) *ir.Value {
	at := e.address(a)
	index, scale := e.index(at)
	return e.guarded(ir.Gather, t, scale, operands(at.ptr, at.offset, index, mask), a)
}

func (e *emitter) loadMasked(a *plan.Access, t ir.Type, ptr, offset, mask *ir.Value) *ir.Value {
	return e.guarded(ir.LoadMasked, t, 0, operands(ptr, offset, mask), a)
}

func (e *emitter) loadField(a *plan.Access, at address, t ir.Type, mask *ir.Value) *ir.Value {
	fields := int(a.Stride / a.Size)
	if !mask.Is(1) {
		picks := slices.Repeat([]uint64{ir.Zero}, e.lanes*fields)
		for lane := range e.lanes {
			picks[lane*fields] = uint64(lane)
		}
		return e.Shuffle(ir.Picks(e.lanes, 0, fields), e.loadMasked(a, t.Kind.Vector(len(picks)), at.ptr, at.offset, e.Shuffle(picks, mask)))
	}
	if a.FieldOffset < 0 {
		return e.Shuffle(ir.Picks(e.lanes, 0, fields), e.like(a.Value, t.Kind.Vector((e.lanes-1)*fields+1), at.ptr, at.offset))
	}
	root, first := at.ptr.Root(), e.DoInt(ir.Sub, at.offset, a.FieldOffset) // the other fields may be read through other slices
	if e.plan.AsWord(a) {
		words := e.like(a.Value, t.With(ir.IntKind(8*int(a.Stride))), root, first)
		return e.Convert(ir.Trunc, t.Kind, e.DoInt(ir.ShrU, words, 8*a.FieldOffset))
	}
	return e.Shuffle(ir.Picks(e.lanes, int(a.FieldOffset/a.Size), fields), e.like(a.Value, t.Kind.Vector(e.lanes*fields), root, first))
}

func (e *emitter) stored(a *plan.Access) *ir.Value {
	v := e.vector(a.Args[2])
	return e.Convert(ir.ZExt, inMemory(v.Type.Kind), v)
}

// storeMasked makes the old stores, which are to the fields of one element if there are several.
func (e *emitter) storeMasked(ptr, offset, v, mask *ir.Value, old ...*plan.Access) {
	e.guarded(ir.StoreMasked, ir.Type{}, 0, operands(ptr, offset, v, mask), old...)
}

func (e *emitter) store(a *plan.Access) {
	if a.Fields != nil {
		if a.DoneAt() == a {
			e.storeFields(a.Fields)
		}
		return
	}
	form := e.formOf(a)
	if form == plan.Compressed {
		e.compressIndex(e.plan.CompressIndexStoredAt(a)).store(e, a)
		return
	}
	switch at := e.address(a); form {
	case plan.Butterflied:
		e.storeButterfly(a)
	case plan.Windowed:
		e.storeWindow(a)
	case plan.Appended: // at the end
	case plan.OneAddress:
		e.like(a.Value, ir.Type{}, at.ptr, at.offset, e.lastActive(a.Args[2]))
	case plan.Contiguous:
		e.storeMasked(at.ptr, at.offset, e.stored(a), e.active(), a)
	case plan.Reversed:
		e.storeMasked(at.ptr, e.lastLaneOffset(at), e.reversed(e.stored(a)), e.reversed(e.active()), a)
	default:
		e.scatter(a)
	}
}

func (e *emitter) scatter(a *plan.Access) {
	at := e.address(a)
	index, scale := e.index(at)
	e.guarded(ir.Scatter, ir.Type{}, scale, operands(at.ptr, at.offset, e.stored(a), index, e.active()), a)
}
