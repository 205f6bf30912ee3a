package interp_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/ir/interp"
	"github.com/lanes/lanes/internal/groupframe"
)

func TestEachPointerKeepsItsBounds(t *testing.T) {
	span := func(b *ir.Builder, p *ir.Value, lo, hi int64) *ir.Value {
		return b.Op(ir.Span, p.Type, p, b.Int(lo), b.Int(hi))
	}
	buffer := make([]int64, 4)
	for name, c := range map[string]struct {
		second interp.Value
		pick   func(b *ir.Builder, p, q *ir.Value) *ir.Value
		want   string
	}{
		"a part of the other": {interp.Slice(buffer[:1]), func(_ *ir.Builder, _, q *ir.Value) *ir.Value { return q }, "outside an object of 8"},
		"empty":               {interp.Slice(buffer[:0]), func(_ *ir.Builder, _, q *ir.Value) *ir.Value { return q }, "outside an object of 0"},
		"nil":                 {interp.Int(0), func(_ *ir.Builder, _, q *ir.Value) *ir.Value { return q }, "no object"},
		"moved into the other": {interp.Slice(buffer[:1]), func(b *ir.Builder, _, q *ir.Value) *ir.Value {
			return b.Op(ir.PtrAdd, q.Type, q, b.Int(8))
		}, "outside an object of 8"},
		"a wider span": {interp.Int(0), func(b *ir.Builder, p, _ *ir.Value) *ir.Value {
			return span(b, span(b, p, 0, 8), 0, 32)
		}, "outside the span 0 to 8"},
	} {
		f := build(t, func(b *ir.Builder, p, q *ir.Value) []*ir.Value {
			return []*ir.Value{b.Load(i64, c.pick(b, p, q), b.Int(8))}
		})
		_, err := interp.Run(f, interp.Slice(buffer), c.second)
		assert.ErrorContains(t, err, c.want, name)
	}
}

// poisoned builds on x, whose second lane is poison.
type poisoned struct {
	*ir.Builder
	p, x, active *ir.Value
}

func (b poisoned) keep(v *ir.Value) { b.Store(b.p, b.Int(0), v) }

func (b poisoned) isZero() *ir.Value { return b.DoInt(ir.Eq, b.x, 0) }

func (b poisoned) branch(cond *ir.Value) { b.If(cond, nil, nil) }

func runPoisoned(t *testing.T, masking ir.Op, body func(b poisoned)) error {
	f := build(t, func(b *ir.Builder, p, _ *ir.Value) []*ir.Value {
		pair := ir.I64.Vector(2)
		active := b.Do(masking, b.Const(pair.With(ir.Bool), 1), b.DoInt(ir.Eq, b.Load(pair, p, b.Int(0)), 1))
		body(poisoned{b, p, b.Op(ir.LoadMasked, pair, p, b.Int(0), active), active})
		return nil
	})
	_, err := interp.Run(f, interp.Slice([]int64{1, 0}), interp.Int(0))
	return err
}

func TestPoisonMustNotMatter(t *testing.T) {
	for _, c := range []struct {
		reaches string
		body    func(b poisoned)
	}{
		{"memory", func(b poisoned) { b.keep(b.DoInt(ir.Add, b.x, 1)) }},
		{"memory", func(b poisoned) { b.keep(b.Reduce(ir.Add, b.x)) }},
		{"memory", func(b poisoned) { b.keep(b.Extract(b.Shuffle([]uint64{1, 0}, b.x), 0)) }},
		{"memory", func(b poisoned) { b.keep(b.Extract(b.Op(ir.Bitcast, ir.I32.Vector(4), b.x), 2)) }},
		{"memory", func(b poisoned) { b.keep(b.Do(ir.Select, b.isZero(), b.Const(b.x.Type, 1), b.Const(b.x.Type, 2))) }},
		{"memory", func(b poisoned) {
			slot := b.Alloca(16)
			b.Store(slot, b.Int(0), b.x)
			b.keep(b.Load(i64, slot, b.Int(8)))
		}},
		{"an address", func(b poisoned) { b.Load(i64, b.p, b.Extract(b.x, 1)) }},
		{"an address", func(b poisoned) { b.OpAux(ir.Gather, b.x.Type, 8, b.p, b.Int(0), b.x, b.Const(b.active.Type, 1)) }},
		{"a divisor", func(b poisoned) { b.Do(ir.DivU, b.x, b.DoInt(ir.Add, b.x, 1)) }},
		{"the mask of an access", func(b poisoned) { b.Op(ir.LoadMasked, b.x.Type, b.p, b.Int(0), b.isZero()) }},
		{"a branch", func(b poisoned) { b.branch(b.Any(b.isZero())) }},
		{"a check", func(b poisoned) { b.Check(0, b.Extract(b.isZero(), 1), b.Int(0), b.Int(0)) }},
		{"an exit", func(b poisoned) {
			b.Loop(nil, func([]*ir.Value) []*ir.Value { b.Exit(b.Extract(b.isZero(), 1)); return nil })
		}},
		{"a loop's bound", func(b poisoned) {
			b.For(b.Int(0), b.Extract(b.x, 1), 1, nil, func(*ir.Value, []*ir.Value) []*ir.Value { return nil })
		}},
	} {
		assert.ErrorContains(t, runPoisoned(t, ir.Active, c.body), "an inactive lane reaches "+c.reaches)
		assert.NoError(t, runPoisoned(t, ir.And, c.body), "other masks give zeros: %s", c.reaches)
	}
}

