package amd64

import (
	"math"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/legalize"
	"github.com/lanes/lanes/internal/isa"
)

func isSignedByteDot(v *ir.Value) bool {
	return legalize.IsByteDot(v) && v.Aux == ir.DotSignedX|ir.DotSignedY
}

func (l *lowerer) dotAdd(v *ir.Value) *ir.Value {
	x, y, t := v.Args[1], v.Args[2], v.Type
	switch pairs := ir.I16.Vector(x.Type.Lanes / 2); {
	case l.sumsFours(v):
		return l.accumulate("VPDPBUSD", v)
	case l.accumulatesPairs(v):
		return l.accumulate("VPDPWSSD", v)
	case isSignedByteDot(v):
		// Neither the sign bit's products nor the other bits' saturate, and a pair's sum fits 16 bits once negated.
		part := func(bits int64) *ir.Value { return l.binary("VPMADDUBSW", pairs, l.DoInt(ir.And, x, bits), y) }
		x, y = l.Do(ir.Sub, part(math.MinInt8), part(math.MaxInt8)), l.Const(pairs, -1)
	case x.Type.Kind == ir.I8:
		x, y = l.binary("VPMADDUBSW", pairs, x, y), l.Const(pairs, 1)
	}
	if t.Kind == ir.I32 {
		x = l.binary("VPMADDWD", t, x, y)
	}
	if v.Args[0].Is(0) {
		return x
	}
	return l.Do(ir.Add, v.Args[0], x)
}

// accumulate lowers a dot product to the one instruction that adds it to its sum.
func (l *lowerer) accumulate(name string, v *ir.Value) *ir.Value {
	return l.flagged(name+either(l.evex, "", vexSuffix), v.Type, overwrites|broadcasts, v.Args[2], v.Args[1], v.Args[0])
}

// dotBF16 lowers a DotBF16 for a CPU that has the instruction. On Sapphire Rapids, the only such bundle with FastGather,
// that takes longer than two FMAs and the widening of their factors, which is all that a Fast function needs.
func (l *lowerer) dotBF16(v *ir.Value) *ir.Value {
	if !l.Func.Fast || !l.features.Has(isa.FastGather) {
		return l.accumulate("VDPBF16PS", v)
	}
	sum := ir.ComposeDotBF16(l.Builder, v.Args[0], v.Args[1], v.Args[2])
	return l.flagged(sum.Name, sum.Type, sum.Aux|tuned, sum.Args...)
}

func isTuned(v *ir.Value) bool { return v.Op == ir.Native && v.Aux&tuned != 0 }

// busySums is how many sums a loop must carry for the latency of one not to matter: two begin in a cycle, and each takes four.
const busySums = 8

// accumulatesPairs reports whether VPDPWSSD beats VPMADDWD and an addition. It saves an instruction, but the next
// iteration would wait for the whole of it. A sum with constant weights gains too little to be worth a second copy of its function.
func (l *lowerer) accumulatesPairs(v *ir.Value) bool {
	if !l.dotsBytes() || v.Args[1].Type.Kind != ir.I16 || v.Args[0].Is(0) || v.Args[1].Op == ir.Const || v.Args[2].Op == ir.Const {
		return false
	}
	first := v
	for dot := v; dot != nil; dot = l.From(first, ir.DotAdd) {
		first = dot.Args[0]
	}
	others := func(param *ir.Value) bool { return param.Type != first.Type }
	return first.Op != ir.Param || len(slices.DeleteFunc(slices.Clone(first.Region.Params), others)) >= busySums
}
