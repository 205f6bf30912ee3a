package interp_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/ir/interp"
	"github.com/lanes/lanes/internal/groupframe"
)

var i64 = ir.I64.Scalar()

// build returns a function of two pointers.
func build(t *testing.T, body func(b *ir.Builder, p, q *ir.Value) []*ir.Value) *ir.Func {
	f := ir.NewFunc("f", 0)
	f.Kernel = &ir.Kernel{LocalBytes: 8}
	b := ir.NewBuilder(f)
	f.Body.Out = body(b, b.Param(f.Body, ir.Ptr.Scalar()), b.Param(f.Body, ir.Ptr.Scalar()))
	require.NoError(t, ir.Verify(f))
	return f
}

func TestLoopOverOverlappingObjects(t *testing.T) {
	f := build(t, func(b *ir.Builder, p, q *ir.Value) []*ir.Value {
		loop := b.For(b.Int(0), b.Int(32), 8, []*ir.Value{b.Int(0)}, func(i *ir.Value, sum []*ir.Value) []*ir.Value {
			x := b.Load(i64, p, i)
			b.Exit(b.DoInt(ir.Eq, x, 8), sum[0])
			b.Store(q, i, b.Do(ir.Add, x, x))
			return []*ir.Value{b.Do(ir.Add, sum[0], x)}
		})
		return []*ir.Value{loop.Results[0], loop.Final, b.Op(ir.PtrDiff, i64, q, p)}
	})
	data := []int64{1, 0, 0, 0, 0}
	got, err := interp.Run(f, interp.Slice(data[:4]), interp.Slice(data[1:]))
	require.NoError(t, err)
	assert.Equal(t, []interp.Value{interp.Int(7), interp.Int(24), interp.Int(8)}, got)
	assert.Equal(t, []int64{1, 2, 4, 8, 0}, data)
}

func TestInactiveLanesTouchNothing(t *testing.T) {
	f := build(t, func(b *ir.Builder, p, q *ir.Value) []*ir.Value {
		slot := b.Alloca(8)
		b.Store(slot, b.Int(0), q)
		mask, i32x3 := b.Lanes(ir.Bool.Vector(3), []uint64{1, 0, 1}), ir.I32.Vector(3)
		x := b.OpAux(ir.Gather, i32x3, 4, p, b.Int(4), b.Lanes(i32x3, []uint64{0, 99, 1<<32 - 1}), mask)
		b.Op(ir.StoreCompress, ir.Type{}, b.Load(q.Type, slot, b.Int(0)), b.Int(0), x, mask)
		return nil
	})
	out := make([]int32, 2)
	_, err := interp.Run(f, interp.Slice([]int32{5, 6}), interp.Slice(out))
	require.NoError(t, err)
	assert.Equal(t, []int32{6, 5}, out)
}

func TestErrors(t *testing.T) {
	for want, body := range map[string]func(b *ir.Builder, p *ir.Value){
		"outside an object":         func(b *ir.Builder, p *ir.Value) { b.Load(i64, p, b.Int(1)) },
		"outside the span":          func(b *ir.Builder, p *ir.Value) { b.Load(i64, b.Op(ir.Span, p.Type, p, b.Int(0), b.Int(7)), b.Int(0)) },
		"read-only":                 func(b *ir.Builder, _ *ir.Value) { b.Store(b.Data(make([]byte, 8)), b.Int(0), b.Int(1)) },
		"no object":                 func(b *ir.Builder, p *ir.Value) { b.Load(i64, b.Load(p.Type, b.Alloca(8), b.Int(0)), b.Int(0)) },
		"divides by zero":           func(b *ir.Builder, p *ir.Value) { b.Do(ir.DivS, b.Int(1), b.Load(i64, p, b.Int(0))) },
		"too many steps":            func(b *ir.Builder, _ *ir.Value) { b.Loop(nil, func([]*ir.Value) []*ir.Value { return nil }) },
		"panic at site 3 with 4, 5": func(b *ir.Builder, _ *ir.Value) { b.Check(3, b.Bool(false), b.Int(4), b.Int(5)) },
	} {
		f := build(t, func(b *ir.Builder, p, _ *ir.Value) []*ir.Value { body(b, p); return nil })
		_, err := interp.Machine{StepLimit: 100}.Run(f, interp.Slice([]int64{0}), interp.Int(0))
		assert.ErrorContains(t, err, want)
	}
}

func TestCollectives(t *testing.T) {
	for g, want := range map[ir.GroupOp][2]int64{ // for items 2 and 33 of 34
		{Kind: ir.GroupReduce, Op: ir.Add}:                            {561, 561},
		{Kind: ir.GroupReduce, Op: ir.Add, Scope: ir.SubGroup}:        {496, 65},
		{Kind: ir.GroupInclusiveScan, Op: ir.Add, Scope: ir.SubGroup}: {3, 65},
		{Kind: ir.GroupExclusiveScan, Op: ir.Add}:                     {1, 528},
		{Kind: ir.GroupShuffle}:                                       {3, 33},
	} {
		f := build(t, func(b *ir.Builder, _, out *ir.Value) []*ir.Value {
			id := b.Do(ir.Add, b.OpAux(ir.LocalID, i64, 0), b.DoInt(ir.Mul, b.OpAux(ir.LocalID, i64, 1), 17))
			b.Store(out, b.DoInt(ir.Mul, id, 8), b.OpAux(ir.Collective, i64, g.Pack(), id, b.DoInt(ir.Add, id, 1)))
			return nil
		})
		out := make([]int64, 34)
		require.NoError(t, interp.Machine{}.RunItems(f, groupframe.Frame{Size: [3]int64{17, 2, 1}}, interp.Slice(out)))
		assert.Equal(t, want, [2]int64{out[2], out[33]}, g)
	}
}

func TestDivergentBarrier(t *testing.T) {
	f := build(t, func(b *ir.Builder, _, _ *ir.Value) []*ir.Value {
		return b.If(b.DoInt(ir.Eq, b.Op(ir.LocalID, i64), 1), func() []*ir.Value { b.Op(ir.Barrier, ir.Type{}); return nil }, nil)
	})
	err := interp.Machine{}.RunItems(f, groupframe.Frame{Size: [3]int64{2, 1, 1}}, interp.Int(0))
	assert.ErrorIs(t, err, interp.ErrDivergence)
}
