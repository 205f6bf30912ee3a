package amd64

import (
	"math/bits"

	"github.com/lanes/lanes/gen/internal/analysis/ranges"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/legalize"
	"github.com/lanes/lanes/internal/isa"
)

// kinds is a set of lane kinds.
type kinds uint16

const (
	i8, i16, i32, i64 kinds = 1 << ir.I8, 1 << ir.I16, 1 << ir.I32, 1 << ir.I64

	ints   = i8 | i16 | i32 | i64
	floats = 1<<ir.F32 | 1<<ir.F64
)

// row is an operation that is one instruction. The lane's suffix goes in place of a *.
type row struct {
	name       string
	avx2, evex kinds // what each level adds
}

var rows = map[ir.Op]row{
	ir.Add: {"VPADD*", ints, 0}, ir.Sub: {"VPSUB*", ints, 0}, ir.Mul: {"VPMULL*", i16 | i32, i64},
	ir.MulHiS: {"VPMULH*", i16, 0}, ir.MulHiU: {"VPMULHU*", i16, 0},
	ir.MinS: {"VPMINS*", i8 | i16 | i32, i64}, ir.MinU: {"VPMINU*", i8 | i16 | i32, i64},
	ir.MaxS: {"VPMAXS*", i8 | i16 | i32, i64}, ir.MaxU: {"VPMAXU*", i8 | i16 | i32, i64},
	ir.AddSatS: {"VPADDS*", i8 | i16, 0}, ir.AddSatU: {"VPADDUS*", i8 | i16, 0},
	ir.SubSatS: {"VPSUBS*", i8 | i16, 0}, ir.SubSatU: {"VPSUBUS*", i8 | i16, 0},
	ir.AvgU: {"VPAVG*", i8 | i16, 0}, ir.Abs: {"VPABS*", i8 | i16 | i32, i64},
	ir.Shl: {"VPSLLV*", i32 | i64, i16}, ir.ShrU: {"VPSRLV*", i32 | i64, i16}, ir.ShrS: {"VPSRAV*", i32, i16 | i64},
	ir.RotL: {"VPROLV*", 0, i32 | i64}, ir.Clz: {"VPLZCNT*", 0, i32 | i64}, ir.PopCount: {"VPOPCNT*", 0, 0},
	ir.FAdd: {"VADD*", floats, 0}, ir.FSub: {"VSUB*", floats, 0}, ir.FMul: {"VMUL*", floats, 0}, ir.FDiv: {"VDIV*", floats, 0},
	ir.FLesser: {"VMIN*", floats, 0}, ir.FGreater: {"VMAX*", floats, 0}, ir.FSqrt: {"VSQRT*", floats, 0},
}

// hasRow reports whether op on lanes of kind k is one instruction.
func (l *level) hasRow(op ir.Op, k ir.Kind) bool {
	r := rows[op]
	return (r.avx2|either(l.evex, r.evex, 0))&(1<<k) != 0
}

// legalize is the level's Target.Legalize.
func (l *level) legalize(f *ir.Func) *ir.Func {
	return legalize.Run(l.offloadDivides(l.estimateRoots(f)), l.rules())
}

func (l *level) rules() legalize.Rules {
	return legalize.Rules{
		VectorBytes: l.vectorBytes, ShuffleBytes: either(l.evex, l.vectorBytes, blockBytes), MaskRegisters: l.evex,
		Tables: l.tables(), NarrowCarryless: !l.features.Has(isa.VPCLMULQDQ), Has: l.takes, Expand: l.expand,
	}
}

func (l *level) takes(r *legalize.Rewriter, v *ir.Value) bool {
	if v.Op == ir.CarrylessMul || l.takesByGFNI(r, v) {
		return true
	}
	k, from := v.Type.Kind, v.Args[0].Type
	switch v.Op {
	case ir.FMA, ir.FNeg, ir.FFloor, ir.FCeil, ir.FTrunc, ir.FRoundEven, ir.FInverse, ir.FInverseRoot, ir.FToF, ir.F16ToF32, ir.F32ToF16, ir.SumAbsDiff:
		return true
	case ir.Mul:
		return k != ir.I8
	case ir.MulHiS, ir.MulHiU:
		return k == ir.I16 || k == ir.I32
	case ir.Shl, ir.ShrU, ir.ShrS:
		return l.hasRow(v.Op, k) || r.Uniform(v.Args[1]) != nil && (v.Op != ir.ShrS || k == ir.I16)
	case ir.NarrowS, ir.NarrowU:
		return from.Kind != ir.I64
	case ir.SToF, ir.FToS:
		return l.evex || from.Kind != ir.I64 && k != ir.I64
	case ir.FToSSat:
		return !l.evex && from.Kind == ir.F32 && k == ir.I32
	case ir.UToF, ir.FToUSat:
		return l.evex
	case ir.DotAdd:
		return l.sumsFours(v) && v.Aux == ir.DotSignedY || isSignedByteDot(v) || multipliesPairs(r, v)
	case ir.DotBF16:
		return l.features.Has(isa.BF16)
	case ir.MultiShift:
		return l.features.Has(isa.VBMI)
	case ir.Permute, ir.Lookup:
		return l.takesTable(v)
	case ir.Compress, ir.Expand:
		return l.evex && k.Size() >= l.compressedBytes()
	case ir.PopCount:
		return l.countsBits(k)
	case ir.RotL:
		return l.hasRow(v.Op, k) || l.shiftsDouble(k)
	case ir.StoreCompress:
		return !l.evex && v.Args[2].Type.Kind.Size() >= 4
	case ir.LoadMasked:
		return l.evex || k.Size() >= 4
	case ir.StoreMasked:
		return l.evex || v.Args[2].Type.Kind.Size() >= 4
	case ir.Gather:
		return k.Size() >= 4 && isScale(v.Aux) && l.gathers(v)
	case ir.Scatter:
		return l.evex && v.Args[2].Type.Kind.Size() >= 4 && isScale(v.Aux)
	}
	return l.hasRow(v.Op, k)
}

