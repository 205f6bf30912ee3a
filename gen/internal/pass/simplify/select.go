package simplify

import (
	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/ir"
)

func selectRules(b *ir.Builder, v *ir.Value) *ir.Value {
	cond, x, y := v.Args[0], v.Args[1], v.Args[2]
	switch {
	case cond.Is(0):
		return y
	case cond.Is(1), x == y:
		return x
	case cond.Op == ir.Const:
		picks := ir.Picks(v.Type.Lanes, 0, 1)
		for i, set := range cond.Table {
			picks[i] += (1 - set) * uint64(v.Type.Lanes)
		}
		return b.Shuffle(picks, x, y)
	case cond.Op == ir.Not:
		return b.Do(ir.Select, cond.Args[0], y, x)
	case x.Op == ir.Select && x.Args[0] == cond:
		return b.Do(ir.Select, cond, x.Args[1], y)
	case y.Op == ir.Select && y.Args[0] == cond:
		return b.Do(ir.Select, cond, x, y.Args[2])
	case cond.Type.Lanes != v.Type.Lanes:
		return nil
	case v.Type.Kind == ir.Bool:
		return logicOf(b, cond, x, y)
	case x.Op == ir.Select && x.Args[2] == y && x.Args[0].Type == cond.Type:
		return b.Do(ir.Select, b.Do(ir.And, cond, x.Args[0]), x.Args[1], y)
	}
	if extreme := extremeOf(b, cond, x, y); extreme != nil {
		return extreme
	}
	if !v.Type.Kind.IsInt() {
		return nil
	}
	if sum, rests, ok := sharedSum(x, y, func(*ir.Value) bool { return true }); ok && !v.Type.IsVector() {
		build := func(l affine.Linear) *ir.Value { return l.Build(b, v.Type, affine.Itself) }
		return b.Do(ir.Add, build(sum), b.Do(ir.Select, cond, build(rests[0]), build(rests[1])))
	}
	switch {
	case x.Is(1) && y.Is(0):
		return b.Op(ir.ZExt, v.Type, cond)
	case x.Is(-1) && y.Is(0):
		return b.Op(ir.SExt, v.Type, cond)
	case y.Is(1) && x.Is(0):
		return b.Op(ir.ZExt, v.Type, b.Do(ir.Not, cond))
	}
	return absOf(b, cond, x, y)
}

func logicOf(b *ir.Builder, cond, x, y *ir.Value) *ir.Value {
	switch {
	case x.Is(1) || x == cond:
		return b.Do(ir.Or, cond, y)
	case y.Is(0) || y == cond:
		return b.Do(ir.And, cond, x)
	case x.Is(0):
		return b.Do(ir.And, b.Do(ir.Not, cond), y)
	case y.Is(1):
		return b.Do(ir.Or, b.Do(ir.Not, cond), x)
	}
	return nil
}

// extremes gives, for a comparison, the operations that pick its left and its right operand when it holds.
var extremes = map[ir.Op][2]ir.Op{
	ir.LtS: {ir.MinS, ir.MaxS}, ir.LeS: {ir.MinS, ir.MaxS},
	ir.LtU: {ir.MinU, ir.MaxU}, ir.LeU: {ir.MinU, ir.MaxU},
	ir.FLt: {ir.FLesser, ir.FGreater},
}

func extremeOf(b *ir.Builder, cond, x, y *ir.Value) *ir.Value {
	ops, ok := extremes[cond.Op]
	switch {
	case !ok:
	case cond.Args[0] == x && cond.Args[1] == y:
		return b.Do(ops[0], x, y)
	case cond.Args[0] == y && cond.Args[1] == x:
		return b.Do(ops[1], x, y)
	}
	return nil
}

func absOf(b *ir.Builder, cond, x, y *ir.Value) *ir.Value {
	if cond.Op != ir.LtS && cond.Op != ir.LeS {
		return nil
	}
	switch lo, hi := operands(cond); {
	case hi.Is(0) && lo == y && x.Op == ir.Neg && x.Args[0] == y:
		return b.Do(ir.Abs, y)
	case lo.Is(0) && hi == x && y.Op == ir.Neg && y.Args[0] == x:
		return b.Do(ir.Abs, x)
	}
	return nil
}
