package legalize

import (
	"math"

	"github.com/lanes/lanes/gen/internal/ir"
)

// tableLanes is the most lanes that are compressed by one look-up of their mask.
const tableLanes = 8

// compressed is a part of a vector whose kept lanes have been moved to its start.
type compressed struct {
	lanes, count *ir.Value
	before       *ir.Value // the bytes that earlier parts keep
}

// compresses reports whether the target takes a Compress of a register of kind k.
func (e expander) compresses(k ir.Kind) bool {
	t := k.Vector(e.lanesOf(k))
	return e.would(ir.Compress, t, t, t.With(ir.Bool))
}

// compressParts compresses x a part at a time, and returns the bytes kept in all.
func (e expander) compressParts(x, mask *ir.Value) (parts []compressed, bytes *ir.Value) {
	k, n, bytes := x.Type.Kind, x.Type.Lanes, e.Int(0)
	via := choose(e.compresses(k), k, max(k, ir.I32))
	step, direct := e.lanesOf(via), e.compresses(via)
	if !direct {
		step = min(e.lanesOf(k), tableLanes)
	}
	for first := 0; first < n; first += step {
		lanes := min(step, n-first)
		part, group := e.Slice(x, first, lanes), first-first%e.lanesOf(k)
		bits := e.Op(ir.MaskBits, ir.I64.Scalar(), e.Slice(mask, group, min(e.lanesOf(k), n-group)))
		if from := e.From(mask, ir.MaskFromBits); from != nil {
			bits = e.field(e.shifted(ir.ShrU, from.Args[0], first), 0, lanes, false)
			if and := from.Args[0]; lanes == n && and.Op == ir.And && and.Args[1].Is(1<<n-1) {
				bits = and
			}
		} else if step < e.lanesOf(k) {
			bits = e.field(bits, (first-group)/step, step, false)
		}
		if direct {
			part = e.Convert(ir.ZExt, via, part)
			part = e.Convert(ir.Trunc, k, e.Op(ir.Compress, part.Type, part, e.Slice(mask, first, lanes)))
		} else {
			part = e.compressByTable(part, bits)
		}
		count := e.Do(ir.PopCount, bits)
		parts = append(parts, compressed{part, count, bytes})
		bytes = e.plus(bytes, e.times(count, k.Size()))
	}
	return parts, bytes
}

func (e expander) compressByTable(x, bits *ir.Value) *ir.Value {
	k, n, unit := x.Type.Kind, x.Type.Lanes, e.permuteUnit(x.Type.Kind)
	ratio := k.Size() / unit.Size()
	row := ceilPow2(n) * ratio
	rows := make([]byte, row<<ceilPow2(n))
	for mask := range 1 << ceilPow2(n) {
		kept := rows[mask*row:][:0]
		for i := range row {
			if mask>>(i/ratio)&1 != 0 {
				kept = append(kept, byte(i))
			}
		}
	}
	index := e.Convert(ir.ZExt, unit, e.Load(ir.I8.Vector(row), e.Data(rows), e.times(bits, row)))
	return e.Slice(e.As(k, e.Op(ir.Permute, index.Type, e.As(unit, x), index)), 0, n)
}

// joined returns a buffer of so many bytes that starts with the kept lanes of all the parts.
func (e expander) joined(size int, parts []compressed) *ir.Value {
	buffer := e.Alloca(size)
	for _, part := range parts {
		e.Store(buffer, part.before, part.lanes)
	}
	return buffer
}

func (e expander) compress(v *ir.Value) *ir.Value {
	parts, bytes := e.compressParts(v.Args[0], v.Args[1])
	zeroes, size := v.Aux == ir.ZeroRest, v.Type.Size()
	switch {
	case len(parts) == 1 && zeroes:
		return e.Do(ir.Select, e.firstLanes(v.Type, parts[0].count), parts[0].lanes, e.Const(v.Type, 0))
	case len(parts) == 1:
		return parts[0].lanes
	case zeroes:
		parts, size = append(parts, compressed{lanes: e.Const(v.Type, 0), before: bytes}), 2*size
	}
	return e.Load(v.Type, e.joined(size, parts), e.Int(0))
}