// sumsFours reports whether v is for VPDPBUSD, which takes an unsigned and a signed factor.
func (l *level) sumsFours(v *ir.Value) bool {
	return l.dotsBytes() && legalize.IsByteDot(v)
}

// gathers reports whether the instruction is the best for a gather. Scalar loads in a row
// beat it on AMD's cores, and on Intel's before Sapphire Rapids since their microcode was mended.
func (l *level) gathers(v *ir.Value) bool {
	return l.features.Has(isa.FastGather) || !isPlainGather(v) || v.Type.Lanes > legalize.UnrolledAccesses
}

// isPlainGather reports whether v is a gather of all its lanes.
func isPlainGather(v *ir.Value) bool { return v.Op == ir.Gather && v.Args[3].Is(1) }

// multipliesPairs reports whether VPMADDWD, or VPMADDUBSW without saturating, gives the products of a DotAdd.
func multipliesPairs(r *legalize.Rewriter, v *ir.Value) bool {
	x, y := v.Args[1], v.Args[2]
	switch {
	case x.Type != y.Type || x.Type.Size() != v.Type.Size():
		return false
	case x.Type.Kind == ir.I8:
		return v.Aux == ir.DotSignedY && (r.Width(x).Unsigned+r.Width(y).Signed < 16 ||
			areSmallWeights(x, ranges.FullUnsigned(ir.I8), ranges.Full(ir.I8)) || areSmallWeights(y, ranges.Full(ir.I8), ranges.FullUnsigned(ir.I8)))
	}
	return v.Type.Kind == ir.I32 && (v.Aux&ir.DotSignedX != 0 || r.NonNegative(x)) && (v.Aux&ir.DotSignedY != 0 || r.NonNegative(y))
}

// areSmallWeights reports whether v is a constant, with lanes in own, that VPMADDUBSW never saturates with.
func areSmallWeights(v *ir.Value, own, factors ranges.Range) bool {
	if v.Op != ir.Const {
		return false
	}
	weights := make([]int64, len(v.Table))
	for i, lane := range v.Table {
		weights[i] = either(own.Lo < 0, ir.I8.Signed(lane), int64(lane))
	}
	return ranges.PairsFitShorts(weights, own, factors)
}

func (l *level) expand(r *legalize.Rewriter, v *ir.Value) *ir.Value {
	switch v.Op {
	case ir.DotAdd:
		if turned := unsignedFirst(r, v); turned != nil || !l.sumsFours(v) || v.Aux == ir.DotSignedY {
			return turned
		}
		return r.FlipFactor(v, either[int64](v.Aux == 0, ir.DotSignedY, ir.DotSignedX))
	case ir.Shl, ir.ShrU, ir.ShrS:
		return l.shiftByProduct(r, v)
	case ir.FToSSat:
		return l.clampedIfNeeded(r, v)
	case ir.Gather, ir.Scatter:
		if data := either(v.Op == ir.Gather, v, v.Args[2]); data.Type.Kind.Size() >= 4 && !isScale(v.Aux) {
			return rescaled(r, v)
		}
	}
	return nil
}

// unsignedFirst turns a DotAdd of bytes into one of unsigned by signed, if their ranges allow.
func unsignedFirst(r *legalize.Rewriter, v *ir.Value) *ir.Value {
	if v.Args[1].Type.Kind != ir.I8 || v.Args[2].Type.Kind != ir.I8 || v.Aux == ir.DotSignedY {
		return nil
	}
	for i := range 2 {
		x, y := v.Args[1+i], v.Args[2-i]
		signedX, signedY := v.Aux&(ir.DotSignedX<<i) != 0, v.Aux&(ir.DotSignedY>>i) != 0
		if (!signedX || r.NonNegative(x)) && (signedY || r.NonNegative(y)) {
			return r.OpAux(ir.DotAdd, v.Type, ir.DotSignedY, v.Args[0], x, y)
		}
	}
	return nil
}

// rescaled moves into the index the part of a scale that no address has.
func rescaled(r *legalize.Rewriter, v *ir.Value) *ir.Value {
	index, scale := indexOf(v), int64(1)<<min(bits.TrailingZeros64(uint64(v.Aux)), 3)
	factor := v.Aux / scale
	if r.Width(index).Signed+bits.Len64(uint64(factor)) > 32 {
		index = r.Convert(ir.SExt, ir.I64, index)
	}
	args := append([]*ir.Value(nil), v.Args...)
	args[len(args)-2] = r.DoInt(ir.Mul, index, factor)
	return r.OpAux(v.Op, v.Type, scale, args...)
}

func either[T any](cond bool, x, y T) T {
	if cond {
		return x
	}
	return y
}
