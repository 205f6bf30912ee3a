package front

import (
	"go/token"
	"go/types"
	"math"

	"github.com/lanes/lanes/gen/internal/ir"
)

var laneIntrinsics = map[string]intrinsic{
	"Vec.Add": twoLanes(addOps), "Vec.Sub": twoLanes(subOps), "Vec.Mul": twoLanes(mulOps), "Vec.Div": twoLanes(divOps),
	"Vec.Min": twoLanes(minOps), "Vec.Max": twoLanes(maxOps), "Rem": twoLanes(remOps),
	"AddSaturated": twoLanes(ops{signed: ir.AddSatS, unsigned: ir.AddSatU}),
	"SubSaturated": twoLanes(ops{signed: ir.SubSatS, unsigned: ir.SubSatU}),
	"MulHigh":      twoLanes(ops{signed: ir.MulHiS, unsigned: ir.MulHiU}),
	"Vec.Neg":      oneLane(ops{ir.Neg, ir.Neg, ir.FNeg}), "Vec.Abs": oneLane(ops{signed: ir.Abs, float: ir.FAbs}),
	"OnesCount": lanewise(ir.PopCount), "LeadingZeros": lanewise(ir.Clz), "TrailingZeros": lanewise(ir.Ctz), "ReverseBits": lanewise(ir.BitReverse),
	"Vec.And": onBits(ir.And), "Vec.Or": onBits(ir.Or), "Vec.Xor": onBits(ir.Xor), "Vec.AndNot": onBits(ir.AndNot), "Vec.Not": onBits(ir.Not),

	"Vec.Equal": comparison(token.EQL), "Vec.NotEqual": comparison(token.NEQ), "Vec.Less": comparison(token.LSS),
	"Vec.LessEqual": comparison(token.LEQ), "Vec.Greater": comparison(token.GTR), "Vec.GreaterEqual": comparison(token.GEQ),
	"Vec.Sum": reduction(addOps), "Vec.Product": reduction(mulOps), "Vec.MinLane": reduction(minOps), "Vec.MaxLane": reduction(maxOps),

	"ShiftAllLeft": shift(same(ir.Shl)), "ShiftLeft": shift(same(ir.Shl)), "ShiftAllRight": shift(shrOps), "ShiftRight": shift(shrOps),
	"RotateAllLeft": shift(same(ir.RotL)), "RotateLeft": shift(same(ir.RotL)),

	"Vec.MulAdd": mulAdd, "Average": average, "DotAdd": dotAdd, "PrefixSum": prefixSum, "Iota": iotaLanes, "Of": listedLanes,
	"Splat":   func(l *lowerer, c *call) []*ir.Value { return values(l.Splat(c.arg(0), l.vectorType(c).Lanes)) },
	"Vec.Len": laneCount, "DotAddBFloat16": dotAddBFloat16,
	"Vec.IfElse": func(l *lowerer, c *call) []*ir.Value {
		return values(l.Do(ir.Select, l.fit(c.arg(1), c.arg(0).Type.Lanes), c.arg(0), c.arg(2)))
	},
}

func laneCount(l *lowerer, c *call) []*ir.Value { return values(l.Int(int64(c.arg(0).Type.Lanes))) }

// combine applies a binary operation to values of lane type t.
func (l *lowerer) combine(o ops, t types.Type, x, y *ir.Value) *ir.Value {
	return l.encode(t, l.apply(o.on(t), l.decode(t, x), l.decode(t, y)))
}

func twoLanes(o ops) intrinsic {
	return func(l *lowerer, c *call) []*ir.Value { return values(l.combine(o, c.lane(0), c.arg(0), c.arg(1))) }
}

// oneLane is a unary operation. Where it has no Op it changes nothing.
func oneLane(o ops) intrinsic {
	return func(l *lowerer, c *call) []*ir.Value {
		t := c.lane(0)
		if o.on(t) == ir.Invalid {
			return c.args[0].leaves
		}
		return values(l.encode(t, l.Do(o.on(t), l.decode(t, c.arg(0)))))
	}
}

func onBits(op ir.Op) intrinsic {
	return func(l *lowerer, c *call) []*ir.Value {
		var args []*ir.Value
		for i := range c.args {
			args = append(args, l.bitsOf(c.arg(i)))
		}
		return values(l.bitcast(c.arg(0).Type.Kind, l.Do(op, args...)))
	}
}

func comparison(op token.Token) intrinsic {
	return func(l *lowerer, c *call) []*ir.Value {
		t := c.lane(0)
		return values(l.relate(op, t, l.decode(t, c.arg(0)), l.decode(t, c.arg(1))))
	}
}

func reduction(o ops) intrinsic {
	return func(l *lowerer, c *call) []*ir.Value {
		t, v := c.lane(0), c.arg(0)
		if !isSmallFloat(t) {
			return values(l.Reduce(o.on(t), v))
		}
		for n := v.Type.Lanes; n > 1; n = v.Type.Lanes {
			half := (n + 1) / 2
			folded := l.combine(o, t, l.Slice(v, 0, n-half), l.Slice(v, half, n-half))
			if n%2 == 1 {
				folded = l.Shuffle(ir.Picks(half, 0, 1), folded, l.Slice(v, half-1, 1))
			}
			v = folded
		}
		return values(l.Extract(v, 0))
	}
}