func TestPoisonIsAbsorbed(t *testing.T) {
	for name, body := range map[string]func(b poisoned){
		"select":  func(b poisoned) { b.keep(b.Do(ir.Select, b.active, b.x, b.Const(b.x.Type, 7))) },
		"and":     func(b poisoned) { b.branch(b.Any(b.Do(ir.And, b.isZero(), b.active))) },
		"or":      func(b poisoned) { b.branch(b.All(b.Do(ir.Or, b.Do(ir.Not, b.isZero()), b.Do(ir.Not, b.active)))) },
		"andnot":  func(b poisoned) { b.branch(b.Any(b.Do(ir.AndNot, b.isZero(), b.Do(ir.Not, b.active)))) },
		"product": func(b poisoned) { b.keep(b.Do(ir.Mul, b.x, b.Convert(ir.ZExt, ir.I64, b.active))) },
		"dot": func(b poisoned) {
			sum := b.Const(ir.I64.Vector(1), 0)
			b.keep(b.Op(ir.DotAdd, sum.Type, sum, b.Convert(ir.Trunc, ir.I32, b.x), b.Convert(ir.ZExt, ir.I32, b.active)))
		},
		"masked store": func(b poisoned) { b.Op(ir.StoreMasked, ir.Type{}, b.p, b.Int(0), b.x, b.active) },
	} {
		assert.NoError(t, runPoisoned(t, ir.Active, body), name)
	}
}

func TestOperationsAgreeWithTheTable(t *testing.T) {
	lanes := []uint64{0, 1, 0x7f, 0x80, 0xff, 0xff, 3, 0x81}
	t8 := ir.I8.Vector(4)
	for _, op := range []ir.Op{ir.Add, ir.Sub, ir.Mul, ir.And, ir.Or, ir.Xor, ir.Eq, ir.LtU, ir.DivS} {
		var v *ir.Value
		f := build(t, func(b *ir.Builder, p, _ *ir.Value) []*ir.Value {
			v = b.Do(op, b.Load(t8, p, b.Int(0)), b.Load(t8, p, b.Int(4)))
			return []*ir.Value{v}
		})
		got, err := interp.Run(f, interp.Slice(ir.Pack(ir.I8, lanes)), interp.Int(0))
		require.NoError(t, err)
		want, _ := ir.Eval(v, [][]uint64{lanes[:4], lanes[4:]})
		assert.Equal(t, want, got[0].Lanes, op)
	}
}

func TestOperationsAllocateNothing(t *testing.T) {
	f := build(t, func(b *ir.Builder, p, _ *ir.Value) []*ir.Value {
		b.For(b.Int(0), b.Load(i64, p, b.Int(0)), 1, nil, func(i *ir.Value, _ []*ir.Value) []*ir.Value {
			x := b.Op(ir.Bitcast, ir.I32.Vector(4), b.Do(ir.MaxS, b.Load(ir.I64.Vector(2), p, b.Int(0)), b.Splat(i, 2)))
			b.Store(b.Alloca(8), b.Int(0), b.Reduce(ir.Add, b.Shuffle([]uint64{3, 1}, x)))
			return nil
		})
		return nil
	})
	program := interp.Decode(f)
	allocations := func(trips int64) float64 {
		args := []interp.Value{interp.Slice([]int64{trips, 0}), interp.Int(0)}
		return testing.AllocsPerRun(3, func() { interp.Machine{}.Call(program, args) })
	}
	assert.Equal(t, allocations(1), allocations(100))
}

