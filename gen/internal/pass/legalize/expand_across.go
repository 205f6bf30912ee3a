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

// permuteUnit returns the widest integers, of at most k's width, that the target permutes.
func (e expander) permuteUnit(k ir.Kind) ir.Kind {
	for unit := intOf(k); unit > ir.I8; unit-- {
		if t := unit.Vector(16 / unit.Size()); e.would(ir.Permute, t, t, t) {
			return unit
		}
	}
	return ir.I8
}

func (e expander) permute(v *ir.Value) *ir.Value {
	x, index, k, n := v.Args[0], v.Args[1], v.Type.Kind, v.Args[0].Type.Lanes
	unit := e.permuteUnit(k)
	ratio := k.Size() / unit.Size()
	switch {
	case k != ir.I8 && x.Type.Size() > 4*e.VectorBytes:
		return e.permuteInMemory(x, index)
	case ratio > 1:
		first := e.As(unit, e.shifted(ir.Shl, index, log2(ratio)))
		firsts := e.Shuffle(table(first.Type.Lanes, func(i int) uint64 { return uint64(i - i%ratio) }), first)
		places := e.Lanes(first.Type, table(first.Type.Lanes, func(i int) uint64 { return uint64(i % ratio) }))
		return e.As(k, e.Op(ir.Permute, first.Type, e.As(unit, x), e.Do(ir.Add, firsts, places)))
	}
	half := ceilPow2(n) / 2
	within := e.DoInt(ir.And, index, int64(half-1))
	from := func(first, n int) *ir.Value { return e.Op(ir.Permute, v.Type, e.Slice(x, first, n), within) }
	return e.Do(ir.Select, e.hasBit(index, log2(half)), from(half, n-half), from(0, half))
}

func (e expander) permuteInMemory(x, index *ir.Value) *ir.Value {
	index = e.DoInt(ir.MinU, e.Resize(ir.ZExt, ir.I32, index), int64(x.Type.Lanes-1))
	k, all := x.Type.Kind, e.Const(index.Type.With(ir.Bool), 1)
	return e.OpAux(ir.Gather, index.Type.With(k), int64(k.Size()), e.spill(x), e.Int(0), index, all)
}

func (e expander) lookup(v *ir.Value) *ir.Value {
	entries, n := e.Op(ir.Permute, v.Type, v.Args...), v.Args[0].Type.Lanes
	if e.Width(v.Args[1]).Unsigned <= log2(n) {
		return entries
	}
	return e.Do(ir.Select, e.DoInt(ir.LeU, v.Args[1], int64(n-1)), entries, e.Const(v.Type, 0))
}
