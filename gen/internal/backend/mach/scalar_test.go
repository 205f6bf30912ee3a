package mach_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/lanes/lanes/gen/internal/backend/amd64"
	"github.com/lanes/lanes/gen/internal/backend/arm64"
	"github.com/lanes/lanes/gen/internal/backend/target"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/ir/interp"
	"github.com/lanes/lanes/gen/internal/test/irtest"
)

var (
	i64      = ir.I64.Scalar()
	pointer  = ir.Ptr.Scalar()
	allKinds = []ir.Kind{ir.Bool, ir.I8, ir.I16, ir.I32, ir.I64, ir.F32, ir.F64}
)

func eachTarget(t *testing.T, test func(*testing.T, *target.Target)) {
	for _, tgt := range []*target.Target{amd64.AVX2(), amd64.AVX512(), arm64.NEON()} {
		t.Run(tgt.ISA, func(t *testing.T) {
			t.Parallel()
			test(t, tgt)
		})
	}
}

// loose returns x in a register whose unused bits are not zero.
func loose(b *ir.Builder, x *ir.Value) *ir.Value {
	k := x.Type.Kind
	if !k.IsInt() || k == ir.I64 {
		return x
	}
	return b.Convert(ir.Trunc, k, b.DoInt(ir.Or, b.Convert(ir.ZExt, ir.I64, x), 0x5a5a5a5a5a5a5a5a<<k.Bits()))
}

// tabulate returns a case that stores what body makes of each edge value x of kind k, or of each pair x and y.
func tabulate(name string, k ir.Kind, pairs bool, body func(b *ir.Builder, x, y func() *ir.Value) []*ir.Value) irtest.Case {
	f := ir.NewFunc(name, 0)
	b := ir.NewBuilder(f)
	in, out := b.Param(f.Body, pointer), b.Param(f.Body, pointer)
	edges, row := irtest.Edges(k), 0
	n := int64(len(edges))
	rows := n
	if pairs {
		rows *= n
	}
	b.For(b.Int(0), b.Int(rows), 1, nil, func(i *ir.Value, _ []*ir.Value) []*ir.Value {
		operand := func(op ir.Op) func() *ir.Value {
			at := b.DoInt(ir.Mul, b.DoInt(op, i, n), int64(k.Size()))
			return func() *ir.Value { return b.Load(k.Scalar(), in, at) }
		}
		results := body(b, operand(ir.RemU), operand(ir.DivU))
		row = 8 * len(results)
		for j, result := range results {
			b.OpAux(ir.Store, ir.Type{}, int64(8*j), out, b.DoInt(ir.Mul, i, int64(row)), result)
		}
		return nil
	})
	return irtest.Case{Func: f, Inputs: [][]interp.Value{{irtest.Buffer(k, edges), interp.Slice(make([]byte, row*int(rows)))}}}
}

func takes(op ir.Op, from, to ir.Kind) bool {
	f := ir.NewFunc("", 0)
	b := ir.NewBuilder(f)
	b.Op(op, to.Scalar(), slices.Repeat([]*ir.Value{b.Param(f.Body, from.Scalar())}, op.Arity())...)
	return ir.Verify(f) == nil && (from != ir.Bool || !op.IsCompare() || op <= ir.Ne)
}

// apply adds op, with operands for which its result is defined.
func apply(b *ir.Builder, op ir.Op, to ir.Kind, x, y *ir.Value) *ir.Value {
	if op.IsDivision() {
		y = b.Do(ir.Select, b.DoInt(ir.Eq, y, 0), b.Const(y.Type, 3), y)
	}
	return b.Op(op, to.Scalar(), []*ir.Value{x, y, x}[:op.Arity()]...)
}

// observed returns v, and what shows whether the bits beyond it are as the selector believes.
func observed(b *ir.Builder, v *ir.Value, x, y *ir.Value) []*ir.Value {
	switch k := v.Type.Kind; {
	case k == ir.Bool:
		taken := b.If(v, func() []*ir.Value { return []*ir.Value{b.Int(5)} }, func() []*ir.Value { return []*ir.Value{b.Int(6)} })
		return []*ir.Value{b.Convert(ir.ZExt, ir.I64, v), taken[0], b.Do(ir.Select, v, x, y)}
	case k.IsInt():
		return []*ir.Value{b.Convert(ir.ZExt, ir.I64, v), b.Convert(ir.SExt, ir.I64, v)}
	}
	return []*ir.Value{v}
}

