package legalize

import (
	"math/bits"

	"github.com/lanes/lanes/gen/internal/ir"
)

// byNibbles looks up the low and the high four bits of each byte of x, and combines the two.
func (e expander) byNibbles(combine ir.Op, x *ir.Value, of func(byte) int, shift int) *ir.Value {
	x = e.As(ir.I8, x)
	look := func(i int) *ir.Value {
		entries := table(16, func(nibble int) uint64 { return uint64(of(byte(nibble << (shift * i)))) })
		return e.Op(ir.Permute, x.Type, e.Lanes(ir.I8.Vector(16), entries), e.field(x, i, 4, false))
	}
	return e.Do(combine, look(0), look(1))
}

func (e expander) popCount(v *ir.Value) *ir.Value {
	if v.Type.Kind == ir.I8 {
		return e.byNibbles(ir.Add, v.Args[0], bits.OnesCount8, 0)
	}
	counts := e.Do(ir.PopCount, e.As(ir.I8, v.Args[0]))
	if v.Type.Kind == ir.I64 {
		return e.Op(ir.SumAbsDiff, v.Type, counts, e.Const(counts.Type, 0))
	}
	return e.OpAux(ir.DotAdd, v.Type, ir.DotSignedY, e.Const(v.Type, 0), counts, e.Const(counts.Type, 1))
}

func (e expander) leadingZeros(v *ir.Value) *ir.Value {
	x, k := v.Args[0], v.Type.Kind
	switch k {
	case ir.I8:
		return e.byNibbles(ir.MinU, x, bits.LeadingZeros8, 4)
	case ir.I32:
		// The count is in a float's exponent, once no run of ones can round it up. A sign makes the count 0.
		if e.Width(x).Unsigned > 24 {
			x = e.Do(ir.AndNot, x, e.shifted(ir.ShrU, x, 8))
		}
		exponent := e.shifted(ir.ShrU, e.As(k, e.Convert(ir.SToF, ir.F32, x)), 23)
		count := e.Do(ir.SubSatU, e.As(ir.I16, e.Const(v.Type, 127+31)), e.As(ir.I16, exponent))
		return e.DoInt(ir.MinU, e.As(k, count), 32)
	}
	bits := k.Bits() / 2
	halves := e.As(k, e.Do(ir.Clz, e.As(k-1, x)))
	lower, upper := e.field(halves, 0, bits, false), e.field(halves, 1, bits, false)
	return e.Do(ir.Add, upper, e.Do(ir.Select, e.DoInt(ir.Eq, upper, int64(bits)), lower, e.Const(v.Type, 0)))
}

func (e expander) trailingZeros(v *ir.Value) *ir.Value {
	x, t := v.Args[0], v.Type
	below := e.Do(ir.AndNot, e.DoInt(ir.Add, x, -1), x)
	if e.would(ir.Clz, t, t) && !e.would(ir.PopCount, t, t) {
		return e.Do(ir.Sub, e.Const(t, int64(t.Kind.Bits())), e.Do(ir.Clz, below))
	}
	return e.Do(ir.PopCount, below)
}

// shuffleBytes makes byte i of each lane its byte from(i).
func (e expander) shuffleBytes(x *ir.Value, from func(i int) int) *ir.Value {
	size := x.Type.Kind.Size()
	picks := table(x.Type.Size(), func(i int) uint64 { return uint64(i - i%size + from(i%size)) })
	return e.As(x.Type.Kind, e.Shuffle(picks, e.As(ir.I8, x)))
}

func (e expander) byteSwap(v *ir.Value) *ir.Value {
	return e.shuffleBytes(v.Args[0], func(i int) int { return v.Type.Kind.Size() - 1 - i })
}

func (e expander) bitReverse(v *ir.Value) *ir.Value {
	if k := v.Type.Kind; k != ir.I8 {
		return e.As(k, e.Do(ir.BitReverse, e.As(ir.I8, e.byteSwap(v))))
	}
	return e.byNibbles(ir.Or, v.Args[0], func(x byte) int { return int(bits.Reverse8(x)) }, 4)
}
