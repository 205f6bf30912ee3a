package preempt

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen/internal/ir"
)

// nest returns so many loops of up to 127 trips, inside one of any length. With breaks, each is inside a loop that it leaves at once.
func nest(depth int, breaks bool) *ir.Func {
	f := ir.NewFunc("nest", 0)
	b := ir.NewBuilder(f)
	x, n := b.Param(f.Body, ir.Ptr.Scalar()), b.Param(f.Body, ir.I64.Scalar())
	var level func(left int, end *ir.Value)
	level = func(left int, end *ir.Value) {
		b.For(b.Int(0), end, 1, nil, func(i *ir.Value, _ []*ir.Value) []*ir.Value {
			switch {
			case left == 0:
				b.Store(x, b.Int(0), i)
			case breaks:
				b.Loop(nil, func([]*ir.Value) []*ir.Value {
					level(left-1, b.DoInt(ir.And, n, 127))
					b.Exit(b.DoInt(ir.Ne, n, 0))
					return nil
				})
			default:
				level(left-1, b.DoInt(ir.And, n, 127))
			}
			return nil
		})
	}
	level(depth, n)
	return f
}

// run returns the operations that r runs, and the fuel that it spends, if each For makes 127 trips and each Loop leaves on its first.
func run(r *ir.Region) (operations, fuel float64) {
	for _, v := range r.Ops {
		operations++
		switch v.Op {
		case ir.Exit:
			return operations, fuel
		case ir.Poll:
			cost, _ := v.Args[0].Int()
			fuel += float64(cost)
		case ir.For, ir.Loop:
			trips := 1.0
			if v.Op == ir.For {
				trips = 127
			}
			inner, spent := run(v.Body())
			operations, fuel = operations+trips*inner, fuel+trips*spent
		}
	}
	return operations, fuel
}

func TestFuelKeepsUpAtAnyDepth(t *testing.T) {
	for _, breaks := range []bool{false, true} {
		for depth := range 9 {
			t.Run(fmt.Sprint(depth, breaks), func(t *testing.T) {
				operations, fuel := run(Run(nest(depth, breaks)).Body)
				require.GreaterOrEqual(t, fuel*discount, operations)
			})
		}
	}
}
