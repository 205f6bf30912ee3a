package ranges_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen/internal/analysis/ranges"
	"github.com/lanes/lanes/gen/internal/ir"
)

// Bounds checks are dropped on the word of these ranges, so each must hold every value that can occur.
func TestRangesHoldEveryResult(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 40000 {
		k, op := ir.I8+ir.Kind(r.IntN(4)), ir.Add+ir.Op(r.IntN(int(ir.BitReverse-ir.Add+1)))
		f := ir.NewFunc("ranges", 0)
		b := ir.NewBuilder(f)
		var args []*ir.Value
		var lanes [][]uint64
		for range op.Arity() {
			x, y := k.Signed(r.Uint64())>>r.IntN(k.Bits()), k.Signed(r.Uint64())>>r.IntN(k.Bits())
			lo, hi := min(x, y), max(x, y)
			args = append(args, b.DoInt(ir.MinS, b.DoInt(ir.MaxS, b.Param(f.Body, k.Scalar()), lo), hi))
			inside := min(max([]int64{lo, hi, 0, -1, 1, lo/2 + hi/2}[r.IntN(6)], lo), hi)
			lanes = append(lanes, []uint64{k.Wrap(uint64(inside))})
		}
		v := b.Do(op, args...)
		if result, ok := ir.Eval(v, lanes); ok {
			found := ranges.Analyze(f).Of(v)
			require.True(t, ranges.Exactly(k.Signed(result[0])).In(found), "%s%x gives %x, outside %v", f, lanes, result, found)
		}
	}
}

// A loop that is taken for short does not poll.
func TestTripsInPlaceHeedTheBranchAround(t *testing.T) {
	for _, c := range []struct {
		op          ir.Op
		limitFirst  bool
		then, other int64
	}{{ir.LtS, false, 8, 64}, {ir.LeS, false, 9, 64}, {ir.LtS, true, 64, 9}, {ir.LeS, true, 64, 8}} {
		f := ir.NewFunc("trips", 0)
		b := ir.NewBuilder(f)
		x, y := b.Convert(ir.ZExt, ir.I64, b.Param(f.Body, ir.I8.Scalar())), b.Int(33)
		var loops []*ir.Value
		n := x
		arm := func() []*ir.Value {
			loops = append(loops, b.For(b.Int(0), n, 4, nil, func(*ir.Value, []*ir.Value) []*ir.Value { return nil }))
			return nil
		}
		if c.limitFirst {
			x, y = y, x
		}
		b.If(b.Do(c.op, x, y), arm, arm)
		intervals := ranges.Analyze(f)
		require.Equal(t, [2]int64{c.then, c.other}, [2]int64{intervals.TripsInPlace(loops[0]), intervals.TripsInPlace(loops[1])}, "%+v", c)
	}
}

// A loop that is taken for a remainder may get a single masked iteration, so the bound must hold.
func TestTripsInPlaceBoundARemainder(t *testing.T) {
	f := ir.NewFunc("trips", 0)
	b := ir.NewBuilder(f)
	loop := func(start, end *ir.Value, step int64) *ir.Value {
		return b.For(start, end, step, nil, func(*ir.Value, []*ir.Value) []*ir.Value { return nil })
	}
	wild := b.Param(f.Body, ir.I64.Scalar())
	n := b.Convert(ir.ZExt, ir.I64, b.Param(f.Body, ir.I32.Scalar()))
	wholes := func(n *ir.Value, d int64) *ir.Value { return b.DoInt(ir.Mul, b.DoInt(ir.DivS, n, d), d) }
	short := map[*ir.Value]int64{
		loop(loop(b.Int(0), b.DoInt(ir.Sub, n, 7), 8).Final, n, 1):              7,
		loop(wholes(n, 12), n, 1):                                               11,
		loop(n, b.Do(ir.MinS, b.DoInt(ir.Add, n, 5), b.DoInt(ir.Mul, n, 2)), 2): 3,
	}
	long := []*ir.Value{
		loop(loop(b.Int(0), b.DoInt(ir.DivS, n, 2), 8).Final, n, 1),
		loop(loop(b.Int(0), b.DoInt(ir.Sub, wild, 7), 8).Final, b.DoInt(ir.Add, wild, 1), 1), // the end may wrap
		loop(b.DoInt(ir.Mul, b.DoInt(ir.DivS, n, 8), 4), n, 1),
	}
	intervals := ranges.Analyze(f)
	for v, want := range short {
		require.Equal(t, want, intervals.TripsInPlace(v), v.Describe())
	}
	for _, v := range long {
		require.Greater(t, intervals.TripsInPlace(v), int64(1<<30), v.Describe())
	}
}