func (e expander) storeCompress(v *ir.Value) *ir.Value {
	ptr, offset, x, mask := v.Args[0], v.Args[1], v.Args[2], v.Args[3]
	store := func(op ir.Op, at *ir.Value, args ...*ir.Value) {
		e.OpAux(op, v.Type, v.Aux, append([]*ir.Value{ptr, e.plus(offset, at)}, args...)...)
	}
	if step, k := e.lanesOf(x.Type.Kind), x.Type.Kind; e.would(v.Op, v.Type, ptr.Type, offset.Type, k.Vector(step), ir.Bool.Vector(step)) {
		before := e.Int(0)
		for first := 0; first < x.Type.Lanes; first += step {
			n := min(step, x.Type.Lanes-first)
			store(v.Op, before, e.Slice(x, first, n), e.Slice(mask, first, n))
			kept := e.Do(ir.PopCount, e.Op(ir.MaskBits, ir.I64.Scalar(), e.Slice(mask, first, n)))
			before = e.plus(before, e.times(kept, k.Size()))
		}
		return e.Done()
	}
	parts, bytes := e.compressParts(x, mask)
	if (e.MaskRegisters || len(parts) == 1) && e.would(ir.StoreMasked, v.Type, ptr.Type, offset.Type, x.Type, mask.Type) {
		for _, part := range parts {
			store(ir.StoreMasked, part.before, part.lanes, e.firstLanes(part.lanes.Type, part.count))
		}
		return e.Done()
	}
	buffer, size := e.joined(x.Type.Size(), parts), parts[0].lanes.Type.Size()
	// With size bytes or more to write, a move from the start and one up to the end cover less than twice that.
	var byTwoMoves func(size int)
	byTwoMoves = func(size int) {
		if size < x.Type.Kind.Size() {
			return
		}
		e.either(e.Do(ir.LeS, e.Int(int64(size)), bytes), func() {
			for _, at := range []*ir.Value{e.Int(0), e.DoInt(ir.Add, bytes, int64(-size))} {
				store(ir.Store, at, e.Load(ir.I8.Vector(size), buffer, at))
			}
		}, func() { byTwoMoves(size / 2) })
	}
	// Each part is stored whole, where the next covers its rest, but no later than the last bytes, which are then mended.
	e.either(e.Do(ir.LeS, e.Int(int64(size)), bytes), func() {
		last := e.DoInt(ir.Add, bytes, int64(-size))
		for _, part := range parts[:len(parts)-1] {
			store(ir.Store, choose(part.before.Is(0), part.before, e.Do(ir.MinS, part.before, last)), part.lanes)
		}
		store(ir.Store, last, e.Load(parts[0].lanes.Type, buffer, last))
	}, func() { byTwoMoves(ceilPow2(size) / 2) })
	return e.Done()
}

// firstLanes returns a mask for t in which the first count lanes, 64 at most, are set.
func (e expander) firstLanes(t ir.Type, count *ir.Value) *ir.Value {
	if e.MaskRegisters {
		return e.Op(ir.MaskFromBits, t.With(ir.Bool), e.Do(ir.Not, e.Do(ir.Shl, e.Int(-1), e.DoInt(ir.And, count, math.MaxUint8))))
	}
	k := intOf(t.Kind)
	return e.Do(ir.LtS, e.Steps(t.With(k), 1), e.Splat(e.Resize(ir.ZExt, k, count), t.Lanes))
}

// expandLanes gives each set lane the one whose number is the count of set lanes before it.
func (e expander) expandLanes(v *ir.Value) *ir.Value {
	mask, n := v.Args[1], v.Type.Lanes
	movedUp := func(x *ir.Value, by int) *ir.Value {
		return e.Shuffle(table(n, func(i int) uint64 { return choose(i < by, ir.Zero, uint64(i-by)) }), x)
	}
	before := movedUp(e.Convert(ir.ZExt, intOf(v.Type.Kind), mask), 1) // at most 255
	for by := 1; by < n-1; by *= 2 {
		before = e.Do(ir.Add, before, movedUp(before, by))
	}
	return e.Do(ir.Select, mask, e.Op(ir.Permute, v.Type, v.Args[0], before), e.Const(v.Type, 0))
}
