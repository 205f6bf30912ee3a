package vectorize

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// spool collects what the widest loop stores at a cursor in the frame, and copies it out in blocks.
// Storing just the kept lanes takes several instructions without masked stores; in the frame,
// a whole register may be stored, since what lies beyond the kept lanes is nobody's.
// Its state is the number of elements in the buffer.
type spool struct {
	*cursor
	access *access

	buffer, filled *ir.Value // in the loop being emitted; buffer is nil if that stores directly
}

const (
	spoolBlock = 1024 // bytes
	spoolTrips = 8    // fewer do not repay the last copy
	packLanes  = 8    // the most that one look-up of a mask compresses
)

func (p *plan) findSpools() {
	if p.target.MaskedTails || len(p.widths) < 2 || len(p.lateTests) > 0 {
		return
	}
	for _, a := range p.accesses {
		if c := p.cursorStoredAt(a); a.Op == ir.Store && c != nil && p.mayDefer(a, c) {
			s := &spool{cursor: c, access: a}
			p.spools, p.carried = append(p.spools, s), append(p.carried, s)
		}
	}
}

// mayDefer reports whether a store goes on where it left off, and the guard keeps all other accesses from what it wrote.
func (p *plan) mayDefer(a *access, c *cursor) bool {
	for _, t := range a.Offset.Terms {
		if t.Value != p.param(c.slot) && !p.isInvariant(t.Value) {
			return false
		}
	}
	return p.isInvariant(a.ptr().Root()) && !slices.ContainsFunc(p.accesses, func(b *access) bool {
		return b != a && p.mayMeet(a, b) && !slices.ContainsFunc(p.tests, func(t overlapTest) bool {
			return t.lags == nil && (t.a == a && t.b == b || t.a == b && t.b == a)
		})
	})
}

// spoolOf returns the spool that this loop has for a store, or nil.
func (e *emitter) spoolOf(match func(*spool) bool) *spool {
	if i := slices.IndexFunc(e.spools, match); i >= 0 && e.spools[i].buffer != nil {
		return e.spools[i]
	}
	return nil
}

// origin returns the offset to which the start of the buffer belongs.
func (s *spool) origin(e *emitter, cursor, filled *ir.Value) *ir.Value {
	return s.at(e.plan, s.access.Offset, e.Do(ir.Sub, cursor, filled), e.Get)
}

func (s *spool) tripBytes(e *emitter) int64 { return int64(e.lanes) * s.access.size }

func (s *spool) start(e *emitter, _ []*ir.Value) []*ir.Value {
	s.buffer = nil
	if e.lanes != e.widths[0] {
		return nil
	}
	s.buffer = e.Alloca(spoolBlock + int(s.tripBytes(e)))
	return []*ir.Value{e.Int(0)}
}

func (s *spool) enter(_ *emitter, state []*ir.Value) {
	if s.buffer != nil {
		s.filled = state[0]
	}
}

// eachPart visits the parts that are compressed one by one, with their bits of mask.
func (s *spool) eachPart(e *emitter, mask *ir.Value, visit func(first, lanes int, bits *ir.Value)) {
	word := e.perRegister(inMemory(s.access.Accessed().Kind))
	lanes := min(word, packLanes, e.lanes)
	if e.target.SlowMaskBits {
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
func (s *spool) count(e *emitter, mask *ir.Value) *ir.Value {
	kept := e.Int(0)
	s.eachPart(e, mask, func(_, _ int, bits *ir.Value) { kept = e.Do(ir.Add, kept, e.Do(ir.PopCount, bits)) })
	return kept
}

func (s *spool) store(e *emitter) {
	v, filled := e.stored(s.access), s.filled
	s.eachPart(e, e.active(), func(first, lanes int, bits *ir.Value) {
		part := e.Slice(v, first, lanes)
		packed := e.Op(ir.Compress, part.Type, part, e.Op(ir.MaskFromBits, ir.Bool.Vector(lanes), bits))
		e.Store(s.buffer, e.DoInt(ir.Mul, filled, s.access.size), packed)
		filled = e.Do(ir.Add, filled, e.Do(ir.PopCount, bits))
	})
}

func (s *spool) advance(e *emitter, _ []*ir.Value) []*ir.Value {
	if s.buffer == nil {
		return nil
	}
	filled, block := e.Do(ir.Add, s.filled, s.gained), e.Int(spoolBlock/s.access.size)
	return e.Rarely(e.Do(ir.LeS, block, filled), func() []*ir.Value {
		s.copyOut(e, s.origin(e, s.after, filled), e.Int(spoolBlock), ir.I8.Vector(4*e.target.VectorBytes))
		e.Store(s.buffer, e.Int(0), e.Load(ir.I8.Vector(int(s.tripBytes(e))), s.buffer, e.Int(spoolBlock)))
		return []*ir.Value{e.Do(ir.Sub, filled, block)}
	}, func() []*ir.Value { return []*ir.Value{filled} })
}

func (s *spool) finish(e *emitter, state, scalars []*ir.Value) {
	if s.buffer == nil {
		return
	}
	left := e.DoInt(ir.Mul, state[0], s.access.size)
	by := func(t ir.Type) func() []*ir.Value {
		return func() []*ir.Value {
			s.copyOut(e, s.origin(e, scalars[s.slot], state[0]), left, t)
			return nil
		}
	}
	register := ir.I8.Vector(e.target.VectorBytes)
	e.If(e.Do(ir.LeS, e.Int(int64(register.Size())), left), by(register), by(ir.IntKind(8*int(s.access.size)).Scalar()))
}

// copyOut copies the first bytes of the buffer, no fewer than a t unless none, to an offset. The last t may overlap the one before.
func (s *spool) copyOut(e *emitter, to, bytes *ir.Value, t ir.Type) {
	size := int64(t.Size())
	e.For(e.Int(0), bytes, size, nil, func(at *ir.Value, _ []*ir.Value) []*ir.Value {
		if t.IsVector() && bytes.Op != ir.Const {
			at = e.Do(ir.MinS, at, e.DoInt(ir.Sub, bytes, size))
		}
		e.Store(e.Get(s.access.ptr().Root()), e.Do(ir.Add, to, at), e.Load(t, s.buffer, at))
		return nil
	}).Mode = ir.Short
}
