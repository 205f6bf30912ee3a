package ir

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/lanes/lanes/internal/smallfloat"
)

// Eval computes v from the lanes of its arguments, each zero-extended. It reports false for
// an operation that needs more than its arguments, and for a division by zero.
func Eval(v *Value, args [][]uint64) ([]uint64, bool) {
	if v.Op.IsDivision() && hasZero(args[1]) {
		return nil, false
	}
	out := make([]uint64, v.Type.Count())
	if lane := table[v.Op].lane; lane != nil {
		for i := range out {
			var in [3]uint64
			for j, arg := range args {
				in[j] = arg[min(i, len(arg)-1)]
			}
			out[i] = v.Type.Kind.Wrap(lane(v.Args[0].Type.Kind, v.Type.Kind, in[0], in[1], in[2]))
		}
	} else if !EvalAcross(v, args, out) {
		return nil, false
	}
	return out, true
}

// EvalAcross is Eval, into out, of an operation that is not Lanewise.
func EvalAcross(v *Value, args [][]uint64, out []uint64) bool {
	clear(out)
	switch v.Op {
	case Const:
		copy(out, v.Table)
	case Bitcast:
		regroup(out, v.Type.Kind.Bits(), args[0], v.Args[0].Type.Kind.Bits())
	case Splat:
		copy(out, slices.Repeat(args[0], len(out)))
	case Extract:
		out[0] = args[0][v.Aux]
	case Insert:
		copy(out, args[0])
		out[v.Aux] = args[1][0]
	case Shuffle:
		lookUp(out, slices.Concat(args...), v.Table)
		for i, p := range v.Table {
			out[i] = pick(p == AnyLane, 0xa5a5a5a5a5a5a5a5, out[i])
		}
	case Permute, Lookup:
		lookUp(out, slices.Concat(args[:len(args)-1]...), args[len(args)-1])
	case Compress:
		kept := out[:0]
		for i, x := range args[0] {
			if args[1][i] != 0 {
				kept = append(kept, x)
			}
		}
		clear(out[len(kept):])
	case Expand:
		next := 0
		for i, on := range args[1] {
			out[i] = 0
			if on != 0 {
				out[i], next = args[0][next], next+1
			}
		}
	case Reduce:
		out[0] = reduce(Op(v.Aux), v.Type.Kind, slices.Clone(args[0]))
	case DotAdd:
		copy(out, args[0])
		for i := range args[1] {
			x := extend(v.Args[1].Type.Kind, args[1][i], v.Aux&DotSignedX != 0)
			y := extend(v.Args[2].Type.Kind, args[2][i], v.Aux&DotSignedY != 0)
			out[i/(len(args[1])/len(out))] += x * y
		}
	case DotBF16:
		for i, sum := range args[0] {
			out[i] = uint64(math.Float32bits(smallfloat.DotBFloat16(math.Float32frombits(uint32(sum)), uint32(args[1][i]), uint32(args[2][i]))))
		}
	case SumAbsDiff:
		for i, x := range args[0] {
			out[i/8] += max(x, args[1][i]) - min(x, args[1][i])
		}
	case CarrylessMul, CarrylessMulBytes, GFMul, GFInverse, GFAffine:
		evalGalois(v, args, out)
	case MultiShift:
		for i, x := range args[0] {
			for at := 0; at < 64; at += 8 {
				out[i] |= rotateLeft(I64, I64, x, -(args[1][i]>>at), 0) & 0xff << at
			}
		}
	case MaskAny:
		out[0] = pick(slices.Max(args[0]) != 0, 1, 0)
	case MaskAll:
		out[0] = pick(hasZero(args[0]), 0, 1)
	case MaskBits:
		for i, x := range args[0] {
			out[0] |= x & 1 << i
		}
	case MaskFromBits:
		for i := range out {
			out[i] = pick(args[0][0]>>i&1 != 0, math.MaxUint64, 0)
		}
	default:
		return false
	}
	for i, x := range out {
		out[i] = v.Type.Kind.Wrap(x)
	}
	return true
}

// regroup cuts or joins the lanes of in, little-endian. Out starts as zeros, and is not wrapped.
func regroup(out []uint64, outBits int, in []uint64, inBits int) {
	for bit := 0; bit < len(in)*inBits; bit += min(inBits, outBits) {
		out[bit/outBits] |= in[bit/inBits] >> (bit % inBits) << (bit % outBits)
	}
}

func extend(k Kind, x uint64, isSigned bool) uint64 { return pick(isSigned, uint64(k.Signed(x)), x) }

func lookUp(out, from, index []uint64) {
	for i, j := range index {
		if j < uint64(len(from)) {
			out[i] = from[j]
		}
	}
}

func reduce(op Op, k Kind, lanes []uint64) uint64 {
	for n := len(lanes); n > 1; n = (n + 1) / 2 {
		for i, x := range lanes[(n+1)/2 : n] {
			lanes[i] = k.Wrap(table[op].lane(k, k, lanes[i], x, 0))
		}
	}
	return lanes[0]
}

// Pack returns lanes of kind k as they lie in memory.
func Pack(k Kind, lanes []uint64) []byte {
	var bytes []byte
	for i, x := range lanes {
		bytes = binary.LittleEndian.AppendUint64(bytes, x)[:(i+1)*k.Size()]
	}
	return bytes
}

// Unpack reads the lanes of a t from bytes.
func Unpack(t Type, bytes []byte) []uint64 {
	lanes, size := make([]uint64, t.Count()), t.Kind.Size()
	for i := range lanes {
		var word [8]byte
		copy(word[:size], bytes[i*size:])
		lanes[i] = binary.LittleEndian.Uint64(word[:])
	}
	return lanes
}

// Identity returns the lane x for which op(x, y) is y, for an operation that a Reduce may use.
func Identity(op Op, k Kind) uint64 {
	switch op {
	case Mul:
		return 1
	case And, MinU:
		return k.Wrap(math.MaxUint64)
	case MinS:
		return uint64(k.MaxInt())
	case MaxS:
		return k.Wrap(uint64(k.MinInt()))
	case FAdd:
		return k.FloatBits(math.Copysign(0, -1))
	case FMul:
		return k.FloatBits(1)
	case FMin, FMinInf, FLesser:
		return k.FloatBits(math.Inf(1))
	case FMax, FMaxInf, FGreater:
		return k.FloatBits(math.Inf(-1))
	}
	return 0
}
