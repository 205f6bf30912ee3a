package legalize

import "github.com/lanes/lanes/gen/internal/ir"

// reduce takes one step of the fold. The order is free for integers, so they fold whole registers.
func (e expander) reduce(v *ir.Value) *ir.Value {
	x, op, n := v.Args[0], ir.Op(v.Aux), v.Args[0].Type.Lanes
	if n == 1 {
		return e.Extract(x, 0)
	}
	left := choose(v.Type.Kind.IsFloat(), (n+1)/2, ceilPow2(n)/2)
	folded := e.Do(op, e.Slice(x, 0, n-left), e.Slice(x, left, n-left))
	picks := table(left, func(i int) uint64 { return uint64(choose(i < n-left, i, n-left+i)) })
	return e.Reduce(op, e.Shuffle(picks, folded, x))
}

func (e expander) dotAdd(v *ir.Value) *ir.Value {
	sum, x, y, k := v.Args[0], v.Args[1], v.Args[2], v.Type.Kind
	signedX, signedY := v.Aux&ir.DotSignedX != 0, v.Aux&ir.DotSignedY != 0
	from, ratio := x.Type.Kind, x.Type.Lanes/v.Type.Lanes
	if from != y.Type.Kind || ratio*from.Size() != k.Size() {
		products := e.Do(ir.Mul, e.Resize(ir.Extension(signedX), k, x), e.Resize(ir.Extension(signedY), k, y))
		for i := range ratio {
			sum = e.Do(ir.Add, sum, e.Shuffle(ir.Picks(v.Type.Lanes, i, ratio), products))
		}
		return sum
	}
	// Integer sums may be taken in any order: the even lanes, widened where they are, and then the odd.
	for odd := range 2 {
		x, y := e.field(e.As(from+1, x), odd, from.Bits(), signedX), e.field(e.As(from+1, y), odd, from.Bits(), signedY)
		if ratio == 2 {
			sum = e.Do(ir.Add, sum, e.Do(ir.Mul, x, y))
		} else {
			sum = e.OpAux(ir.DotAdd, v.Type, ir.DotSignedX|ir.DotSignedY, sum, x, y)
		}
	}
	return sum
}

func (e expander) sumAbsDiff(v *ir.Value) *ir.Value {
	sums := e.Do(ir.Sub, e.Do(ir.MaxU, v.Args...), e.Do(ir.MinU, v.Args...))
	for k := ir.I8; k < ir.I64; k++ {
		pairs := e.As(k+1, sums)
		sums = e.Do(ir.Add, e.field(pairs, 0, k.Bits(), false), e.field(pairs, 1, k.Bits(), false))
	}
	return sums
}
