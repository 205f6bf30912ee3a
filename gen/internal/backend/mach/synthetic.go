package mach

import (
	"github.com/lanes/lanes/gen/internal/ir"
)

// Synthetic returns an operation that is in no function, for a selector to select.
func Synthetic(op ir.Op, t ir.Type, args ...*ir.Value) *ir.Value {
	return &ir.Value{ID: -1, Op: op, Type: t, Args: args}
}

// Constant returns a Synthetic scalar constant.
func Constant(k ir.Kind, bits uint64) *ir.Value {
	v := Synthetic(ir.Const, k.Scalar())
	v.Table = []uint64{k.Wrap(bits)}
	return v
}

// Compute selects a Synthetic lanewise operation, as part of the current one.
func (b *Builder) Compute(op ir.Op, k ir.Kind, args ...*ir.Value) *ir.Value {
	v := Synthetic(op, k.Scalar(), args...)
	b.selector.Select(v)
	return v
}

// Wrap returns a Synthetic scalar for the register x.
func (b *Builder) Wrap(k ir.Kind, x Operand) *ir.Value {
	v := Synthetic(ir.Param, k.Scalar())
	b.Define(v, x)
	return v
}

// selecting is an ir.Arithmetic that selects each operation at once. A comparison waits for what tests it.
type selecting struct{ *Builder }

func (s selecting) Do(op ir.Op, args ...*ir.Value) *ir.Value {
	if op.IsCompare() {
		return Synthetic(op, ir.Bool.Scalar(), args...)
	}
	return s.Compute(op, args[len(args)-1].Type.Kind, args...)
}

func (selecting) Const(t ir.Type, x int64) *ir.Value { return Constant(t.Kind, uint64(x)) }
