package legalize

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// identity drops what an expansion does in vain when an operand is a constant or is small.
func (e expander) identity(v *ir.Value) *ir.Value {
	if len(v.Args) != 2 || !v.Op.Lanewise() || !v.Type.Kind.IsInt() || v.Args[1].Op != ir.Const {
		return nil
	}
	x, c := v.Args[0], v.Args[1]
	bits, uniform := c.Bits()
	switch {
	case c.Is(0) && (v.Op == ir.And || v.Op == ir.Mul):
		return c
	case c.Is(0) && (v.Op == ir.Add || v.Op == ir.Sub || v.Op == ir.Or || v.Op == ir.Xor),
		v.Op == ir.And && uniform && (1<<e.Width(x).Unsigned-1)&^bits == 0,
		v.Op == ir.MaxS && c.Is(0) && e.NonNegative(x):
		return x
	}
	return nil
}

// normalize gives operations the forms that Rules promises, and joins some that are cheaper together.
func (e expander) normalize(v *ir.Value) *ir.Value {
	x := v.Args[0]
	switch v.Op {
	case ir.Select:
		if !x.Type.IsVector() {
			return e.Do(ir.Select, e.Splat(x, v.Type.Lanes), v.Args[1], v.Args[2])
		}
	case ir.Add:
		for i, arg := range v.Args {
			if arg.Op == ir.Sub && arg.Args[0].Is(0) {
				return e.Do(ir.Sub, v.Args[1-i], arg.Args[1])
			}
		}
	case ir.LtU, ir.LeU:
		return e.boundsTest(v)
	case ir.Or:
		return e.interleaved(v)
	case ir.Clz, ir.PopCount:
		if isExtension(x) && x.Op == ir.ZExt {
			narrow := e.Convert(ir.ZExt, v.Type.Kind, e.Do(v.Op, x.Args[0]))
			return e.DoInt(ir.Add, narrow, int64(choose(v.Op == ir.Clz, v.Type.Kind.Bits()-x.Args[0].Type.Kind.Bits(), 0)))
		}
	case ir.Gather, ir.Scatter:
		if index := v.Args[len(v.Args)-2]; index.Type.Kind == ir.I64 && isExtension(index) && e.Width(index).Signed <= 32 {
			args := slices.Clone(v.Args)
			args[len(args)-2] = e.Convert(index.Op, ir.I32, index.Args[0])
			return e.Like(v, v.Type, args...)
		}
	case ir.SExt, ir.ZExt:
		return e.extendStrided(v)
	case ir.Trunc, ir.NarrowS, ir.NarrowU:
		if x.Op == v.Op || x.Op == ir.NarrowS && v.Op == ir.NarrowU {
			return e.Like(v, v.Type, x.Args[0])
		}
	case ir.Permute:
		if index, k := v.Args[1], intOf(v.Type.Kind); k == ir.I8 && x.Type.Lanes > 256 {
			return e.permuteInMemory(x, index)
		} else if index.Type.Kind != k {
			return e.Op(ir.Permute, v.Type, x, e.Resize(ir.ZExt, k, index))
		}
	case ir.Lookup:
		if n := min(inWholeRows(x.Type.Lanes), 256); n != x.Type.Lanes {
			return e.Op(ir.Lookup, v.Type, e.resized(x, n, ir.Zero), v.Args[1])
		}
	case ir.LoadMasked, ir.StoreMasked:
		return e.constantMask(v)
	case ir.MaskBits:
		return e.bitsOfPart(x)
	}
	return nil
}

// bitsOfPart takes the bits of a slice of a mask from those of the lanes around it, as many as a register has bytes.
func (e expander) bitsOfPart(part *ir.Value) *ir.Value {
	if !e.SlowMaskBits || part.Op != ir.Shuffle || len(part.Args) != 1 || part.Table[0] >= uint64(part.Args[0].Type.Lanes) {
		return nil
	}
	mask, first, n := part.Args[0], int(part.Table[0]), part.Type.Lanes
	group := first - first%e.VectorBytes
	lanes := min(e.VectorBytes, mask.Type.Lanes-group)
	if n >= lanes || (first-group)%n != 0 || first+n > group+lanes || !slices.Equal(part.Table, ir.Picks(n, first, 1)) {
		return nil
	}
	return e.field(e.Op(ir.MaskBits, ir.I64.Scalar(), e.Slice(mask, group, lanes)), (first-group)/n, n, false)
}

