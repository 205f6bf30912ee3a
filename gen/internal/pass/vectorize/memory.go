package vectorize

import (
	"cmp"
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/ir"
)

// address is where the lanes of an access lie: at offset + lane*stride + varyingPart.
type address struct {
	ptr, offset *ir.Value
	stride      int64
	varyingPart affine.Linear
}

func (e *emitter) address(a *access) address {
	at := address{e.Get(a.ptr()), a.affinePart.Build(e.Builder, ir.I64.Scalar(), e.Get), a.stride, a.varyingPart}
	if !e.isPrivate(a.ptr()) {
		return at
	}
	at.ptr = at.ptr.Root()
	if a.column == 0 {
		at.stride += a.ptr().Root().Aux
		return at
	}
	lanes := int64(e.lanes)
	at.offset, at.stride = e.DoInt(ir.Mul, at.offset, lanes), at.stride*lanes+a.column
	at.varyingPart.Terms = slices.Clone(at.varyingPart.Terms)
	for i := range at.varyingPart.Terms {
		at.varyingPart.Terms[i].Scale *= lanes
	}
	return at
}

func (e *emitter) privateOffset(a *access, offset *ir.Value, lane int) *ir.Value {
	if a.column == 0 {
		return e.DoInt(ir.Add, offset, int64(lane)*a.ptr().Root().Aux)
	}
	return e.DoInt(ir.Add, e.DoInt(ir.Mul, offset, int64(e.lanes)), int64(lane)*a.column)
}

