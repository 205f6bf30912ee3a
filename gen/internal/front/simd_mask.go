package front

import (
	"math"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

var maskIntrinsics = map[string]intrinsic{
	"Mask.And": twoMasks(ir.And), "Mask.Or": twoMasks(ir.Or), "Mask.Xor": twoMasks(ir.Xor), "Mask.AndNot": twoMasks(ir.AndNot),
	"Mask.Not": lanewise(ir.Not), "Mask.Len": laneCount,
	"Mask.Any":   func(l *lowerer, c *call) []*ir.Value { return values(l.any(c.arg(0))) },
	"Mask.All":   func(l *lowerer, c *call) []*ir.Value { return values(l.all(c.arg(0))) },
	"Mask.Count": func(l *lowerer, c *call) []*ir.Value { return values(l.countSet(l.needWidth(c))) },
	"Mask.Bits":  func(l *lowerer, c *call) []*ir.Value { return l.maskWords(l.needWidth(c))[:1] },
	"Mask.First": func(l *lowerer, c *call) []*ir.Value {
		return values(l.firstSet(l.fit(c.arg(0), c.arg(0).Type.Count())))
	},
	"Mask.Lane": maskLane, "Mask.CopyTo": storeBitmap, "LoadMask": loadBitmap, "MaskOf": maskOf,
	"FirstN": func(l *lowerer, c *call) []*ir.Value {
		// With no vector to match, compare lanes that fill 32 bytes.
		lanes := l.maskWidth(c, 1)
		kind := choose(lanes <= 8, ir.I32, choose(lanes <= 16, ir.I16, ir.I8))
		return values(l.firstN(l.DoInt(ir.MinS, l.DoInt(ir.MaxS, c.arg(0), 0), int64(lanes)), kind.Vector(lanes)))
	},
}

func twoMasks(op ir.Op) intrinsic {
	return func(l *lowerer, c *call) []*ir.Value {
		t := widest(c.arg(0), c.arg(1))
		return values(l.Do(op, l.like(c.arg(0), t), l.like(c.arg(1), t)))
	}
}

// any reports whether a Bool or some lane of a mask is set.
func (l *lowerer) any(m *ir.Value) *ir.Value {
	if m.Type.IsVector() {
		return l.Any(m)
	}
	return m
}

// needWidth returns the receiver as a vector. If it fits any width, it must be clear.
func (l *lowerer) needWidth(c *call) *ir.Value {
	m := c.arg(0)
	if !m.Type.IsVector() {
		l.require(fault(c.operation()+": the Not of a zero Mask has no lane count; start from MaskOf(lanes)"), l.not(m))
	}
	return l.fit(m, m.Type.Count())
}

// maskWidth returns an argument that is a mask's number of lanes.
func (l *lowerer) maskWidth(c *call, i int) int {
	lanes, fixed := c.arg(i).Int()
	if !fixed {
		l.refuse("%s needs a constant number of lanes: write a constant, or v.Len()", c.operation())
	}
	if lanes < 1 || lanes > maxLanes {
		l.reject("a mask has 1 to %d lanes, not %d", maxLanes, lanes)
	}
	return int(lanes)
}

// laneNumbers returns the integer type for numbers from -limit to limit, as wide as the lanes of t if that is enough.
func laneNumbers(t ir.Type, limit int) ir.Type {
	return t.With(max(ir.IntKind(t.Kind.Bits()), choose(limit > math.MaxInt8, ir.I16, ir.I8)))
}

// spread returns the I64 x in each lane of t.
func (l *lowerer) spread(x *ir.Value, t ir.Type) *ir.Value {
	return l.Splat(l.Resize(ir.SExt, t.Kind, x), t.Lanes)
}

// firstN sets the first n lanes of a vector like t, where n is from 0 to their number.
func (l *lowerer) firstN(n *ir.Value, t ir.Type) *ir.Value {
	t = laneNumbers(t, t.Lanes)
	return l.Do(ir.LtS, l.Steps(t, 1), l.spread(n, t))
}

func (l *lowerer) countSet(m *ir.Value) *ir.Value {
	n := l.Int(0)
	for _, word := range l.maskWords(m) {
		n = l.add(n, l.Do(ir.PopCount, word))
	}
	return n
}

// firstSet returns the lowest set lane, or -1.
func (l *lowerer) firstSet(m *ir.Value) *ir.Value {
	first := l.Int(-1)
	for i, word := range slices.Backward(l.maskWords(m)) {
		first = l.Do(ir.Select, l.DoInt(ir.Ne, word, 0), l.add(l.Do(ir.Ctz, word), l.Int(64*int64(i))), first)
	}
	return first
}

// maskEnd returns one more than the highest set lane, or 0.
func (l *lowerer) maskEnd(m *ir.Value) *ir.Value {
	var end *ir.Value
	for i, word := range l.maskWords(m) {
		here := l.sub(l.Int(64*int64(i+1)), l.Do(ir.Clz, word))
		if i > 0 {
			here = l.Do(ir.Select, l.DoInt(ir.Ne, word, 0), here, end)
		}
		end = here
	}
	return end
}

// isLaneSet tests a lane that exists.
func (l *lowerer) isLaneSet(m, lane *ir.Value) *ir.Value {
	words := l.maskWords(m)
	word := words[0]
	for i, later := range words[1:] {
		word = l.Do(ir.Select, l.DoInt(ir.LtS, lane, 64*int64(i+1)), word, later)
	}
	return l.DoInt(ir.Ne, l.DoInt(ir.And, l.Do(ir.ShrU, word, l.DoInt(ir.And, lane, 63)), 1), 0)
}

func maskLane(l *lowerer, c *call) []*ir.Value {
	m, lane := c.arg(0), c.arg(1)
	l.checkLane(c, lane, choose(m.Type.IsVector(), m.Type.Lanes, maxLanes))
	if !m.Type.IsVector() {
		return values(m)
	}
	return values(l.isLaneSet(m, lane))
}

func maskOf(l *lowerer, c *call) []*ir.Value {
	lanes, words := l.maskWidth(c, 0), l.variadic(c, 1)
	return values(l.maskOfWords(lanes, func(i int) *ir.Value {
		if i < len(words) {
			return words[i]
		}
		return l.Int(0)
	}))
}

// bitmapPieces calls visit for each of the widest integers that make up the bitmap of so many lanes.
func bitmapPieces(lanes int, visit func(offset int64, kind ir.Kind)) {
	for at, size := 0, (lanes+7)/8; at < size; {
		kind := ir.I64
		for kind.Size() > size-at {
			kind--
		}
		visit(int64(at), kind)
		at += kind.Size()
	}
}

func storeBitmap(l *lowerer, c *call) []*ir.Value {
	lanes, words := c.arg(0).Type.Lanes, l.maskWords(l.needWidth(c))
	p := l.checkedBlock(c, l.sliceArg(c, 1, byteType), l.Int(0), l.Int(int64(lanes+7)/8))
	l.willStore(p)
	bitmapPieces(lanes, func(at int64, kind ir.Kind) {
		l.Store(p.root, l.add(p.offset, l.Int(at)), l.Resize(ir.ZExt, kind, l.DoInt(ir.ShrU, words[at/8], at%8*8)))
	})
	return nil
}

func loadBitmap(l *lowerer, c *call) []*ir.Value {
	lanes := l.maskWidth(c, 1)
	p := l.checkedBlock(c, l.sliceArg(c, 0, byteType), l.Int(0), l.Int(int64(lanes+7)/8))
	l.willLoad(p)
	words := slices.Repeat(values(l.Int(0)), maxLanes/64)
	bitmapPieces(lanes, func(at int64, kind ir.Kind) {
		piece := l.Resize(ir.ZExt, ir.I64, l.Load(kind.Scalar(), p.root, l.add(p.offset, l.Int(at))))
		words[at/8] = l.Do(ir.Or, words[at/8], l.DoInt(ir.Shl, piece, at%8*8))
	})
	return values(l.maskOfWords(lanes, func(i int) *ir.Value { return words[i] }))
}
