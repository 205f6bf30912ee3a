package front

import (
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/internal/shape"
)

var galoisIntrinsics = map[string]intrinsic{
	"CarrylessMultiplyEven": carryless(0), "CarrylessMultiplyOdd": carryless(ir.OddX | ir.OddY),
	"CarrylessMultiplyEvenOdd": carryless(ir.OddY), "CarrylessMultiplyOddEven": carryless(ir.OddX),
	"GaloisFieldMul": lanewise(ir.GFMul),
	"GaloisFieldAffineTransform": func(l *lowerer, c *call) []*ir.Value {
		return values(l.affineTransform(c.arg(0), c.arg(1), c.arg(2)))
	},
	"GaloisFieldAffineTransformInverse": func(l *lowerer, c *call) []*ir.Value {
		return values(l.affineTransform(l.Do(ir.GFInverse, c.arg(0)), c.arg(1), c.arg(2)))
	},
}

func carryless(odd int64) intrinsic {
	return func(l *lowerer, c *call) []*ir.Value {
		t := c.arg(0).Type
		if t.Lanes%2 != 0 {
			l.reject(shape.PairsFormat, t.Lanes)
		}
		return values(l.OpAux(ir.CarrylessMul, t, odd, c.arg(0), c.arg(1)))
	}
}

func (l *lowerer) affineTransform(x, matrices, b *ir.Value) *ir.Value {
	if x.Type.Size() != matrices.Type.Size() {
		l.reject(shape.MatricesFormat, x.Type.Lanes, matrices.Type.Lanes)
	}
	transform := func(constant uint64) *ir.Value {
		return l.Op(ir.Bitcast, x.Type, l.OpAux(ir.GFAffine, matrices.Type, int64(constant), l.Op(ir.Bitcast, matrices.Type, x), matrices))
	}
	if constant, ok := b.Bits(); ok {
		return transform(constant)
	}
	return l.Do(ir.Xor, transform(0), l.Splat(b, x.Type.Lanes))
}