func (at address) steps(stride int64) bool {
	return len(at.varyingPart.Terms) == 0 && at.stride == stride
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

func (e *emitter) memory(v *ir.Value) {
	a := e.accessOf[v]
	switch {
	case v.Op.Writes() && e.dry != nil && !e.isPrivate(v.Args[0]):
		if v.Op == ir.Atomic {
			e.vectors[v] = e.Const(e.wide(v.Type), 0)
		}
		e.storeShadow(v)
	case v.Op == ir.Atomic || e.varies(v.Args[0]) || v.Type.Kind == ir.Ptr && e.varies(v):
		e.laneByLane(v)
	case v.Op == ir.Store:
		e.unlessFailed(v.Type, func() *ir.Value {
			e.store(a)
			return nil
		})
	case !e.varies(v):
		e.testSpanLate(a)
		e.Set(v, e.unlessFailed(v.Type, func() *ir.Value { return e.like(v, v.Type, e.GetAll(v.Args)...) }))
	default:
		e.testSpanLate(a)
		t := inMemory(v.Type.Kind).Vector(e.lanes)
		e.vectors[v] = e.unlessFailed(t, func() *ir.Value { return e.load(a, t) })
		if v.Type.Kind == ir.Bool {
			e.vectors[v] = e.DoInt(ir.Ne, e.vectors[v], 0)
		}
		e.loadShadow(v)
	}
}

func (e *emitter) reversed(v *ir.Value) *ir.Value {
	return e.Shuffle(ir.Picks(e.lanes, e.lanes-1, -1), v)
}

func (e *emitter) lastLaneOffset(at address) *ir.Value {
	return e.DoInt(ir.Add, at.offset, at.stride*int64(e.lanes-1))
}

func (e *emitter) load(a *access, t ir.Type) *ir.Value {
	at, mask := e.address(a), e.active()
	if a.column > 0 && len(a.Offset.Terms) == 0 && a.Offset.Const >= 0 && a.Offset.Const+a.size <= a.ptr().Root().Aux {
		return e.Load(t, at.ptr, at.offset) // every lane has that element
	}
	if e.speculative[a.Value] && a.isAffine() && !e.isPrivate(a.ptr()) {
		mask = cmp.Or(e.tail, e.Const(mask.Type, 1))
	}
	switch {
	case at.steps(a.size):
		return e.loadMasked(a, t, at.ptr, at.offset, mask)
	case at.steps(-a.size):
		e.note(a.Value, Interleaved)
		return e.reversed(e.loadMasked(a, t, at.ptr, e.lastLaneOffset(at), e.reversed(mask)))
	case a.isInterleaved() && !e.isPrivate(a.ptr()) && (mask.Is(1) || e.target.MaskedTails):
		e.note(a.Value, Interleaved)
		return e.loadField(a, at, t, mask)
	case a.butterfly != nil:
		return e.loadButterfly(a, t)
	case a.table > 0:
		return e.lookUp(a, t)
	}
	e.note(a.Value, Gather)
	if a.indirect != nil {
		return e.loadIndirect(a, t)
	}
	index, scale := e.index(at)
	return e.guarded(ir.Gather, t, scale, operands(at.ptr, at.offset, index, mask), a)
}

func (e *emitter) loadMasked(a *access, t ir.Type, ptr, offset, mask *ir.Value) *ir.Value {
	return e.guarded(ir.LoadMasked, t, 0, operands(ptr, offset, mask), a)
}

// asWord reports whether an element of so many bytes is better taken apart by shifts than by shuffles.
// Targets with narrow registers have loads that deinterleave.
func (e *emitter) asWord(a *access) bool {
	return e.target.VectorBytes > 16 && (a.stride == 2 || a.stride == 4) && a.Accessed().Kind.IsInt()
}

func (e *emitter) loadField(a *access, at address, t ir.Type, mask *ir.Value) *ir.Value {
	fields := int(a.stride / a.size)
	if !mask.Is(1) {
		picks := slices.Repeat([]uint64{ir.Zero}, e.lanes*fields)
		for lane := range e.lanes {
			picks[lane*fields] = uint64(lane)
		}
		return e.Shuffle(ir.Picks(e.lanes, 0, fields), e.loadMasked(a, t.Kind.Vector(len(picks)), at.ptr, at.offset, e.Shuffle(picks, mask)))
	}
	if a.fieldOffset < 0 {
		return e.Shuffle(ir.Picks(e.lanes, 0, fields), e.like(a.Value, t.Kind.Vector((e.lanes-1)*fields+1), at.ptr, at.offset))
	}
	root, first := at.ptr.Root(), e.DoInt(ir.Sub, at.offset, a.fieldOffset) // the other fields may be read through other slices
	if e.asWord(a) {
		words := e.like(a.Value, t.With(ir.IntKind(8*int(a.stride))), root, first)
		return e.Convert(ir.Trunc, t.Kind, e.DoInt(ir.ShrU, words, 8*a.fieldOffset))
	}
	return e.Shuffle(ir.Picks(e.lanes, int(a.fieldOffset/a.size), fields), e.like(a.Value, t.Kind.Vector(e.lanes*fields), root, first))
}

func (e *emitter) lookUp(a *access, t ir.Type) *ir.Value {
	span := e.Get(a.ptr())
	position := a.Offset.Minus(affine.Decompose(a.ptr().Args[1]))
	position.Const /= a.size
	for i := range position.Terms {
		position.Terms[i].Scale /= a.size
	}
	index := e.Resize(ir.SExt, ir.IntKind(t.Kind.Bits()), e.linear(position, ir.I64))
	// An active lane has passed the guards, so the whole table is there.
	table := e.Load(t.Kind.Vector(int(a.table/a.size)), span, span.Args[1])
	if a.size == 1 {
		return e.Op(ir.Lookup, t, table, index)
	}
	return e.Op(ir.Permute, t, table, index)
}

func (e *emitter) stored(a *access) *ir.Value {
	v := e.vector(a.Args[2])
	return e.Convert(ir.ZExt, inMemory(v.Type.Kind), v)
}

// storeMasked makes the old stores, which are to the fields of one element if there are several.
func (e *emitter) storeMasked(ptr, offset, v, mask *ir.Value, old ...*access) {
	if e.mask != e.tail {
		e.note(old[0].Value, MaskedStore)
	}
	e.guarded(ir.StoreMasked, ir.Type{}, 0, operands(ptr, offset, v, mask), old...)
}

func (e *emitter) store(a *access) {
	if c := e.compressIndexStoredAt(a); c != nil {
		c.store(e, a)
		return
	}
	if a.fields != nil {
		if a.doneAt() == a {
			e.storeFields(a.fields)
		}
		return
	}
	switch at := e.address(a); {
	case a.butterfly != nil:
		e.storeButterfly(a)
	case at.steps(0) && e.mask == nil:
		e.like(a.Value, ir.Type{}, at.ptr, at.offset, e.lane(a.Args[2], e.lanes-1))
	case at.steps(0):
		e.like(a.Value, ir.Type{}, at.ptr, at.offset, e.laneAt(a.Args[2], e.lastSet(e.mask)))
	case at.steps(a.size):
		e.storeMasked(at.ptr, at.offset, e.stored(a), e.active(), a)
	case at.steps(-a.size):
		e.note(a.Value, Interleaved)
		e.storeMasked(at.ptr, e.lastLaneOffset(at), e.reversed(e.stored(a)), e.reversed(e.active()), a)
	default:
		e.scatter(a)
	}
}

func (e *emitter) scatter(a *access) {
	e.note(a.Value, Scatter)
	at := e.address(a)
	index, scale := e.index(at)
	e.guarded(ir.Scatter, ir.Type{}, scale, operands(at.ptr, at.offset, e.stored(a), index, e.active()), a)
}
