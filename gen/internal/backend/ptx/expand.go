package ptx

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// expand rewrites the operations that PTX lacks, or defines otherwise than Go does.
// An I8 or I16 lives zero-extended in 32 bits, so most arithmetic on one is done as I32.
func expand(f *ir.Func) *ir.Func {
	return rewrite(f, func(c *ir.Copier, old *ir.Value) *ir.Value {
		switch e := (expander{c.Builder}); {
		case old.Op == ir.Atomic && isPrivate(old):
			return e.privateAtomic(ir.AtomicKind(old.Aux), c.GetAll(old.Args))
		case old.Op == ir.Atomic && old.Type.Kind.IsFloat():
			return e.floatAtomic(ir.AtomicKind(old.Aux), c.GetAll(old.Args))
		case old.Op.Lanewise():
			return e.op(old.Op, old.Type, c.GetAll(old.Args)...)
		}
		return nil
	})
}

type expander struct{ *ir.Builder }

var (
	// sameOnWords give the right result on zero-extended operands.
	sameOnWords = []ir.Op{ir.And, ir.Or, ir.Xor, ir.MinU, ir.MaxU, ir.ShrU, ir.Eq, ir.Ne, ir.LtU, ir.LeU}
	signedOps   = []ir.Op{ir.DivS, ir.RemS, ir.ShrS, ir.MinS, ir.MaxS, ir.MulHiS, ir.Abs, ir.LtS, ir.LeS}
)

func (e expander) do(op ir.Op, args ...*ir.Value) *ir.Value {
	t := args[len(args)-1].Type
	if op.IsCompare() {
		t = t.With(ir.Bool)
	}
	return e.op(op, t, args...)
}

func (e expander) op(op ir.Op, t ir.Type, args ...*ir.Value) *ir.Value {
	x, y := args[0], args[len(args)-1]
	if v := e.composed(op, t, x, y); v != nil {
		return v
	}
	switch k := x.Type.Kind; {
	case (k == ir.I8 || k == ir.I16) && !op.IsConvert() && !slices.Contains(sameOnWords, op):
		return e.onWords(op, t, args)
	case op.IsDivision():
		return e.divide(op, x, y)
	}
	return e.Op(op, t, args...)
}

// composed returns an operation that is made of others at every width, or nil.
func (e expander) composed(op ir.Op, t ir.Type, x, y *ir.Value) *ir.Value {
	k := x.Type.Kind
	switch op {
	case ir.AndNot:
		return e.do(ir.And, x, e.do(ir.Not, y))
	case ir.Ctz:
		return e.do(ir.Clz, e.do(ir.BitReverse, x))
	case ir.ByteSwap:
		bytes := slices.Clone(recut(e.Builder, values(x), ir.I8))
		slices.Reverse(bytes)
		wide := max(k, ir.I32)
		swapped := e.Const(wide.Scalar(), 0)
		for i, b := range bytes {
			swapped = e.Do(ir.Or, swapped, e.DoInt(ir.Shl, e.Convert(ir.ZExt, wide, b), 8*int64(i)))
		}
		return e.Convert(ir.Trunc, k, swapped)
	case ir.NarrowS, ir.NarrowU:
		return e.Op(ir.Trunc, t, ir.Clamp(expanding{e}, op, t.Kind, x))
	case ir.FToS, ir.FToU:
		return ir.FromSaturating(e, op, t, x, func(op ir.Op) *ir.Value { return e.Op(op, t, x) })
	case ir.FToSSat, ir.FToUSat: // PTX clamps, but gives some NaNs the least integer.
		return e.Do(ir.Select, e.Do(ir.FEq, x, x), e.Op(op, t, x), e.Const(t, 0))
	case ir.FAbs: // PTX's abs and neg may leave the sign of a NaN, which code that reads its bits relies on.
		return e.Convert(ir.Bitcast, k, e.DoInt(ir.And, e.bitsOf(x), ir.IntKind(k.Bits()).MaxInt()))
	case ir.FNeg:
		if !e.Func.Fast { // There it is mostly an operand of an FMA, and free.
			return e.Convert(ir.Bitcast, k, e.DoInt(ir.Xor, e.bitsOf(x), ir.IntKind(k.Bits()).MinInt()))
		}
	case ir.Eq, ir.Ne:
		if k == ir.Bool {
			return e.Do(ir.Xor, e.Do(ir.Xor, x, y), e.Bool(op == ir.Eq))
		}
	case ir.Length:
		return x
	}
	return ir.Compose(expanding{e}, op, x, y)
}

// expanding is an ir.Arithmetic whose operations are expanded in turn.
type expanding struct{ expander }

func (e expanding) Do(op ir.Op, args ...*ir.Value) *ir.Value { return e.do(op, args...) }

// onWords does an operation on I8 or I16 in 32 bits.
func (e expander) onWords(op ir.Op, t ir.Type, args []*ir.Value) *ir.Value {
	width := int64(args[0].Type.Kind.Bits())
	words := each(len(args), func(i int) *ir.Value {
		return e.Convert(ir.Extension(slices.Contains(signedOps, op) && (op != ir.ShrS || i == 0)), ir.I32, args[i])
	})
	var v *ir.Value
	switch op {
	case ir.MulHiS, ir.MulHiU:
		v = e.DoInt(ir.ShrU, e.Do(ir.Mul, words...), width)
	case ir.Clz:
		v = e.DoInt(ir.Sub, e.Do(op, words...), 32-width)
	case ir.BitReverse:
		v = e.DoInt(ir.ShrU, e.Do(op, words...), 32-width)
	default:
		v = e.Do(op, words...)
	}
	return e.Convert(ir.Trunc, t.Kind, v)
}

func (e expander) divide(op ir.Op, x, y *ir.Value) *ir.Value {
	whole := func() *ir.Value {
		if op == ir.DivU || op == ir.RemU {
			return e.Do(op, x, y)
		}
		// PTX leaves the least value over -1 open.
		byMinusOne := e.Const(x.Type, 0)
		if op == ir.DivS {
			byMinusOne = e.Do(ir.Neg, x)
		}
		return e.Do(ir.Select, e.DoInt(ir.Eq, y, -1), byMinusOne, e.Do(op, x, y))
	}
	if x.Type != i64 {
		return whole()
	}
	// A 64-bit division is a long subroutine, and most operands are small.
	return choose(e.Builder, e.DoInt(ir.LtU, e.Do(ir.Or, x, y), 1<<32), func() *ir.Value {
		small := ir.DivU
		if op == ir.RemS || op == ir.RemU {
			small = ir.RemU
		}
		return e.Convert(ir.ZExt, ir.I64, e.Do(small, e.Convert(ir.Trunc, ir.I32, x), e.Convert(ir.Trunc, ir.I32, y)))
	}, whole)
}
