package simplify_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen/internal/backend/target"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/simplify"
)

// evaluate computes a value of a function without control flow, whose one parameter is x.
func evaluate(t *testing.T, v *ir.Value, x []uint64) []uint64 {
	if v.Op == ir.Param {
		return x
	}
	var args [][]uint64
	for _, arg := range v.Args {
		args = append(args, evaluate(t, arg, x))
	}
	lanes, ok := ir.Eval(v, args)
	require.True(t, ok, v.Describe())
	return lanes
}

// nearMultiples returns the values at which a wrong multiplier shows first: around the greatest
// multiples of d, signed and unsigned, and around the ends of the range.
func nearMultiples(k ir.Kind, d uint64) (values []uint64) {
	top, half := k.Wrap(math.MaxUint64), uint64(k.MaxInt())
	for _, x := range []uint64{0, d, -d, half, top, top / d * d, half / d * d, -(half / d * d)} {
		values = append(values, k.Wrap(x-1), k.Wrap(x), k.Wrap(x+1))
	}
	return values
}

func TestDivisionByConstantNeedsNoDivision(t *testing.T) {
	for k := ir.I8; k <= ir.I64; k++ {
		for _, divisor := range []int64{2, 3, 5, 7, 9, 10, 14, 25, 64, 127, -1, -2, -7, -100, k.MaxInt(), k.MinInt(), k.MaxInt() / 3} {
			x := nearMultiples(k, k.Wrap(uint64(divisor)))
			for op := ir.DivS; op <= ir.RemU; op++ {
				for _, mask := range []int64{-1, k.MaxInt() >> (k.Bits() / 2)} {
					f := ir.NewFunc("divide", 0)
					b := ir.NewBuilder(f)
					f.Body.Out = []*ir.Value{b.DoInt(op, b.DoInt(ir.And, b.Param(f.Body, k.Vector(len(x))), mask), divisor)}
					reduced := simplify.ReduceStrength(f, target.Traits{})
					require.False(t, reduced.Body.Has(op.Is), "%s", reduced)
					require.Equal(t, evaluate(t, f.Body.Out[0], x), evaluate(t, reduced.Body.Out[0], x), "%s", f)
				}
			}
		}
	}
}
