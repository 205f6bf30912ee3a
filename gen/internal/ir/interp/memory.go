package interp

import (
	"math"

	"github.com/lanes/lanes/gen/internal/ir"
)

func pointerOp(v *ir.Value, args []Value) Value {
	switch v.Op {
	case ir.Alloca:
		return garbage(v.Aux, 8)
	case ir.Data:
		p := Slice(ir.Pack(ir.I8, v.Table))
		p.Object.ReadOnly = true
		return p
	case ir.Span:
		p := args[0]
		p.span = &span{p.Int() + args[1].Int(), p.Int() + args[2].Int()}
		return p
	case ir.PtrAdd:
		p := args[0]
		p.Lanes = []uint64{p.Lanes[0] + args[1].Lanes[0]}
		return p
	case ir.PtrDiff:
		return Int(args[0].Address() - args[1].Address())
	}
	return Int(args[0].Address())
}

// place is where an operation accesses memory.
type place struct {
	op     *ir.Value
	ptr    Value
	offset int64 // in ptr.Object
}

func (p place) plus(bytes int64) place { return place{p.op, p.ptr, p.offset + bytes} }

func (p place) bytes(n int) []byte {
	object, size := p.ptr.Object, int64(n)
	switch span := p.ptr.span; {
	case object == nil:
		fail(p.op, "%#x points to no object", p.ptr.Int())
	case p.offset < 0 || p.offset > int64(len(object.Bytes))-size:
		fail(p.op, "%d bytes at offset %d are outside an object of %d", n, p.offset, len(object.Bytes))
	case span != nil && (p.offset < span.lo || p.offset+size > span.hi):
		fail(p.op, "%d bytes at offset %d are outside the span %d to %d", n, p.offset, span.lo, span.hi)
	case object.ReadOnly && p.op.Op.Writes():
		fail(p.op, "the object is read-only")
	}
	return object.Bytes[p.offset:][:n]
}

func (p place) load(t ir.Type) Value {
	bytes := p.bytes(t.Size())
	if t.Kind == ir.Ptr {
		return p.ptr.Object.pointerAt(p.offset)
	}
	return Bits(wrap(t.Kind, ir.Unpack(t, bytes))...)
}

func (p place) store(k ir.Kind, x Value) {
	copy(p.bytes(len(x.Lanes)*k.Size()), ir.Pack(k, x.Lanes))
	if k == ir.Ptr {
		p.ptr.Object.SetPointer(p.offset, x)
	}
	for i, lane := range x.Lanes {
		if at := p.offset + int64(i*k.Size()); k.IsFloat() && math.IsNaN(k.Float(lane)) {
			p.ptr.Object.NaNs[at] = k
		} else {
			delete(p.ptr.Object.NaNs, at)
		}
	}
}

func access(v *ir.Value, args []Value) Value {
	at := place{v, args[0], args[0].Int() + args[1].Int()}
	switch v.Op {
	case ir.Load:
		return at.plus(v.Aux).load(v.Type)
	case ir.Store:
		at.plus(v.Aux).store(v.Args[2].Type.Kind, args[2])
		return Value{}
	case ir.Atomic:
		old := at.load(v.Type)
		at.store(v.Type.Kind, Bits(afterAtomic(v, old.Lanes[0], args[2:])))
		return old
	}
	return accessLanes(v, at, args)
}

func accessLanes(v *ir.Value, base place, args []Value) Value {
	k, last := v.Type.Kind, len(args)-1
	if v.Op.Writes() {
		k = v.Args[2].Type.Kind
	}
	loaded, kept := make([]uint64, len(args[last].Lanes)), 0
	for i, on := range args[last].Lanes {
		if on == 0 {
			continue
		}
		if on != v.Args[last].Type.Kind.Wrap(math.MaxUint64) {
			fail(v, "lane %d of the mask is %#x", i, on)
		}
		at := base.plus(v.Aux + int64(i*k.Size()))
		switch v.Op {
		case ir.StoreCompress:
			at = base.plus(v.Aux + int64(kept*k.Size()))
			kept++
		case ir.Gather, ir.Scatter:
			at = base.plus(v.Args[last-1].Type.Kind.Signed(args[last-1].Lanes[i]) * v.Aux)
		}
		if v.Op.Writes() {
			at.store(k, Bits(args[2].Lanes[i]))
		} else {
			loaded[i] = at.load(k.Scalar()).Lanes[0]
		}
	}
	return Bits(loaded...)
}

var (
	intAtomics = map[ir.AtomicKind]ir.Op{
		ir.AtomicAdd: ir.Add, ir.AtomicMinS: ir.MinS, ir.AtomicMinU: ir.MinU, ir.AtomicMaxS: ir.MaxS,
		ir.AtomicMaxU: ir.MaxU, ir.AtomicAnd: ir.And, ir.AtomicOr: ir.Or, ir.AtomicXor: ir.Xor,
	}
	floatAtomics = map[ir.AtomicKind]ir.Op{ir.AtomicAdd: ir.FAdd, ir.AtomicMinS: ir.FMin, ir.AtomicMaxS: ir.FMax}
)

// afterAtomic returns what the Atomic v leaves in memory that held old.
func afterAtomic(v *ir.Value, old uint64, operands []Value) uint64 {
	kind, x := ir.AtomicKind(v.Aux), operands[0].Lanes[0]
	switch {
	case kind == ir.AtomicCAS && old != operands[1].Lanes[0]:
		return old
	case kind == ir.AtomicCAS || kind == ir.AtomicSwap:
		return x
	}
	ops := intAtomics
	if v.Type.Kind.IsFloat() {
		ops = floatAtomics
	}
	op, ok := ops[kind]
	if !ok {
		fail(v, "no such atomic on %s", v.Type)
	}
	return apply(op, v.Type.Kind, old, x)
}