// shift is a shift or rotation by one count, or by a vector of them.
func shift(o ops) intrinsic {
	return func(l *lowerer, c *call) []*ir.Value {
		v, count, countType, op := c.arg(0), c.arg(1), c.args[1].typ, o.on(c.lane(0))
		if count.Type.IsVector() {
			l.sameLanes(v.Type.Lanes, count.Type.Lanes)
			countType = c.lane(1)
		}
		if op == ir.RotL {
			count = l.Resize(ir.ZExt, v.Type.Kind, count)
		} else {
			count = l.shiftCount(countType, count, v.Type.Kind)
		}
		return values(l.Do(op, v, l.fit(count, v.Type.Lanes)))
	}
}

func mulAdd(l *lowerer, c *call) []*ir.Value {
	t := c.lane(0)
	if has(t, types.IsInteger) {
		return values(l.Do(ir.Add, l.Do(ir.Mul, c.arg(0), c.arg(1)), c.arg(2)))
	}
	return values(l.encode(t, l.Do(ir.FMA, l.decode(t, c.arg(0)), l.decode(t, c.arg(1)), l.decode(t, c.arg(2)))))
}

func average(l *lowerer, c *call) []*ir.Value {
	unbias := func(v *ir.Value) *ir.Value {
		if isUnsigned(c.lane(0)) {
			return v
		}
		return l.DoInt(ir.Xor, v, v.Type.Kind.MinInt())
	}
	return values(unbias(l.Do(ir.AvgU, unbias(c.arg(0)), unbias(c.arg(1)))))
}

func dotAdd(l *lowerer, c *call) []*ir.Value {
	acc, products := c.arg(0), c.arg(1).Type.Lanes
	l.sameLanes(products, c.arg(2).Type.Lanes)
	if products != 2*acc.Type.Lanes && products != 4*acc.Type.Lanes {
		l.reject("lane counts disagree: %d products are not 2 or 4 for each of %d sums", products, acc.Type.Lanes)
	}
	factor := func(i int) *ir.Value { return l.Resize(ir.ZExt, min(acc.Type.Kind, c.arg(i).Type.Kind), c.arg(i)) }
	signs := choose[int64](isUnsigned(c.lane(1)), 0, ir.DotSignedX) | choose[int64](isUnsigned(c.lane(2)), 0, ir.DotSignedY)
	return values(l.OpAux(ir.DotAdd, acc.Type, signs, acc, factor(1), factor(2)))
}

func prefixSum(l *lowerer, c *call) []*ir.Value {
	v := c.arg(0)
	if v.Type.Kind.IsInt() {
		return values(l.prefixSumInBlocks(v))
	}
	n, neutral := v.Type.Lanes, l.Float(v.Type, math.Copysign(0, -1))
	for d := 1; d < n; d *= 2 {
		v = l.Do(ir.FAdd, v, l.Shuffle(ir.Picks(n, n-d, 1), neutral, v))
	}
	return values(v)
}

// prefixSumInBlocks uses that integers add in any order. It sums within 16 bytes, where lanes are cheap
// to move, and then adds the total of each block to the next, of each two to the next two, and so on.
func (l *lowerer) prefixSumInBlocks(v *ir.Value) *ir.Value {
	block := 16 / v.Type.Kind.Size()
	for d := 1; d < v.Type.Lanes; d *= 2 {
		picks := make([]uint64, v.Type.Lanes)
		for i := range picks {
			switch {
			case d < block && i%block >= d:
				picks[i] = uint64(i - d)
			case d >= block && i&d != 0:
				picks[i] = uint64(i - i%d - 1)
			default:
				picks[i] = ir.Zero
			}
		}
		v = l.Do(ir.Add, v, l.Shuffle(picks, v))
	}
	return v
}

func iotaLanes(l *lowerer, c *call) []*ir.Value {
	t, n := laneType(c.result), l.vectorType(c).Lanes
	numbers := l.convertLanes(t, types.Typ[types.Int16], l.Steps(ir.I16.Vector(n), 1), false)
	return values(l.combine(addOps, t, l.Splat(c.arg(0), n), l.combine(mulOps, t, numbers, l.Splat(c.arg(1), n))))
}

func listedLanes(l *lowerer, c *call) []*ir.Value {
	t := l.vectorType(c)
	if c.spread {
		s, n := l.sliceArg(c, 0, laneType(c.result)), l.Int(int64(t.Lanes))
		l.check(fault("simd.Of: lane counts disagree: %d and %d"), l.Do(ir.Eq, n, s.length), n, s.length)
		return values(l.loadVector(t, l.bounded(s)))
	}
	l.sameLanes(t.Lanes, len(c.args))
	constants := make([]uint64, t.Lanes)
	for i := range constants {
		constants[i], _ = c.arg(i).Bits()
	}
	v := l.Lanes(t, constants)
	for i := range c.args {
		if c.arg(i).Op != ir.Const {
			v = l.OpAux(ir.Insert, t, int64(i), v, c.arg(i))
		}
	}
	return values(v)
}
