package simplify

import (
	"cmp"
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/analysis/predicate"
	"github.com/lanes/lanes/gen/internal/ir"
)

// Rules returns a simpler or more regular value to use in place of v, or nil.
// It is an ir.Builder's Simplify, for any stage before legalize.
func Rules(b *ir.Builder, v *ir.Value) *ir.Value {
	if simpler := vectorRules(b, v); simpler != nil {
		return simpler
	}
	switch {
	case !v.Op.Lanewise():
		return nil
	case v.Op == ir.Select:
		return selectRules(b, v)
	case v.Op.IsCompare():
		return compareRules(b, v)
	case v.Op.IsConvert():
		return convertRules(b, v)
	case v.Type.Kind.IsFloat():
		return floatRules(b, v)
	}
	if simpler := bitRules(b, v); simpler != nil {
		return simpler
	}
	return sumRules(b, v)
}

func operands(v *ir.Value) (x, y *ir.Value) { return v.Args[0], v.Args[min(1, len(v.Args)-1)] }

// withConst reports whether v is op of something and a constant.
func withConst(v *ir.Value, op ir.Op) bool { return v.Op == op && v.Args[1].Op == ir.Const }

func bitRules(b *ir.Builder, v *ir.Value) *ir.Value {
	x, y := operands(v)
	switch v.Op {
	case ir.Not:
		if x.Op == ir.Not {
			return x.Args[0]
		}
		if inverse := predicate.Inverse(x.Op); inverse != ir.Invalid {
			return b.Op(inverse, v.Type, x.Args[1], x.Args[0])
		}
	case ir.And, ir.Or, ir.MinS, ir.MinU, ir.MaxS, ir.MaxU:
		return latticeRules(b, v)
	case ir.AndNot:
		if y.Op == ir.Const || y.Op == ir.Not || x.Op == ir.Const && (x.Is(0) || x.Is(-1)) {
			return b.Do(ir.And, x, b.Do(ir.Not, y))
		}
	case ir.Xor:
		switch {
		case x == y:
			return b.Const(v.Type, 0)
		case y.Is(0):
			return x
		case y.Is(-1):
			return b.Do(ir.Not, x)
		}
	case ir.Shl, ir.ShrS, ir.ShrU, ir.RotL:
		return shiftRules(b, v)
	case ir.Length:
		if x.Op == ir.Length {
			return x
		}
	}
	return nil
}

var duals = map[ir.Op]ir.Op{ir.And: ir.Or, ir.Or: ir.And, ir.MinS: ir.MaxS, ir.MaxS: ir.MinS, ir.MinU: ir.MaxU, ir.MaxU: ir.MinU}

func latticeRules(b *ir.Builder, v *ir.Value) *ir.Value {
	x, y := operands(v)
	k := v.Type.Kind
	c, isConst := y.Bits()
	switch {
	case x == y, isConst && c == ir.Identity(v.Op, k), x.Op == v.Op && (x.Args[0] == y || x.Args[1] == y):
		return x
	case isConst && c == ir.Identity(duals[v.Op], k):
		return y
	case y.Op == v.Op && slices.Contains(y.Args, x), v.Op == ir.And && y.Op == ir.AndNot && y.Args[0] == x: // x & (x & z) = x & z
		return y
	case y.Op == ir.Const && withConst(x, v.Op):
		return b.Do(v.Op, x.Args[0], b.Do(v.Op, x.Args[1], y))
	case v.Op == ir.And && v.Type == ir.Bool.Scalar() && x.Op == ir.Or && y.Op == ir.Or && x.Args[1] == y.Args[1]: // (a|z) & (b|z) = a&b | z
		return b.Do(ir.Or, b.Do(ir.And, x.Args[0], y.Args[0]), x.Args[1])
	}
	return nil
}

func shiftRules(b *ir.Builder, v *ir.Value) *ir.Value {
	x, y := operands(v)
	width := uint64(v.Type.Kind.Bits())
	count, isConst := y.Bits()
	switch {
	case y.Is(0) || x.Is(0):
		return x
	case !isConst || v.Op == ir.RotL:
	case count >= width && v.Op == ir.ShrS:
		return b.DoInt(ir.ShrS, x, int64(width-1))
	case count >= width:
		return b.Const(v.Type, 0)
	case withConst(x, v.Op):
		if inner, ok := x.Args[1].Bits(); ok && inner < width {
			return b.DoInt(v.Op, x.Args[0], int64(inner+count))
		}
	}
	return nil
}

