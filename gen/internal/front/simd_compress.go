package front

import "github.com/lanes/lanes/gen/internal/ir"

func compress(l *lowerer, c *call) []*ir.Value {
	v := c.arg(0)
	return values(l.OpAux(ir.Compress, v.Type, ir.ZeroRest, v, l.fit(c.arg(1), v.Type.Lanes)))
}

func expand(l *lowerer, c *call) []*ir.Value {
	v := c.arg(0)
	return values(l.Op(ir.Expand, v.Type, v, l.fit(c.arg(1), v.Type.Lanes)))
}

func compressTo(l *lowerer, c *call) []*ir.Value {
	v, dst := c.arg(0), l.sliceArg(c, 1, c.lane(0))
	mask := l.fit(c.arg(2), v.Type.Lanes)
	n := l.countSet(mask)
	p := l.checkedBlock(c, dst, l.Int(0), n)
	l.willStore(p)
	if length, fixed := dst.length.Int(); !fixed || length < int64(v.Type.Lanes) || p.root.Root().Op != ir.Alloca {
		l.Op(ir.StoreCompress, ir.Type{}, p.root, p.offset, v, mask)
		return values(n)
	}
	// No other goroutine sees a local array, so its later elements may be written back.
	// It can then live in a register, and its loads need not wait for a partial store.
	k := ir.IntKind(v.Type.Kind.Bits())
	t := v.Type.With(k)
	kept := l.OpAux(ir.Compress, t, ir.ZeroRest, l.Convert(ir.Bitcast, k, v), mask)
	rest := l.Do(ir.Select, l.firstN(n, t), l.Const(t, 0), l.Convert(ir.Bitcast, k, l.loadVector(v.Type, p)))
	l.Store(p.root, p.offset, l.Convert(ir.Bitcast, v.Type.Kind, l.Do(ir.Or, kept, rest)))
	return values(n)
}
