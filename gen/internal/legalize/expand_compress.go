package legalize

import "github.com/lanes/lanes/gen/internal/ir"

// tableLanes is the most lanes that are compressed by one look-up of their mask.
const tableLanes = 8

// eachCompressed compresses x a part at a time. Visit is given the kept lanes of each,
// their count, and the bytes kept before them. It returns the bytes kept in all.
func (e expander) eachCompressed(x, mask *ir.Value, visit func(kept, count, before *ir.Value)) *ir.Value {
	k, n, bytes := x.Type.Kind, x.Type.Lanes, e.Int(0)
	step := e.lanesOf(k)
	direct := e.would(ir.Compress, k.Vector(step), k.Vector(step), ir.Bool.Vector(step))
	if !direct {
		step = min(step, tableLanes)
	}
	for first := 0; first < n; first += step {
		lanes := min(step, n-first)
		part, group := e.Slice(x, first, lanes), first-first%e.lanesOf(k)
		bits := e.Op(ir.MaskBits, ir.I64.Scalar(), e.Slice(mask, group, min(e.lanesOf(k), n-group)))
		if step < e.lanesOf(k) {
			bits = e.field(bits, (first-group)/step, step, false)
		}
		if direct {
			part = e.Op(ir.Compress, part.Type, part, e.Slice(mask, first, lanes))
		} else {
			part = e.compressByTable(part, bits)
		}
		count := e.Do(ir.PopCount, bits)
		visit(part, count, bytes)
		bytes = e.plus(bytes, e.times(count, k.Size()))
	}
	return bytes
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

// compressInMemory returns a buffer that starts with the kept lanes, and how many bytes they take.
func (e expander) compressInMemory(x, mask *ir.Value) (buffer, bytes *ir.Value) {
	buffer = e.Alloca(x.Type.Size())
	return buffer, e.eachCompressed(x, mask, func(kept, _, before *ir.Value) { e.Store(buffer, before, kept) })
}

func (e expander) compress(v *ir.Value) *ir.Value {
	if v.Type.Lanes <= min(tableLanes, e.lanesOf(v.Type.Kind)) {
		return e.compressByTable(v.Args[0], e.Op(ir.MaskBits, ir.I64.Scalar(), v.Args[1]))
	}
	buffer, _ := e.compressInMemory(v.Args[0], v.Args[1])
	return e.Load(v.Type, buffer, e.Int(0))
}

func (e expander) storeCompress(v *ir.Value) *ir.Value {
	ptr, offset, x, mask := v.Args[0], v.Args[1], v.Args[2], v.Args[3]
	if !e.would(ir.StoreMasked, ir.Type{}, ptr.Type, offset.Type, x.Type, mask.Type) {
		buffer, bytes := e.compressInMemory(x, mask)
		e.copyOut(v, buffer, bytes, floorPow2(x.Type.Size()))
		return e.Done()
	}
	e.eachCompressed(x, mask, func(kept, count, before *ir.Value) {
		e.OpAux(ir.StoreMasked, ir.Type{}, v.Aux, ptr, e.plus(offset, before), kept, e.firstLanes(kept.Type, count))
	})
	return e.Done()
}

// firstLanes returns a mask for t in which the first count lanes are set.
func (e expander) firstLanes(t ir.Type, count *ir.Value) *ir.Value {
	if e.MaskRegisters {
		return e.Op(ir.MaskFromBits, t.With(ir.Bool), e.Do(ir.Not, e.Do(ir.Shl, e.Int(-1), count)))
	}
	k := intOf(t.Kind)
	return e.Do(ir.LtS, e.Steps(t.With(k), 1), e.Splat(e.Resize(ir.ZExt, k, count), t.Lanes))
}

// copyOut copies fewer than 2*size bytes to where the StoreCompress v writes, by two moves that overlap.
func (e expander) copyOut(v, buffer, bytes *ir.Value, size int) {
	if size < v.Args[2].Type.Kind.Size() {
		return
	}
	e.either(e.Do(ir.LeS, e.Int(int64(size)), bytes), func() {
		for _, at := range []*ir.Value{e.Int(0), e.DoInt(ir.Add, bytes, int64(-size))} {
			e.OpAux(ir.Store, ir.Type{}, v.Aux, v.Args[0], e.plus(v.Args[1], at), e.Load(ir.I8.Vector(size), buffer, at))
		}
	}, func() { e.copyOut(v, buffer, bytes, size/2) })
}
