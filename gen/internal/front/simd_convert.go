package front

import (
	"go/types"
	"math"

	"github.com/lanes/lanes/gen/internal/ir"
)

var conversionIntrinsics = map[string]intrinsic{
	"Convert": convertVector(false), "Saturate": convertVector(true),
	"Cast": func(l *lowerer, c *call) []*ir.Value {
		return values(l.convertLanes(c.result, c.args[0].typ, c.arg(0), false))
	},
	"BitCast": func(l *lowerer, c *call) []*ir.Value {
		to, from := l.vectorType(c), c.arg(0).Type
		if to.Size() != from.Size() {
			l.reject("sizes disagree: %d bytes in %d lanes and %d bytes in %d lanes", to.Size(), to.Lanes, from.Size(), from.Lanes)
		}
		return values(l.recast(to, c.arg(0)))
	},
	"Float16FromBits": unchanged, "BFloat16FromBits": unchanged, "TFloat32FromBits": unchanged,
	"Float16.Bits": unchanged, "BFloat16.Bits": unchanged, "TFloat32.Bits": unchanged,
	"Float16.Float32": toFloat32, "BFloat16.Float32": toFloat32, "TFloat32.Float32": toFloat32,
	"TruncateTFloat32": func(l *lowerer, c *call) []*ir.Value {
		x := c.arg(0)
		return values(l.DoInt(ir.And, l.unlessNaN(x, l.bitsOf(x)), -1<<tensorDropped))
	},
}

func unchanged(_ *lowerer, c *call) []*ir.Value { return c.args[0].leaves }

func toFloat32(l *lowerer, c *call) []*ir.Value { return values(l.decode(c.args[0].typ, c.arg(0))) }

// recast returns the bytes of the vector v as a vector of type t.
func (l *lowerer) recast(t ir.Type, v *ir.Value) *ir.Value {
	if v.Type == t {
		return v
	}
	return l.Op(ir.Bitcast, t, v)
}

func convertVector(saturate bool) intrinsic {
	return func(l *lowerer, c *call) []*ir.Value {
		l.sameLanes(l.vectorType(c).Lanes, c.arg(0).Type.Lanes)
		return values(l.convertLanes(laneType(c.result), c.lane(0), c.arg(0), saturate))
	}
}

// The small floats, by the name of their field, and the bits of a float32 that two of them drop.
const (
	halfField, brainField, tensorField = "half", "brain", "tensor"
	brainDropped, tensorDropped        = 16, 13
)

func isSmallFloat(lane types.Type) bool { return simdField(lane) != "" }

// decode returns small floats as float32, and other numbers as they are.
func (l *lowerer) decode(t types.Type, x *ir.Value) *ir.Value {
	switch simdField(t) {
	case halfField:
		return l.Convert(ir.F16ToF32, ir.F32, x)
	case brainField:
		return l.bitcast(ir.F32, l.DoInt(ir.Shl, l.Convert(ir.ZExt, ir.I32, x), brainDropped))
	case tensorField:
		return l.bitcast(ir.F32, l.DoInt(ir.And, x, -1<<tensorDropped))
	}
	return x
}

// encode undoes decode, rounding to nearest even.
func (l *lowerer) encode(t types.Type, x *ir.Value) *ir.Value {
	rounded := func(dropped int64) *ir.Value {
		bits := l.bitsOf(x)
		odd := l.DoInt(ir.And, l.DoInt(ir.ShrU, bits, dropped), 1)
		return l.unlessNaN(x, l.Do(ir.Add, l.DoInt(ir.Add, bits, 1<<(dropped-1)-1), odd))
	}
	switch simdField(t) {
	case halfField:
		return l.Convert(ir.F32ToF16, ir.I16, x)
	case brainField:
		return l.Convert(ir.Trunc, ir.I16, l.DoInt(ir.ShrU, rounded(brainDropped), brainDropped))
	case tensorField:
		return l.DoInt(ir.And, rounded(tensorDropped), -1<<tensorDropped)
	}
	return x
}

