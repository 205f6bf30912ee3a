package dotproducts

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/backend/target"
	"github.com/lanes/lanes/gen/internal/ir"
)

// FromMatrices turns the steps of a matrix product, such as simd.MatMulAdd's, into DotAdds. A step adds the product
// of two shuffles of widened matrices. The shuffles of two or four steps are merged, and done before the widening.
func FromMatrices(f *ir.Func, t *target.Target) *ir.Func {
	before := func(v *ir.Value) *ir.Value {
		if v.Op == ir.Add && slices.ContainsFunc(v.Args, isStep) {
			return v.Args[choose(isStep(v.Args[1]), 0, 1)]
		}
		return nil
	}
	return rewriteChains(f, before, func(r *rewriter, sum *ir.Value, links []*ir.Value) *ir.Value {
		var steps []*ir.Value
		// A sum that starts from zero has lost its first addition.
		if first := before(links[0]); isStep(first) {
			steps, sum = append(steps, first), r.Const(sum.Type, 0)
		}
		for _, link := range links {
			steps = append(steps, link.Args[choose(isStep(link.Args[1]), 1, 0)])
		}
		merged := false
		for len(steps) > 0 {
			var n int
			sum, n = r.addSteps(sum, steps, t)
			steps, merged = steps[n:], merged || n > 1
		}
		return choose(merged, sum, nil)
	})
}

// isStep reports whether v is a product of I32, each of whose factors is picked from one vector of narrower lanes.
func isStep(v *ir.Value) bool {
	return v.Op == ir.Mul && v.Type.Kind == ir.I32 && ir.All(v.Args, func(x *ir.Value) bool {
		return x.Op == ir.Shuffle && len(x.Args) == 1 && (x.Args[0].Op == ir.SExt || x.Args[0].Op == ir.ZExt) && x.Args[0].Args[0].Type.Kind.IsInt()
	})
}

// addSteps returns sum plus as many of the first steps as one instruction of t takes, and their number.
func (r *rewriter) addSteps(sum *ir.Value, steps []*ir.Value, t *target.Target) (*ir.Value, int) {
	x, y := steps[0].Args[0].Args[0], steps[0].Args[1].Args[0]
	alike := slices.IndexFunc(steps, func(v *ir.Value) bool { return v.Args[0].Args[0] != x || v.Args[1].Args[0] != y })
	alike = choose(alike < 0, len(steps), alike)
	isByte := func(v *ir.Value) bool { return v.Args[0].Type.Kind == ir.I8 }
	isShort := func(v *ir.Value) bool { return isByte(v) || v.Op == ir.SExt }
	k, signs := ir.I16, int64(ir.DotSignedX|ir.DotSignedY)
	switch {
	case alike >= 4 && t.DotsBytes && isByte(x) && isByte(y):
		k, signs = ir.I8, choose[int64](x.Op == ir.SExt, ir.DotSignedX, 0)|choose[int64](y.Op == ir.SExt, ir.DotSignedY, 0)
	case alike < 2 || !t.MultipliesBytes || !isShort(x) || !isShort(y): // such a target multiplies pairs of I16 too
		return r.Do(ir.Add, sum, r.Get(steps[0])), 1
	}
	n := ir.I32.Size() / k.Size()
	factor := func(side int, from *ir.Value) *ir.Value {
		picks := make([]uint64, n*sum.Type.Lanes)
		for i := range picks {
			picks[i] = steps[i%n].Args[side].Table[i/n]
		}
		return r.Shuffle(picks, r.Convert(ir.Trunc, k, r.Get(from)))
	}
	return r.OpAux(ir.DotAdd, sum.Type, signs, sum, factor(0, x), factor(1, y)), n
}