func TestReferenceBoundsAFastSum(t *testing.T) {
	f32 := ir.F32.Scalar()
	f := build(t, func(b *ir.Builder, p, _ *ir.Value) []*ir.Value {
		at := func(i int64) *ir.Value { return b.Load(f32, p, b.Int(4*i)) }
		return []*ir.Value{b.Do(ir.FAdd, b.Do(ir.FAdd, at(0), at(1)), at(2)), b.Do(ir.FDiv, at(1), at(0))}
	})
	admits := func(result int, got float32) bool {
		o := interp.Machine{Reference: true}.Call(interp.Decode(f), []interp.Value{interp.Slice([]float32{0x1p24, 1, -0x1p24}), interp.Int(0)})
		return o.AdmitsResult(result, ir.F32, interp.Float32(got))
	}
	assert.False(t, admits(0, 1), "without fast, the order is fixed")
	f.Fast = true
	assert.True(t, admits(0, 1))
	assert.False(t, admits(0, 100))
	assert.False(t, admits(1, math.Nextafter32(0x1p-24, 1)), "a division stays exact")
}

func TestReferenceAdmitsAScaleOnEachTerm(t *testing.T) {
	f32 := ir.F32.Scalar()
	f := build(t, func(b *ir.Builder, p, _ *ir.Value) []*ir.Value {
		at := func(i int64) *ir.Value { return b.Load(ir.I32.Scalar(), p, b.Int(4*i)) }
		b.Store(p, b.Int(8), b.Do(ir.Add, at(0), at(1)))
		total := b.Convert(ir.SToF, ir.F32, at(2))
		return []*ir.Value{b.Do(ir.FAdd, b.Float(f32, 1), b.Do(ir.FMul, total, b.Float(f32, 0.1))), total}
	})
	f.Fast = true
	o := interp.Machine{Reference: true}.Call(interp.Decode(f), []interp.Value{interp.Slice([]int32{1e6, -1e6, 0}), interp.Int(0)})
	assert.True(t, o.AdmitsResult(0, ir.F32, interp.Float32(1+0x1p-7)), "the terms of 1e5 are rounded")
	assert.False(t, o.AdmitsResult(0, ir.F32, interp.Float32(3)))
	assert.False(t, o.AdmitsResult(1, ir.F32, interp.Float32(0x1p-7)), "outside a sum it stays exact")
}

func TestReferenceFindsRaces(t *testing.T) {
	for name, c := range map[string]struct {
		between func(b *ir.Builder)
		reader  int64
		racy    bool
	}{
		"nothing between":         {func(*ir.Builder) {}, 1, true},
		"the writer itself":       {func(*ir.Builder) {}, 0, false},
		"a barrier":               {func(b *ir.Builder) { b.OpAux(ir.Barrier, ir.Type{}, int64(ir.WorkGroup)) }, 33, false},
		"its sub-group's barrier": {func(b *ir.Builder) { b.OpAux(ir.Barrier, ir.Type{}, int64(ir.SubGroup)) }, 1, false},
		"another's barrier":       {func(b *ir.Builder) { b.OpAux(ir.Barrier, ir.Type{}, int64(ir.SubGroup)) }, 33, true},
	} {
		f := build(t, func(b *ir.Builder, _, p *ir.Value) []*ir.Value {
			id := b.Op(ir.LocalID, i64)
			b.If(b.DoInt(ir.Eq, id, 0), func() []*ir.Value { b.Store(p, b.Int(0), id); return nil }, nil)
			c.between(b)
			b.If(b.DoInt(ir.Eq, id, c.reader), func() []*ir.Value { b.Load(i64, p, b.Int(0)); return nil }, nil)
			return nil
		})
		o := interp.Machine{Reference: true}.CallItems(interp.Decode(f), &groupframe.Frame{Size: [3]int64{40, 1, 1}}, []interp.Value{interp.Slice([]int64{0})})
		require.NoError(t, o.Err)
		assert.Equal(t, c.racy, o.Unspecified, name)
	}
}
