package front

import (
	"go/types"

	"github.com/lanes/lanes/gen/internal/ir"
)

var memoryIntrinsics = map[string]intrinsic{
	"Load":      func(l *lowerer, c *call) []*ir.Value { return l.loadBlock(c, l.Int(0)) },
	"LoadBytes": func(l *lowerer, c *call) []*ir.Value { return l.loadBlock(c, l.Int(0)) },
	"BlockLoad": func(l *lowerer, c *call) []*ir.Value { return l.loadBlock(c, c.arg(1)) },
	"BlockStore": func(l *lowerer, c *call) []*ir.Value {
		return l.storeBlock(c, l.sliceArg(c, 0, c.lane(2)), c.arg(1), c.arg(2))
	},
	"Vec.CopyTo": func(l *lowerer, c *call) []*ir.Value {
		return l.storeBlock(c, l.sliceArg(c, 1, c.lane(0)), l.Int(0), c.arg(0))
	},
	"StoreBytes": func(l *lowerer, c *call) []*ir.Value {
		return l.storeBlock(c, l.sliceArg(c, 0, byteType), l.Int(0), c.arg(1))
	},
	"LoadPart": loadPart, "LoadBytesPart": loadPart, "Vec.CopyPart": storePart,
	"LoadMasked": loadMasked, "StoreMasked": storeMasked, "Vec.CompressTo": compressTo, "Compress": compress, "Expand": expand, "Prefetch": prefetch,

	"Gather": gather, "GatherBytes": gather, "GatherMasked": gather, "GatherBytesMasked": gather,
	"Scatter": scatter, "ScatterBytes": scatter, "ScatterMasked": scatter, "ScatterBytesMasked": scatter,
	"AtomicAdd": atomicLanes, "AtomicMin": atomicLanes, "AtomicMax": atomicLanes, "AtomicAnd": atomicLanes, "AtomicOr": atomicLanes,
	"AtomicXor": atomicLanes, "AtomicSwap": atomicLanes, "AtomicCAS": atomicLanes, "AtomicLoad": atomicLanes,
}

// checkedBlock checks that s has n elements from offset on, and returns the first.
func (l *lowerer) checkedBlock(c *call, s sequence, offset, n *ir.Value) place {
	l.checkOrder(c.outOfRange(), offset, s.length)
	last := l.add(offset, l.DoInt(ir.Sub, n, 1))
	if count, fixed := n.Int(); fixed && count > 0 {
		l.check(c.outOfRange(), l.Do(ir.LtU, last, s.length), last, s.length)
	} else {
		l.check(c.outOfRange(), l.Do(ir.LeU, l.add(offset, n), s.length), last, s.length)
	}
	return l.element(s, offset)
}

// asElements returns the type of a vector of t's size whose lanes are elements of s.
func (l *lowerer) asElements(t ir.Type, s sequence) ir.Type {
	kind := kindOf(s.first.typ)
	return kind.Vector(t.Size() / kind.Size())
}

func (l *lowerer) loadVector(t ir.Type, p place) *ir.Value {
	l.willLoad(p)
	return l.Load(t, p.root, p.offset)
}

// source returns the first argument of a function that makes a vector from a slice or string.
func (l *lowerer) source(c *call) sequence { return l.sliceArg(c, 0, c.typeArgs[1]) }

func (l *lowerer) loadBlock(c *call, offset *ir.Value) []*ir.Value {
	s, t := l.source(c), l.vectorType(c)
	return values(l.loadVector(t, l.checkedBlock(c, s, offset, l.Int(int64(l.asElements(t, s).Lanes)))))
}

func (l *lowerer) storeBlock(c *call, s sequence, offset, v *ir.Value) []*ir.Value {
	p := l.checkedBlock(c, s, offset, l.Int(int64(l.asElements(v.Type, s).Lanes)))
	l.willStore(p)
	l.Store(p.root, p.offset, v)
	return nil
}

// wholeOrPart runs whole if s holds a t, and otherwise part with the lanes that it holds. It also returns their number.
func (l *lowerer) wholeOrPart(s sequence, t ir.Type, whole func() []*ir.Value, part func(mask *ir.Value) []*ir.Value) []*ir.Value {
	lanes := l.Int(int64(t.Lanes))
	results := l.If(l.Do(ir.LeS, lanes, s.length), whole, func() []*ir.Value { return part(l.firstN(s.length, t)) })
	return append(results[:len(results):len(results)], l.Do(ir.MinS, s.length, lanes))
}

func loadPart(l *lowerer, c *call) []*ir.Value {
	s, want := l.source(c), l.vectorType(c)
	p, t := l.bounded(s), l.asElements(want, s)
	return l.wholeOrPart(s, t, func() []*ir.Value { return values(l.loadVector(want, p)) }, func(mask *ir.Value) []*ir.Value {
		l.willLoad(p)
		return values(l.recast(want, l.Op(ir.LoadMasked, t, p.root, p.offset, mask)))
	})
}

func storePart(l *lowerer, c *call) []*ir.Value {
	v, s := c.arg(0), l.sliceArg(c, 1, c.lane(0))
	p := l.bounded(s)
	l.willStore(p)
	return l.wholeOrPart(s, v.Type, func() []*ir.Value {
		l.Store(p.root, p.offset, v)
		return nil
	}, func(mask *ir.Value) []*ir.Value {
		l.Op(ir.StoreMasked, ir.Type{}, p.root, p.offset, v, mask)
		return nil
	})
}

// reach checks that the set lanes of a mask lie in the first argument, and returns its first element.
func (l *lowerer) reach(c *call, elem types.Type, mask *ir.Value) place {
	s := l.sliceArg(c, 0, elem)
	l.If(l.DoInt(ir.LtS, s.length, int64(mask.Type.Lanes)), func() []*ir.Value {
		l.checkedBlock(c, s, l.Int(0), l.maskEnd(mask))
		return nil
	}, nil)
	return l.bounded(s)
}

// orElse returns v, which is zero where the mask is clear, with otherwise in those lanes.
func (l *lowerer) orElse(v, mask, otherwise *ir.Value) *ir.Value {
	if otherwise.Is(0) {
		return v
	}
	return l.Do(ir.Select, mask, v, otherwise)
}

func loadMasked(l *lowerer, c *call) []*ir.Value {
	t := c.arg(2).Type
	mask := l.fit(c.arg(1), t.Lanes)
	p := l.reach(c, c.lane(2), mask)
	l.willLoad(p)
	return values(l.orElse(l.Op(ir.LoadMasked, t, p.root, p.offset, mask), mask, c.arg(2)))
}

func storeMasked(l *lowerer, c *call) []*ir.Value {
	mask := l.fit(c.arg(2), c.arg(1).Type.Lanes)
	p := l.reach(c, c.lane(1), mask)
	l.willStore(p)
	l.Op(ir.StoreMasked, ir.Type{}, p.root, p.offset, c.arg(1), mask)
	return nil
}

func prefetch(l *lowerer, c *call) []*ir.Value {
	p := l.element(l.sliceArg(c, 0, c.typeArgs[0]), c.arg(1))
	l.Op(ir.Prefetch, ir.Type{}, p.root, p.offset)
	return nil
}