// unlessNaN returns bits, or where the float32 x is a NaN, its own bits made quiet.
func (l *lowerer) unlessNaN(x, bits *ir.Value) *ir.Value {
	return l.Do(ir.Select, l.Do(ir.FNe, x, x), l.DoInt(ir.Or, l.bitsOf(x), 1<<22), bits)
}

// convertLanes converts a scalar or each lane by the rules of simd.Convert or simd.Saturate.
func (l *lowerer) convertLanes(to, from types.Type, x *ir.Value, saturate bool) *ir.Value {
	if types.Identical(to, from) {
		return x
	}
	if isSmallFloat(from) {
		x, from = l.decode(from, x), types.Typ[types.Float32]
	}
	switch kind := kindOf(to); {
	case isSmallFloat(to):
		return l.encode(to, l.roundToOdd(from, x))
	case kind.IsInt() && x.Type.Kind.IsFloat() && kind >= ir.I32:
		return l.Convert(choose(isUnsigned(to), ir.FToUSat, ir.FToSSat), kind, x)
	case kind.IsInt() && x.Type.Kind.IsFloat():
		return l.clamp(to, types.Typ[types.Int32], l.Convert(ir.FToSSat, ir.I32, x))
	case saturate:
		return l.clamp(to, from, x)
	}
	return l.convertNumber(to, from, x)
}

// clamp converts integers, saturating.
func (l *lowerer) clamp(to, from types.Type, x *ir.Value) *ir.Value {
	kind, source := kindOf(to), x.Type.Kind
	switch {
	case !isUnsigned(from) && kind < source:
		return l.Convert(choose(isUnsigned(to), ir.NarrowU, ir.NarrowS), kind, x)
	case !isUnsigned(from) && isUnsigned(to):
		x = l.DoInt(ir.MaxS, x, 0)
	case isUnsigned(from) && isUnsigned(to) && kind < source:
		x = l.DoInt(ir.MinU, x, int64(kind.Wrap(math.MaxUint64)))
	case isUnsigned(from) && !isUnsigned(to) && kind <= source:
		x = l.DoInt(ir.MinU, x, kind.MaxInt())
	}
	return l.convertNumber(to, from, x)
}

// roundToOdd returns x as a float32 that is truncated, with its last bit set if anything was lost.
// Rounding that to a small float is then the same as rounding x once.
func (l *lowerer) roundToOdd(from types.Type, x *ir.Value) *ir.Value {
	const precision = 24
	single := types.Typ[types.Float32]
	switch kind := x.Type.Kind; kind {
	case ir.F64:
		nearest := l.Convert(ir.FToF, ir.F32, x)
		got, want := l.Do(ir.FAbs, l.Convert(ir.FToF, ir.F64, nearest)), l.Do(ir.FAbs, x)
		above := l.Do(ir.FLt, want, got)
		truncated := l.Do(ir.Add, l.bitsOf(nearest), l.Convert(ir.SExt, ir.I32, above))
		return l.bitcast(ir.F32, l.Do(ir.Or, truncated, l.Convert(ir.ZExt, ir.I32, l.or(above, l.Do(ir.FLt, got, want)))))
	case ir.I32, ir.I64:
		magnitude := x
		if !isUnsigned(from) {
			magnitude = l.Do(ir.Abs, x)
		}
		lost := l.Do(ir.ShrU, l.Bits(x.Type, kind.Wrap(math.MaxUint64)>>precision), l.Do(ir.Clz, magnitude))
		// In two's complement, this rounds to odd on both sides of zero.
		x = l.Do(ir.AndNot, l.Do(ir.Or, x, l.Do(ir.Add, l.Do(ir.And, x, lost), lost)), lost)
	}
	return l.convertNumber(single, from, x)
}
