package amd64

import (
	"math"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/legalize"
)

// formats holds how the names of conversions spell each kind. I16 is a half-precision float there.
var formats = map[ir.Kind]string{ir.I16: "PH", ir.I32: "DQ", ir.I64: "QQ", ir.F32: "PS", ir.F64: "PD"}

func (l *lowerer) convert(v *ir.Value) *ir.Value {
	x, from, to := v.Args[0], v.Args[0].Type.Kind, v.Type.Kind
	var name string
	switch v.Op {
	case ir.Trunc, ir.NarrowS, ir.NarrowU:
		return l.narrow(v)
	case ir.F32ToF16:
		return l.immediate("VCVTPS2PH", v.Type, 0, x)
	case ir.SExt, ir.ZExt:
		if from == ir.Bool {
			return l.instr("VPMOVM2"+laneSuffix(to), v.Type, x)
		}
		name = either(v.Op == ir.SExt, "VPMOVSX", "VPMOVZX") + laneSuffix(from) + laneSuffix(to)
	case ir.FToS:
		name = "VCVTT" + formats[from] + "2" + formats[to]
	case ir.FToUSat:
		// The instruction gives the greatest integer for whatever does not fit, so NaN and negatives become 0 first.
		name, x = "VCVTT"+formats[from]+"2U"+formats[to], l.Do(ir.FGreater, x, l.Float(x.Type, 0))
	default:
		name = "VCVT" + either(v.Op == ir.UToF, "U", "") + formats[from] + "2" + formats[to]
	}
	if from.Size() < to.Size() {
		return l.expanding(name, v.Type, x, registerOf(v)*from.Size()/to.Size())
	}
	if from.Size() > to.Size() {
		name += map[int]string{16: "X", 32: "Y"}[registerOf(x)]
	}
	return l.instr(name, v.Type, x)
}

// narrowing returns the narrowing conversion that x replaced, or nil.
func (l *lowerer) narrowing(x *ir.Value) *ir.Value {
	for _, op := range []ir.Op{ir.Trunc, ir.NarrowS, ir.NarrowU} {
		if v := l.From(x, op); v != nil {
			return v
		}
	}
	return nil
}

// packing says how to narrow some vectors with the instructions that pack two registers into one.
type packing struct {
	from, to ir.Kind
	signed   bool // the last step clamps as signed
	clears   bool // the bits that do not fit must be cleared first
}

func (l *lowerer) packingOf(v *ir.Value) packing {
	p := packing{from: v.Args[0].Type.Kind, to: v.Type.Kind, signed: v.Op == ir.NarrowS}
	if w := l.Width(v.Args[0]); v.Op == ir.Trunc {
		p.signed = v.Aux != 0 || w.Signed <= p.to.Bits()
		p.clears = !p.signed && w.Unsigned > p.to.Bits()
	}
	return p
}

// narrow lowers the narrowing of a single register.
func (l *lowerer) narrow(v *ir.Value) *ir.Value {
	x, p := v.Args[0], l.packingOf(v)
	switch {
	case l.evex && registerOf(x) > blockBytes:
		if v.Op == ir.NarrowU && !l.NonNegative(x) {
			x = l.DoInt(ir.MaxS, x, 0)
		}
		clamp := map[ir.Op]string{ir.NarrowS: "S", ir.NarrowU: "US"}[v.Op]
		return l.instr("VPMOV"+clamp+laneSuffix(p.from)+laneSuffix(p.to), v.Type, x)
	case p.clears || v.Op == ir.Trunc && registerOf(x) == blockBytes:
		return l.rearranged(v.Type, makePicks(v.Type.Size(), func(i int) pick {
			return pick{x, i/p.to.Size()*p.from.Size() + i%p.to.Size()}
		}))
	}
	var blocks []*ir.Value
	for at := 0; at < x.Type.Size(); at += blockBytes {
		blocks = append(blocks, l.part(x, at, blockBytes))
	}
	return l.rearranged(v.Type, slices.Concat(l.pack(p, blocks)...)[:v.Type.Size()])
}

// packed returns the bytes of sources, if they are all narrowed alike and are best narrowed together.
func (l *lowerer) packed(sources []*ir.Value) picks {
	var p packing
	var wide []*ir.Value
	for i, x := range sources {
		v := l.narrowing(x)
		if v == nil || len(sources) < 2 || l.Shared(x) || i > 0 && l.packingOf(v) != p {
			return nil
		}
		p, wide = l.packingOf(v), append(wide, v.Args[0])
	}
	var all picks
	for i, bytes := range l.pack(p, wide) {
		all = append(all, bytes[:sources[i].Type.Size()]...)
	}
	return all
}

