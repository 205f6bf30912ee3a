package emit

import (
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/vectorize/plan"
)

// origin returns the least that a cursor can be in this vector iteration.
func (e *emitter) origin(c *plan.Cursor) *ir.Value {
	sum := e.compressIndex(c.Scan)
	return sum.at(e.loopBuilder, c.Fixed, sum.before, e.Get)
}

// isWithin returns whether the n units from first on lie in lo to hi.
func (e *emitter) isWithin(first *ir.Value, n int64, lo, hi *ir.Value) *ir.Value {
	starts := e.DoInt(ir.MaxS, e.DoInt(ir.Sub, e.Do(ir.Sub, hi, lo), n-1), 0)
	return e.Do(ir.LtU, e.Do(ir.Sub, first, lo), starts)
}

// spanHolds returns whether so many bytes from offset on lie in an old Span.
func (e *emitter) spanHolds(old, offset, bytes *ir.Value) *ir.Value {
	span := e.Get(old)
	return e.Do(ir.And, e.Do(ir.LeS, span.Args[1], offset), e.Do(ir.LeS, offset, e.Do(ir.Sub, span.Args[2], bytes)))
}

// expand loads all that the lanes of a may need, and hands it out. Near the end of the slice it gathers.
func (e *emitter) expand(a *plan.Access, t ir.Type) *ir.Value {
	c, span := a.Cursor, e.Get(e.plan.SpanOf(a))
	reach := (c.Reach(e.lanes) + e.lanes - 1) / e.lanes * e.lanes
	first := e.origin(c)
	fits := e.isWithin(first, int64(reach)*a.Size, span.Args[1], span.Args[2])
	return e.Rarely(e.Do(ir.Not, fits), func() []*ir.Value { return []*ir.Value{e.gatherUnder(e.active(), a, t)} }, func() []*ir.Value {
		// An active lane has passed the guards, so the whole span is there.
		window := e.Guarded(e.Here(), func() *ir.Value { return e.Load(t.Kind.Vector(reach), span, first) })
		if c.Expands {
			return []*ir.Value{e.Op(ir.Expand, t, window, e.compressIndex(c.Scan).counted)}
		}
		index, op := e.Do(ir.Add, e.compressIndex(c.Scan).moved, e.linear(c.Ahead, ir.I64)), ir.Permute
		if a.Size == 1 {
			op = ir.Lookup
		}
		return []*ir.Value{e.Op(op, t, window, e.Resize(ir.SExt, ir.IntKind(t.Kind.Bits()), index))}
	})[0]
}

// checkCursor reports whether v checks a cursor, and then looks at the lanes only near the end.
func (e *emitter) checkCursor(v *ir.Value) bool {
	c := e.plan.CursorCheckedBy(v.Args[0])
	if c == nil {
		return false
	}
	fits := e.isWithin(e.origin(c), int64(c.Reach(e.lanes)), e.Int(0), e.Get(v.Args[0].Args[1]))
	e.Rarely(e.Do(ir.Not, fits), func() []*ir.Value {
		e.checkLanes(v)
		return nil
	}, nil)
	return true
}

// exportAppends keeps what the Appends store at hand, from the start of a vector iteration.
func (e *emitter) exportAppends() {
	for _, a := range e.plan.Appends.Stores {
		e.export(a.Args[2])
		e.exportPath(a.Region)
	}
}

// appendAll ends a vector iteration with its Appends: each lane's values in turn, less those that it does not store.
func (e *emitter) appendAll() {
	stores := e.plan.Appends.Stores
	var values, masks []*ir.Value
	for i, a := range stores {
		v, mask, place := e.exported(a.Args[2]), e.reaching(a.Region), e.plan.Appends.Places[i]
		v = e.Convert(ir.ZExt, inMemory(v.Type.Kind), v)
		if place == len(values) {
			values, masks = append(values, v), append(masks, mask)
		} else {
			values[place], masks[place] = e.Do(ir.Select, mask, v, values[place]), e.Do(ir.Or, mask, masks[place])
		}
	}
	sum := e.compressIndex(e.plan.Appends.Scan)
	ptr, offset := e.Get(stores[0].Ptr().Root()), sum.at(e.loopBuilder, e.plan.Appends.First, sum.before, e.Get)
	// In text that is mostly plain, nothing is stored but what always is.
	var plain []*ir.Value
	more := e.Const(masks[0].Type, 0)
	for place, always := range e.plan.Appends.Always {
		if always {
			plain = append(plain, values[place])
		} else {
			more = e.Do(ir.Or, more, masks[place])
		}
	}
	compresses := e.Bool(true)
	if plain != nil {
		compresses = e.Any(more)
	}
	e.If(compresses, func() []*ir.Value {
		e.If(e.hasRoom(offset, masks), func() []*ir.Value {
			e.Op(ir.StoreCompress, ir.Type{}, ptr, offset, e.interleaved(values), e.interleaved(masks))
			return nil
		}, nil)
		return nil
	}, func() []*ir.Value {
		e.Store(ptr, offset, e.interleaved(plain))
		return nil
	})
}

// hasRoom returns whether the Appends' span holds, from offset on, an element for each lane of masks. The checks have seen
// to that, unless a data race has changed a condition since the speculative pass worked out their positions.
func (e *emitter) hasRoom(offset *ir.Value, masks []*ir.Value) *ir.Value {
	span, size := e.Get(e.plan.Appends.Span), e.plan.Appends.Stores[0].Size
	fits := e.isWithin(offset, int64(e.lanes*len(masks))*size, span.Args[1], span.Args[2])
	return e.Rarely(e.Do(ir.Not, fits), func() []*ir.Value {
		count := e.Int(0)
		for _, mask := range masks {
			count = e.Do(ir.Add, count, e.countSet(mask))
		}
		return []*ir.Value{e.spanHolds(e.plan.Appends.Span, offset, e.DoInt(ir.Mul, count, size))}
	}, just(e.Bool(true)))[0]
}

func (e *emitter) interleaved(vectors []*ir.Value) *ir.Value {
	picks := make([]uint64, e.lanes*len(vectors))
	for i := range picks {
		picks[i] = uint64(i%len(vectors)*e.lanes + i/len(vectors))
	}
	return e.Shuffle(picks, vectors...)
}
