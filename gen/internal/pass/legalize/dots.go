package legalize

import (
	"math"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// IsByteDot reports whether v sums four products of bytes into each I32. A plain sum of bytes does not count:
// it gains too little to be worth a second copy of its function.
func IsByteDot(v *ir.Value) bool {
	if v.Op != ir.DotAdd || v.Type.Kind != ir.I32 {
		return false
	}
	x, y := v.Args[1], v.Args[2]
	return x.Type == ir.I8.Vector(4*v.Type.Lanes) && y.Type == x.Type && !x.Is(1) && !y.Is(1)
}

// FlipFactor rewrites a DotAdd of bytes so that the factor of a flag, DotSignedX or DotSignedY, has the other
// signedness. Read that way, a byte with its top bit flipped is the number that it was, plus that bit alone.
func (r *Rewriter) FlipFactor(v *ir.Value, flag int64) *ir.Value {
	at := choose(flag == ir.DotSignedX, 1, 2)
	dot := func(sum, factor *ir.Value) *ir.Value {
		args := slices.Clone(v.Args)
		args[0], args[at] = sum, factor
		return r.OpAux(ir.DotAdd, v.Type, v.Aux^flag, args...)
	}
	top := r.Const(v.Args[at].Type, math.MinInt8)
	return r.Do(ir.Sub, dot(v.Args[0], r.Do(ir.Xor, v.Args[at], top)), dot(r.Const(v.Type, 0), top))
}

func (e expander) dotBF16(v *ir.Value) *ir.Value {
	return ir.ComposeDotBF16(e.Builder, v.Args[0], v.Args[1], v.Args[2])
}