// pack narrows registers, and returns where the bytes of each end up. Packing works within blocks.
func (l *lowerer) pack(p packing, sources []*ir.Value) []picks {
	size := 0
	for _, x := range sources {
		size = max(size, registerOf(x))
	}
	var registers []*ir.Value
	for _, x := range sources {
		registers = append(registers, l.view(x, size))
	}
	for k := p.from; k > p.to; k-- {
		var next []*ir.Value
		for pair := range slices.Chunk(registers, 2) {
			next = append(next, l.packPair(p, k, pair[0], pair[len(pair)-1]))
		}
		registers = next
	}
	ratio := p.from.Size() / p.to.Size()
	share, places := blockBytes/ratio, make([]picks, len(sources))
	for s := range sources {
		places[s] = makePicks(size/ratio, func(i int) pick {
			return pick{registers[s/ratio], i/share*blockBytes + s%ratio*share + i%share}
		})
	}
	return places
}

func (l *lowerer) packPair(p packing, k ir.Kind, x, y *ir.Value) *ir.Value {
	t := byteVector(x.Type.Size())
	if k == ir.I64 {
		const evenLanes = 0b10_00_10_00
		return l.immediate("VSHUFPS", t, evenLanes, y, x)
	}
	if p.clears && k == min(p.from, ir.I32) {
		kept := int64(1)<<p.to.Bits() - 1
		x, y = l.DoInt(ir.And, l.As(k, x), kept), l.DoInt(ir.And, l.As(k, y), kept)
	}
	return l.binary(either(p.signed || k-1 > p.to, "VPACKSS", "VPACKUS")+laneSuffix(k)+laneSuffix(k-1), t, x, y)
}

// toIntClamped mends the least int32, which the instruction gives for a NaN and on either side of the range.
func (l *lowerer) toIntClamped(v *ir.Value) *ir.Value {
	x, t := v.Args[0], v.Type
	tooLarge, isNumber := l.Op(ir.FLe, t, l.Float(x.Type, 0x1p31), x), l.Op(ir.FEq, t, x, x)
	return l.Do(ir.And, l.Do(ir.Xor, l.Op(ir.FToS, t, x), tooLarge), isNumber)
}

// clampedIfNeeded converts several registers without clamping, and clamps only if a lane then holds the least integer,
// which is what x86 gives for NaN and out of range. It returns nil where one test would not serve several registers.
func (l *level) clampedIfNeeded(r *legalize.Rewriter, v *ir.Value) *ir.Value {
	lanes := l.vectorBytes / ir.I32.Size()
	if v.Type.Kind != ir.I32 || v.Type.Lanes <= lanes || v.Type.Lanes%lanes != 0 || r.Current().Role == ir.Cold {
		return nil
	}
	lanes = l.vectorBytes / v.Args[0].Type.Kind.Size() // halves stay apart, since storeVector may not want them joined
	parts := func(op ir.Op, x *ir.Value) (parts []*ir.Value) {
		for first := 0; first < v.Type.Lanes; first += lanes {
			parts = append(parts, r.Convert(op, ir.I32, r.Slice(x, first, lanes)))
		}
		return parts
	}
	x := v.Args[0]
	plain, fresh := parts(ir.FToS, x), isFreshLoad(x, r.Current())
	least := plain[0]
	for _, part := range plain[1:] {
		least = r.Do(ir.MinS, least, part)
	}
	return r.Shuffle(ir.Picks(v.Type.Lanes, 0, 1), r.Rarely(r.Any(r.DoInt(ir.Eq, least, math.MinInt32)), func() []*ir.Value {
		if fresh { // so that it need not wait in registers
			x = r.Like(x, x.Type, x.Args...)
		}
		return parts(ir.FToSSat, x)
	}, func() []*ir.Value { return plain })...)
}

// isFreshLoad reports whether x is a load in r after which nothing has had an effect.
func isFreshLoad(x *ir.Value, r *ir.Region) bool {
	hasEffect := func(v *ir.Value) bool { return v.Op.HasEffect() || v.Regions != nil }
	return x.Op == ir.Load && x.Region == r && !slices.ContainsFunc(r.Ops[slices.Index(r.Ops, x):], hasEffect)
}
