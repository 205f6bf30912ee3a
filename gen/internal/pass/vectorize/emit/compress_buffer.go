package emit

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/vectorize/plan"
)

// compressBuffer collects what the widest loop stores at a compressIndex in the frame, and copies it out in blocks.
// Storing just the kept lanes takes several instructions without masked stores; in the frame,
// a whole register may be stored, since what lies beyond the kept lanes is nobody's.
// Its state is the number of elements in the buffer.
type compressBuffer struct {
	*compressIndex
	access *plan.Access

	buffer, filled *ir.Value // in the loop being emitted; buffer is nil if that stores directly
}

// bufferOf returns the compressBuffer that this loop has for a store, or nil.
func (e *emitter) bufferOf(match func(*compressBuffer) bool) *compressBuffer {
	if i := slices.IndexFunc(e.buffers, match); i >= 0 && e.buffers[i].buffer != nil {
		return e.buffers[i]
	}
	return nil
}

// origin returns the offset to which the start of the buffer belongs.
func (b *compressBuffer) origin(e *emitter, compressIndex, filled *ir.Value) *ir.Value {
	return b.at(e.loopBuilder, b.access.Offset, e.Do(ir.Sub, compressIndex, filled), e.Get)
}

func (b *compressBuffer) iterationBytes(e *emitter) int64 { return int64(e.lanes) * b.access.Size }

func (b *compressBuffer) start(e *emitter, _ []*ir.Value) []*ir.Value {
	b.buffer = nil
	if e.lanes != e.plan.Widths[0] {
		return nil
	}
	b.buffer = e.Alloca(plan.BufferBlock + int(b.iterationBytes(e)))
	return []*ir.Value{e.Int(0)}
}

func (b *compressBuffer) enter(_ *emitter, state []*ir.Value) {
	if b.buffer != nil {
		b.filled = state[0]
	}
}

// eachPart visits the parts that are compressed one by one, with their bits of mask.
func (b *compressBuffer) eachPart(e *emitter, mask *ir.Value, visit func(first, lanes int, bits *ir.Value)) {
	word := e.perRegister(inMemory(b.access.Accessed().Kind))
	lanes := min(word, plan.PackLanes, e.lanes)
	if e.plan.Target.SlowMaskBits {
		word = maskWord
	}
	word = min(word, e.lanes)
	for first := 0; first < e.lanes; first += lanes {
		bits := e.Op(ir.MaskBits, ir.I64.Scalar(), e.Slice(mask, first-first%word, word))
		if lanes < word {
			bits = e.DoInt(ir.And, e.DoInt(ir.ShrU, bits, int64(first%word)), 1<<lanes-1)
		}
		visit(first, lanes, bits)
	}
}

// count is countSet from the same operations that store needs.
func (b *compressBuffer) count(e *emitter, mask *ir.Value) *ir.Value {
	kept := e.Int(0)
	b.eachPart(e, mask, func(_, _ int, bits *ir.Value) { kept = e.Do(ir.Add, kept, e.Do(ir.PopCount, bits)) })
	return kept
}

func (b *compressBuffer) store(e *emitter) {
	v, filled := e.stored(b.access), b.filled
	b.eachPart(e, e.active(), func(first, lanes int, bits *ir.Value) {
		part := e.Slice(v, first, lanes)
		packed := e.Op(ir.Compress, part.Type, part, e.Op(ir.MaskFromBits, ir.Bool.Vector(lanes), bits))
		e.Store(b.buffer, e.DoInt(ir.Mul, filled, b.access.Size), packed)
		filled = e.Do(ir.Add, filled, e.Do(ir.PopCount, bits))
	})
}

func (b *compressBuffer) advance(e *emitter, _ []*ir.Value) []*ir.Value {
	if b.buffer == nil {
		return nil
	}
	filled, block := e.Do(ir.Add, b.filled, b.gained), e.Int(plan.BufferBlock/b.access.Size)
	return e.Rarely(e.Do(ir.LeS, block, filled), func() []*ir.Value {
		b.copyOut(e, b.origin(e, b.after, filled), e.Int(plan.BufferBlock), ir.I8.Vector(4*e.plan.Target.VectorBytes))
		e.Store(b.buffer, e.Int(0), e.Load(ir.I8.Vector(int(b.iterationBytes(e))), b.buffer, e.Int(plan.BufferBlock)))
		return []*ir.Value{e.Do(ir.Sub, filled, block)}
	}, func() []*ir.Value { return []*ir.Value{filled} })
}

func (b *compressBuffer) finish(e *emitter, state, scalars []*ir.Value) {
	if b.buffer == nil {
		return
	}
	left := e.DoInt(ir.Mul, state[0], b.access.Size)
	by := func(t ir.Type) func() []*ir.Value {
		return func() []*ir.Value {
			b.copyOut(e, b.origin(e, scalars[b.Slot], state[0]), left, t)
			return nil
		}
	}
	register := ir.I8.Vector(e.plan.Target.VectorBytes)
	e.If(e.Do(ir.LeS, e.Int(int64(register.Size())), left), by(register), by(ir.IntKind(8*int(b.access.Size)).Scalar()))
}

// copyOut copies the first bytes of the buffer, no fewer than a t unless none, to an offset. The last t may overlap the one before.
func (b *compressBuffer) copyOut(e *emitter, to, bytes *ir.Value, t ir.Type) {
	size := int64(t.Size())
	// They fit, unless a data race has kept every lane from the check, after some were counted.
	e.If(e.spanHolds(e.plan.SpanOf(b.access), to, bytes), func() []*ir.Value {
		e.For(e.Int(0), bytes, size, nil, func(at *ir.Value, _ []*ir.Value) []*ir.Value {
			if t.IsVector() && bytes.Op != ir.Const {
				at = e.Do(ir.MinS, at, e.DoInt(ir.Sub, bytes, size))
			}
			e.Store(e.Get(b.access.Ptr().Root()), e.Do(ir.Add, to, at), e.Load(t, b.buffer, at))
			return nil
		}).Mode = ir.Short
		return nil
	}, nil)
}
