package shapes

import (
	"math"
	"slices"
	"unsafe"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/internal/groupframe"
)

// Ranges holds a Range for each integer of a function.
// No range rests on a condition or on the contents of memory, so it holds in inactive lanes too.
type Ranges struct {
	f     *ir.Func
	of    []Range
	known []bool
}

// MaxChunk bounds each dimension of a box of an untiled range.
const MaxChunk = 1 << 20

// RangesOf analyses f.
func RangesOf(f *ir.Func) *Ranges {
	rs := &Ranges{f, make([]Range, f.NumValues()), make([]bool, f.NumValues())}
	// The first walk assumes nothing of carried values; the second uses what it found them to become.
	rs.region(f.Body)
	rs.region(f.Body)
	return rs
}

// Of returns the range of an integer or Bool.
func (rs *Ranges) Of(v *ir.Value) Range {
	if v.ID < len(rs.known) && rs.known[v.ID] {
		return rs.of[v.ID]
	}
	return Full(v.Type.Kind)
}

// Trips bounds the number of times that a For runs its body.
func (rs *Ranges) Trips(loop *ir.Value) int64 {
	span := rs.withoutRounding(Decompose(loop.End()).Minus(Decompose(loop.Start())))
	if rs.Of(loop.End()).Plus(rs.Of(loop.Start()).Negated()) == unbounded {
		// The difference may have wrapped.
		return math.MaxInt64
	}
	if span.Hi <= 0 {
		return 0
	}
	return (span.Hi-1)/loop.Aux + 1
}

// withoutRounding is OfLinear, but knows that a number rounded down to a multiple, as by n &^ 7, lies just below the number.
func (rs *Ranges) withoutRounding(l Linear) Range {
	r := rs.OfLinear(l)
	for _, t := range l.Terms {
		if t.Value.Op != ir.And || t.Scale != -1 {
			continue
		}
		if mask, ok := t.Value.Args[1].Int(); ok && mask < 0 {
			exact := l.Minus(Decompose(t.Value.Args[0]).Minus(Decompose(t.Value)))
			r.Hi = min(r.Hi, rs.OfLinear(exact).Plus(Range{0, ^mask}).Hi)
		}
	}
	return r
}

// OfLinear returns the range of a linear form of I64 values.
func (rs *Ranges) OfLinear(l Linear) Range {
	sum := Exactly(l.Const)
	for _, t := range l.Terms {
		sum = sum.Plus(rs.Of(t.Value).Times(Exactly(t.Scale)))
	}
	return sum
}

func (rs *Ranges) set(v *ir.Value, r Range) {
	if k := v.Type.Kind; k.IsInt() && r.In(Full(k)) && r.Lo <= r.Hi {
		rs.of[v.ID], rs.known[v.ID] = r, true
	}
}

func (rs *Ranges) region(r *ir.Region) {
	for _, v := range r.Ops {
		switch {
		case v.IsLoop():
			rs.loop(v)
		case v.Regions != nil:
			for _, inner := range v.Regions {
				rs.region(inner)
			}
			for k, result := range v.Results {
				rs.set(result, rs.Of(v.Regions[0].Out[k]).Union(rs.Of(v.Regions[1].Out[k])))
			}
		case v.Type.Kind.IsInt():
			rs.set(v, rs.compute(v))
		}
	}
}

func (rs *Ranges) loop(v *ir.Value) {
	body := v.Body()
	if v.Op == ir.For {
		start, end := rs.Of(v.Start()), rs.Of(v.End())
		rs.set(body.Index, Range{start.Lo, max(start.Lo, max(end.Hi, math.MinInt64+1)-1)})
		if past := end.Plus(Exactly(v.Aux - 1)); past != unbounded {
			rs.set(v.Final, Range{start.Lo, max(start.Hi, past.Hi)})
		}
	}
	for k, param := range body.Params {
		rs.set(param, rs.Of(v.Args[k]).Union(rs.becomes(body.Out[k], param, rs.Of(v.Args[k]), 0)))
	}
	rs.region(body)
	exits := v.Exits()
	for k, result := range v.Results {
		r := rs.Of(body.Params[k])
		for _, exit := range exits {
			r = r.Union(rs.Of(exit.Args[k]))
		}
		rs.set(result, r)
	}
}

// becomes returns the range of v, leaving out the choices that merely keep param.
func (rs *Ranges) becomes(v, param *ir.Value, kept Range, depth int) Range {
	if v == param {
		return kept
	}
	if choices := Choices(v); choices != nil && depth < 4 {
		return rs.becomes(choices[0], param, kept, depth+1).Union(rs.becomes(choices[1], param, kept, depth+1))
	}
	return rs.Of(v)
}

// Choices returns the two values that a Select or the result of an If picks from, or nil.
func Choices(v *ir.Value) []*ir.Value {
	switch {
	case v.Op == ir.Select:
		return v.Args[1:]
	case v.Op == ir.Result && v.Owner.Op == ir.If:
		k := slices.Index(v.Owner.Results, v)
		return []*ir.Value{v.Owner.Regions[0].Out[k], v.Owner.Regions[1].Out[k]}
	}
	return nil
}

func (rs *Ranges) compute(v *ir.Value) Range {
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
	case ir.MaskBits:
		return Range{0, 1<<v.Args[0].Type.Lanes - 1}
	}
	return arithmetic(v, x, y)
}

func (rs *Ranges) maxItems() int64 {
	if rs.f.Kernel != nil && rs.f.Kernel.Groups {
		return groupframe.MaxItems
	}
	return MaxChunk
}

func (rs *Ranges) boxField(offset int64) Range {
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
