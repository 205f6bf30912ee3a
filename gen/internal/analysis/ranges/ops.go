package ranges

import (
	"math"
	"unsafe"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/internal/groupframe"
)

func (rs *Analysis) compute(v *ir.Value) Range {
	k := v.Type.Kind
	var x, y Range
	if len(v.Args) > 0 {
		x, y = rs.Of(v.Args[0]), rs.Of(v.Args[min(1, len(v.Args)-1)])
	}
	switch v.Op {
	case ir.Const:
		r := Exactly(k.Signed(v.Table[0]))
		for _, lane := range v.Table {
			r = r.Union(Exactly(k.Signed(lane)))
		}
		return r
	case ir.Length:
		return Range{0, ir.MaxLength}
	case ir.LocalID:
		return Range{0, rs.maxItems() - 1}
	case ir.BoxField:
		return rs.boxField(v.Aux)
	case ir.Select:
		return y.Union(rs.Of(v.Args[2]))
	case ir.Splat, ir.Extract, ir.Trunc:
		return x
	case ir.Insert:
		return x.Union(y)
	case ir.Shuffle:
		for _, arg := range v.Args {
			x = x.Union(rs.Of(arg))
		}
		return x.Union(Exactly(0))
	case ir.SExt:
		if v.Args[0].Type.Kind == ir.Bool {
			return Range{-1, 0}
		}
		return x
	case ir.ZExt:
		return asUnsigned(x, v.Args[0].Type.Kind)
	case ir.Add:
		if r, ok := rs.blend(v); ok {
			return r
		}
	case ir.PopCount, ir.Clz, ir.Ctz:
		return Range{0, int64(k.Bits())}
	case ir.Reduce:
		if ir.Op(v.Aux) == ir.Add {
			return x.Union(Exactly(0)).Times(Exactly(int64(v.Args[0].Type.Lanes)))
		}
	case ir.DotAdd:
		products := rs.Factor(v, 0).Times(rs.Factor(v, 1))
		return x.Plus(products.Times(Exactly(int64(v.Args[1].Type.Lanes / v.Type.Lanes))))
	case ir.MaskBits:
		return Range{0, 1<<v.Args[0].Type.Lanes - 1}
	}
	return arithmetic(v, x, y)
}

// Factor returns the numbers that a DotAdd reads in its first or second factor.
func (rs *Analysis) Factor(dot *ir.Value, i int) Range {
	x := dot.Args[1+i]
	if dot.Aux&(ir.DotSignedX<<i) != 0 {
		return rs.Of(x)
	}
	return asUnsigned(rs.Of(x), x.Type.Kind)
}

func (rs *Analysis) maxItems() int64 {
	if rs.f.Kernel != nil && rs.f.Kernel.Groups {
		return groupframe.MaxItems
	}
	return MaxChunk
}

func (rs *Analysis) boxField(offset int64) Range {
	var frame groupframe.Frame
	switch uintptr(offset) / unsafe.Sizeof(frame.Size) * unsafe.Sizeof(frame.Size) {
	case unsafe.Offsetof(frame.Size):
		return Range{1, rs.maxItems()}
	case unsafe.Offsetof(frame.Origin), unsafe.Offsetof(frame.GroupID):
		// An item's id is below the range's size, which is an int.
		return Range{0, math.MaxInt64 - MaxChunk}
	}
	return Range{0, math.MaxInt64}
}

func arithmetic(v *ir.Value, x, y Range) Range {
	k := v.Type.Kind
	natural := x.Lo >= 0 && y.Lo >= 0
	switch v.Op {
	case ir.Add:
		return x.Plus(y)
	case ir.Sub:
		return x.Plus(y.Negated())
	case ir.Mul:
		return x.Times(y)
	case ir.MulHiU:
		if k < ir.I32 {
			_, mostX := x.Unsigned(k)
			_, mostY := y.Unsigned(k)
			return Range{0, int64(mostX * mostY >> k.Bits())}
		}
	case ir.Neg:
		return x.Negated()
	case ir.Not:
		return Range{^x.Hi, ^x.Lo}
	case ir.Abs:
		if r := x.Negated(); r != unbounded {
			return Range{0, max(x.Hi, r.Hi)}
		}
	case ir.MinS:
		return Range{min(x.Lo, y.Lo), min(x.Hi, y.Hi)}
	case ir.MaxS:
		return Range{max(x.Lo, y.Lo), max(x.Hi, y.Hi)}
	case ir.And, ir.MinU:
		return belowEither(x, y)
	case ir.AndNot:
		return belowEither(x, unbounded)
	case ir.Or, ir.Xor:
		if natural {
			return onesUpTo(x.Union(y))
		}
	case ir.MaxU, ir.AvgU:
		if natural {
			return x.Union(y)
		}
	case ir.Shl, ir.ShrS, ir.ShrU:
		return shifted(v.Op, k, x, y)
	case ir.DivS, ir.DivU, ir.RemS, ir.RemU:
		return divided(v.Op, k, x, y)
	}
	return unbounded
}

// belowEither returns the range of a result that, as unsigned, exceeds neither operand.
func belowEither(x, y Range) Range {
	switch {
	case x.Lo >= 0 && (y.Lo < 0 || x.Hi < y.Hi):
		return Range{0, x.Hi}
	case y.Lo >= 0:
		return Range{0, y.Hi}
	}
	return unbounded
}

func shifted(op ir.Op, k ir.Kind, x, count Range) Range {
	least, most := count.Unsigned(k)
	switch op {
	case ir.ShrS:
		return Range{min(x.Lo>>least, x.Lo>>most), max(x.Hi>>least, x.Hi>>most)}
	case ir.ShrU:
		if lo, hi := x.Unsigned(k); hi>>least <= math.MaxInt64 {
			return Range{int64(lo >> most), int64(hi >> least)}
		}
	case ir.Shl:
		if most < uint64(k.Bits()-1) {
			return x.Times(Range{1 << least, 1 << most})
		}
	}
	return unbounded
}

// divided allows for the divisor of 1 that inactive lanes get.
func divided(op ir.Op, k ir.Kind, x, y Range) Range {
	least := int64(1)
	if y.Lo == y.Hi && y.Lo > 0 {
		least = y.Lo
	}
	switch op {
	case ir.DivS:
		if y.Lo >= 0 {
			return Range{min(x.Lo/least, 0), max(x.Hi/least, 0)}
		}
		return x.Union(x.Negated())
	case ir.DivU:
		if _, hi := x.Unsigned(k); hi/uint64(least) <= math.MaxInt64 {
			return Range{0, int64(hi / uint64(least))}
		}
	case ir.RemS:
		limit := int64(math.MaxInt64)
		if y.Lo >= 0 {
			limit = max(y.Hi-1, 0)
		}
		return Range{max(min(x.Lo, 0), -limit), min(max(x.Hi, 0), limit)}
	case ir.RemU:
		if y.Lo >= 0 {
			y.Hi = max(y.Hi-1, 0)
		}
		return belowEither(x, y)
	}
	return unbounded
}