// sumRules moves constants outward, so that they meet and so that addresses differ by constants alone.
func sumRules(b *ir.Builder, v *ir.Value) *ir.Value {
	x, y := operands(v)
	scalar := !v.Type.IsVector()
	switch v.Op {
	case ir.Add:
		switch {
		case y.Is(0):
			return x
		case y.Op == ir.Const && withConst(x, ir.Add):
			return b.Do(ir.Add, x.Args[0], b.Do(ir.Add, x.Args[1], y))
		case x.Op == ir.Sub && x.Args[1] == y:
			return x.Args[0]
		case y.Op == ir.Neg:
			return b.Do(ir.Sub, x, y.Args[0])
		case x.Op == ir.Neg && y.Op != ir.Const:
			return b.Do(ir.Sub, y, x.Args[0])
		case scalar && v.Type.Kind == ir.I64:
			return cancelled(b, v)
		}
	case ir.Sub:
		switch {
		case x == y:
			return b.Const(v.Type, 0)
		case y.Op == ir.Const:
			return b.Do(ir.Add, x, b.Do(ir.Neg, y))
		case x.Is(0):
			return b.Do(ir.Neg, y)
		case scalar:
			return cmp.Or(cancelled(b, v), rowLength(b, v))
		}
	case ir.Mul:
		switch {
		case y.Is(0):
			return y
		case y.Is(1):
			return x
		case y.Is(-1):
			return b.Do(ir.Neg, x)
		case y.Op == ir.Const && withConst(x, ir.Mul):
			return b.Do(ir.Mul, x.Args[0], b.Do(ir.Mul, x.Args[1], y))
		}
	case ir.MulHiU:
		if y.Is(0) {
			return y
		}
	case ir.Neg:
		if x.Op == ir.Neg {
			return x.Args[0]
		}
	case ir.DivS, ir.DivU:
		if y.Is(1) {
			return x
		}
	case ir.RemS, ir.RemU:
		if y.Is(1) {
			return b.Const(v.Type, 0)
		}
	}
	return nil
}

// cancelled rebuilds a sum or difference in which terms cancel.
func cancelled(b *ir.Builder, v *ir.Value) *ir.Value {
	x, y, sum := affine.Decompose(v.Args[0]), affine.Decompose(v.Args[1]), affine.Decompose(v)
	if len(sum.Terms) > 2 || len(sum.Terms) > len(x.Terms)+len(y.Terms)-2 {
		return nil
	}
	return sum.Build(b, v.Type, affine.Itself)
}

// rowLength rebuilds a difference in which products cancel: (i+1)*n - i*n = n.
func rowLength(b *ir.Builder, v *ir.Value) *ir.Value {
	isProduct := func(t affine.Term) bool { return t.Value.Op == ir.Mul }
	if v.Type.Kind != ir.I64 || !slices.ContainsFunc(affine.Decompose(v).Terms, isProduct) {
		return nil
	}
	difference := affine.Expand(v)
	if len(difference) > 1 || len(difference) == 1 && len(difference[0].Factors) > 1 || difference.Has(ir.Mul.Is) {
		return nil
	}
	return difference.Build(b, affine.Itself)
}

func compareRules(b *ir.Builder, v *ir.Value) *ir.Value {
	x, y := operands(v)
	switch {
	case x.Type.Kind.IsFloat():
		if nx, ny := singleOf(b, x), singleOf(b, y); nx != nil && ny != nil {
			return b.Op(v.Op, v.Type, nx, ny)
		}
	case x == y && (v.Op == ir.Eq || v.Op == ir.LeS || v.Op == ir.LeU):
		return b.Const(v.Type, -1)
	case x == y:
		return b.Const(v.Type, 0)
	case v.Op != ir.Eq && v.Op != ir.Ne:
	case x.Type.Kind == ir.Bool && v.Op == ir.Ne:
		return b.Do(ir.Xor, x, y)
	case x.Type.Kind == ir.Bool:
		return b.Do(ir.Not, b.Do(ir.Xor, x, y))
	case y.Is(0) && withConst(x, ir.Or) && !slices.Contains(x.Args[1].Table, 0): // x|c is never 0
		return b.Op(v.Op, v.Type, x.Args[1], y)
	case y.Is(0) && x.Op == ir.RemS && isPowerOfTwo(x.Args[1]): // x % 2^n is 0 just when x & (2^n-1) is
		return b.Op(v.Op, v.Type, b.Do(ir.And, x.Args[0], b.DoInt(ir.Sub, x.Args[1], 1)), y)
	case y.Is(0) && (x.Op == ir.ZExt || x.Op == ir.SExt):
		return b.DoInt(v.Op, x.Args[0], 0)
	}
	return nil
}

func isPowerOfTwo(v *ir.Value) bool {
	c, isConst := v.Int()
	return isConst && c > 0 && c&(c-1) == 0
}

func convertRules(b *ir.Builder, v *ir.Value) *ir.Value {
	x, to := v.Args[0], v.Type.Kind
	switch v.Op {
	case ir.SExt, ir.ZExt:
		if x.Op == v.Op || x.Op == ir.ZExt {
			return b.Convert(x.Op, to, x.Args[0])
		}
	case ir.Trunc:
		if x.Op == ir.SExt || x.Op == ir.ZExt || x.Op == ir.Trunc {
			return b.Resize(x.Op, to, x.Args[0])
		}
	case ir.FToF:
		if to == ir.F32 {
			return inSingle(b, x)
		}
	}
	return nil
}
