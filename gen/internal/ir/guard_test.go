package ir_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen/internal/ir"
)

// checkedLoad returns the IR of x[i], with its check and its load.
func checkedLoad() (f *ir.Func, check, load *ir.Value) {
	f = ir.NewFunc("element", 0)
	b := ir.NewBuilder(f)
	x, n, i := b.Param(f.Body, ir.Ptr.Scalar()), b.Param(f.Body, ir.I64.Scalar()), b.Param(f.Body, ir.I64.Scalar())
	check = b.OpAux(ir.Check, ir.Type{}, 0, b.Do(ir.LtU, i, n), i, n)
	load = b.Guarded(check.Passed(), func() *ir.Value { return b.Load(ir.I8.Scalar(), x, i) })
	f.Body.Out = []*ir.Value{load}
	return f, check, load
}

func TestCopyKeepsItsGuard(t *testing.T) {
	f, _, _ := checkedLoad()
	copied := ir.NewCopier(f).Run(f)
	require.NoError(t, ir.Verify(copied))
	guards := copied.Body.Out[0].Guards
	require.Len(t, guards, 1)
	require.Equal(t, ir.Check, guards[0].At.Op)
	require.Same(t, copied.Body, guards[0].At.Region)
}

func TestLoadAboveItsCheckIsRejected(t *testing.T) {
	f, check, load := checkedLoad()
	c := ir.NewCopier(f)
	c.Visit = func(old *ir.Value) {
		if old == check {
			c.Copy(load)
		}
		if old != load {
			c.Copy(old)
		}
	}
	require.ErrorIs(t, ir.Verify(c.Run(f)), ir.ErrAboveGuard)
}

func TestLoadWithoutAGuardIsRejected(t *testing.T) {
	f, _, load := checkedLoad()
	load.Guards = nil
	require.ErrorIs(t, ir.Verify(f), ir.ErrNoGuard)
}

func TestLoadOutOfItsLoopIsRejected(t *testing.T) {
	f := ir.NewFunc("first", 0)
	b := ir.NewBuilder(f)
	x, n, zero := b.Param(f.Body, ir.Ptr.Scalar()), b.Param(f.Body, ir.I64.Scalar()), b.Int(0)
	var load *ir.Value
	loop := b.For(zero, n, 1, nil, func(*ir.Value, []*ir.Value) []*ir.Value {
		load = b.Guarded(b.InBounds(), func() *ir.Value { return b.Load(ir.I8.Scalar(), x, zero) })
		return nil
	})
	require.NoError(t, ir.Verify(f))
	c := ir.NewCopier(f)
	c.Visit = func(old *ir.Value) {
		if old == loop {
			c.Copy(load)
		}
		c.Copy(old)
	}
	require.ErrorIs(t, ir.Verify(c.Run(f)), ir.ErrAboveGuard)
}

func TestLanesOfAGuard(t *testing.T) {
	words, masks := ir.I32.Vector(8), ir.Bool.Vector(8)
	// Each case is given the mask of a branch, which the guard names, and that of the code around it.
	type setting struct {
		*ir.Builder
		x, values, inner, outer *ir.Value
	}
	masked := func(s setting, mask *ir.Value) { s.Op(ir.LoadMasked, words, s.x, s.Int(0), mask) }
	scalarIf := func(s setting, cond *ir.Value) {
		s.If(cond, func() []*ir.Value {
			s.Load(ir.I32.Scalar(), s.x, s.Int(0))
			return nil
		}, nil)
	}
	divide := func(s setting, mask *ir.Value) {
		s.Do(ir.DivU, s.values, s.Do(ir.Select, mask, s.values, s.Const(words, 1)))
	}
	for _, c := range []struct {
		name string
		add  func(s setting)
		want error
	}{
		{"its own mask", func(s setting) { masked(s, s.inner) }, nil},
		{"fewer lanes", func(s setting) { masked(s, s.Do(ir.Active, s.inner, s.DoInt(ir.Ne, s.values, 7))) }, nil},
		{"reversed", func(s setting) { masked(s, s.Shuffle(ir.Picks(8, 7, -1), s.inner)) }, nil},
		{"more lanes", func(s setting) { masked(s, s.outer) }, ir.ErrWrongLanes},
		{"no mask", func(s setting) { s.Load(words, s.x, s.Int(0)) }, ir.ErrWrongLanes},
		{"a scalar if a lane is active", func(s setting) { scalarIf(s, s.Any(s.inner)) }, nil},
		{"a scalar if another lane is", func(s setting) { scalarIf(s, s.Any(s.outer)) }, ir.ErrWrongLanes},
		{"a divisor of 1 elsewhere", func(s setting) { divide(s, s.inner) }, nil},
		{"any divisor in other lanes", func(s setting) { divide(s, s.outer) }, ir.ErrWrongLanes},
	} {
		t.Run(c.name, func(t *testing.T) {
			f := ir.NewFunc("lanes", 0)
			b := ir.NewBuilder(f)
			s := setting{Builder: b, x: b.Param(f.Body, ir.Ptr.Scalar()), values: b.Param(f.Body, words)}
			s.outer = b.Do(ir.Active, b.Const(masks, 1), b.DoInt(ir.Ne, s.values, 5))
			s.inner = b.Do(ir.Active, s.outer, b.DoInt(ir.Ne, s.values, 0))
			b.Guards = b.Here().In(s.inner)
			c.add(s)
			require.ErrorIs(t, ir.Verify(f), c.want)
		})
	}
}