// extendStrided makes the shuffle that takes interleaved data apart also widen it.
func (e expander) extendStrided(v *ir.Value) *ir.Value {
	if e.readsField(v.Args[0]) {
		return nil
	}
	x, k := v.Args[0], v.Type.Kind
	if x.Op != ir.Shuffle || isMask(x) || len(x.Table) < 2 || v.Op == ir.SExt && k == ir.I64 {
		return nil
	}
	stride := int(x.Table[1] - x.Table[0])
	if stride < 2 || !slices.Equal(x.Table, ir.Picks(len(x.Table), int(x.Table[0]), stride)) {
		return nil
	}
	ratio := k.Size() / x.Type.Kind.Size()
	place, filler := choose(v.Op == ir.ZExt, 0, ratio-1), choose(v.Op == ir.ZExt, ir.Zero, ir.AnyLane)
	spread := e.As(k, e.Shuffle(table(ratio*len(x.Table), func(i int) uint64 {
		return choose(i%ratio == place, x.Table[i/ratio], filler)
	}), x.Args...))
	if v.Op == ir.ZExt {
		return spread
	}
	return e.DoInt(ir.ShrS, spread, int64(k.Bits()-x.Type.Kind.Bits()))
}

// resized returns the first n lanes of x, with the pick filler where it has none.
func (e expander) resized(x *ir.Value, n int, filler uint64) *ir.Value {
	if n == x.Type.Lanes {
		return x
	}
	return e.Shuffle(table(n, func(i int) uint64 { return choose(i < x.Type.Lanes, uint64(i), filler) }), x)
}

// interleaved makes a shuffle of an Or that puts two narrow vectors side by side.
func (e expander) interleaved(v *ir.Value) *ir.Value {
	half, n := v.Type.Kind-1, v.Type.Lanes
	extended := func(x *ir.Value) bool { return x.Op == ir.ZExt && x.Args[0].Type.Kind == half && !e.Shared(x) }
	for i, low := range v.Args {
		if high := v.Args[1-i]; extended(low) && high.Op == ir.Shl && high.Args[1].Is(int64(half.Bits())) && extended(high.Args[0]) {
			picks := table(2*n, func(i int) uint64 { return uint64(i%2*n + i/2) })
			return e.As(v.Type.Kind, e.Shuffle(picks, low.Args[0], high.Args[0].Args[0]))
		}
	}
	return nil
}

// boundsTest compares a narrow index with a uniform length without widening it, since extending keeps the unsigned order.
func (e expander) boundsTest(v *ir.Value) *ir.Value {
	index, length := v.Args[0], v.Args[1]
	if v.Op == ir.LeU {
		index, length = length, index
	}
	if !isExtension(index) || e.Uniform(length) == nil {
		return nil
	}
	x, n := index.Args[0], e.Uniform(length)
	limit := e.Convert(ir.Trunc, x.Type.Kind, n)
	beyond := e.Do(ir.Ne, e.Convert(index.Op, n.Type.Kind, limit), n)
	if index.Op == ir.SExt || e.NonNegative(x) {
		limit, beyond = e.Do(ir.Select, beyond, e.Const(limit.Type, x.Type.Kind.MinInt()), limit), e.Bool(false)
	}
	inside := e.Do(ir.LtU, x, e.Splat(limit, x.Type.Lanes))
	if !beyond.Is(0) {
		inside = e.Do(ir.Or, inside, e.Splat(beyond, x.Type.Lanes))
	}
	return choose(v.Op == ir.LtU, inside, e.Do(ir.Not, inside))
}