// operationCases give op its operands in each of the forms that a selector tells apart.
func operationCases(op ir.Op, from, to ir.Kind) []irtest.Case {
	constant := func(b *ir.Builder, bits uint64) *ir.Value { return b.Bits(from.Scalar(), bits) }
	table := func(pairs bool, operands func(b *ir.Builder, x, y func() *ir.Value, add func(p, q *ir.Value))) irtest.Case {
		return tabulate(fmt.Sprint(op, " ", from, " ", to), from, pairs, func(b *ir.Builder, x, y func() *ir.Value) (results []*ir.Value) {
			operands(b, x, y, func(p, q *ir.Value) { results = append(results, observed(b, apply(b, op, to, p, q), x(), y())...) })
			return results
		})
	}
	cases := []irtest.Case{table(op.Arity() > 1, func(b *ir.Builder, x, y func() *ir.Value, add func(p, q *ir.Value)) {
		add(x(), y())
		if from.IsInt() {
			add(loose(b, x()), loose(b, y()))
		}
	})}
	if op.Arity() != 2 {
		return cases
	}
	return append(cases, table(false, func(b *ir.Builder, x, _ func() *ir.Value, add func(p, q *ir.Value)) {
		edges := irtest.Edges(from)
		for _, c := range []uint64{0, edges[1], 5, 8, 255, edges[len(edges)/2], edges[len(edges)-2], edges[len(edges)-1]} {
			add(loose(b, x()), constant(b, c))
		}
		add(constant(b, edges[1]), x())
		if from.IsInt() {
			add(x(), b.DoInt(ir.And, loose(b, x()), int64(from.Bits()-1)))
			add(b.DoInt(ir.And, x(), 6), constant(b, 0))
			add(b.Do(ir.Add, x(), b.DoInt(ir.Mul, x(), 4)), b.Const(from.Scalar(), -9))
		}
	}))
}

// atomicCase applies each atomic twice, once for its result and once for its effect.
func atomicCase(k ir.Kind, kinds []ir.AtomicKind) irtest.Case {
	return tabulate("atomics "+k.String(), k, true, func(b *ir.Builder, x, y func() *ir.Value) (results []*ir.Value) {
		cell := b.Alloca(16)
		for _, kind := range kinds {
			b.Store(cell, b.Int(8), x())
			args := []*ir.Value{cell, b.Int(8), y()}
			if kind == ir.AtomicCAS {
				args = []*ir.Value{cell, b.Int(8), b.Const(k.Scalar(), 77), y()}
			}
			results = append(results, b.OpAux(ir.Atomic, k.Scalar(), int64(kind), args...), b.Load(k.Scalar(), cell, b.Int(8)))
			b.OpAux(ir.Atomic, k.Scalar(), int64(kind), args...)
			results = append(results, b.Load(k.Scalar(), cell, b.Int(8)))
		}
		return results
	})
}

func modifyCase(k ir.Kind) irtest.Case {
	return tabulate("read-modify-write "+k.String(), k, true, func(b *ir.Builder, x, y func() *ir.Value) (results []*ir.Value) {
		cell, zero := b.Alloca(8), b.Int(0)
		b.Store(cell, zero, x())
		for _, op := range []ir.Op{ir.Add, ir.Sub, ir.Xor, ir.Or, ir.And} {
			b.Store(cell, zero, b.Do(op, b.Load(k.Scalar(), cell, zero), y()))
			b.Store(cell, zero, b.Do(op, y(), b.Load(k.Scalar(), cell, zero)))
			b.Store(cell, zero, b.DoInt(op, b.Load(k.Scalar(), cell, zero), -1000))
			results = append(results, b.Load(k.Scalar(), cell, zero))
		}
		return results
	})
}

// signatureCase passes every kind in and out, at offsets that need padding.
func signatureCase() irtest.Case {
	f := ir.NewFunc("signature", 0)
	b := ir.NewBuilder(f)
	var args []interp.Value
	for _, k := range slices.Concat(allKinds, []ir.Kind{ir.I8, ir.F64, ir.Bool, ir.F32, ir.I16}) {
		f.Body.Out = slices.Insert(f.Body.Out, 0, b.Param(f.Body, k.Scalar()))
		args = append(args, interp.Bits(irtest.Edges(k)[1]))
	}
	f.Body.Out = append(f.Body.Out, b.Bool(true), b.Const(ir.I16.Scalar(), -3), b.Int(1<<40), b.Float(ir.F32.Scalar(), 2))
	return irtest.Case{Func: f, Inputs: [][]interp.Value{args}}
}

// notTabulated holds Select, which every comparison feeds, and what never reaches a back end.
var notTabulated = []ir.Op{ir.Select, ir.Length, ir.FMinInf, ir.FMaxInf}

func scalarCases() []irtest.Case {
	cases := []irtest.Case{signatureCase()}
	for _, from := range allKinds {
		for op := ir.Add; op <= ir.Bitcast; op++ {
			for _, to := range allKinds {
				if !slices.Contains(notTabulated, op) && takes(op, from, to) {
					cases = append(cases, operationCases(op, from, to)...)
				}
			}
		}
		var kinds []ir.AtomicKind
		for kind := ir.AtomicAdd; kind <= ir.AtomicCAS; kind++ {
			if from.IsInt() || kind == ir.AtomicAdd || kind == ir.AtomicMinS || kind == ir.AtomicMaxS || kind >= ir.AtomicSwap {
				kinds = append(kinds, kind)
			}
		}
		if from.Size() >= 4 {
			cases = append(cases, atomicCase(from, kinds))
		}
		if from.IsInt() {
			cases = append(cases, modifyCase(from))
		}
	}
	return cases
}

func TestScalars(t *testing.T) {
	eachTarget(t, func(t *testing.T, tgt *target.Target) { irtest.Run(t, tgt, scalarCases()) })
}
