package peel_test

import (
	"go/types"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen/internal/front"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/ir/interp"
	"github.com/lanes/lanes/gen/internal/pass/peel"
	"github.com/lanes/lanes/gen/internal/pass/simplify"
	"github.com/lanes/lanes/gen/internal/source/load"
)

// A lead-in that never ended would give right results too, so comparing with the source cannot show this.
func TestTheMarkedLoopTakesOver(t *testing.T) {
	const loops = load.ModulePath + "/gen/internal/pass/peel/testdata/loops"
	program, err := load.Packages(load.Config{}, loops)
	require.NoError(t, err)
	x := []int32{5, 4, 6, 7, 1, 9, 8, 2, 3, 7}
	for name, want := range map[string]int64{
		"FirstTrip": 1, "Flag": 4, "Count": 4, "Key": 1, "SentinelAndKey": 2, "Chained": 3, "AfterMarker": 0,
	} {
		fn := program.Lookup(loops, name).(*types.Func)
		lowered, err := front.New(program, fn.Pkg()).Lower(front.Request{Func: fn, ISA: "avx2"})
		require.NoError(t, err)
		f := peel.Run(simplify.Run(lowered.Func))
		f.Body.Out = nil
		f.Body.Walk(func(v *ir.Value) {
			if v.Mode == ir.Marked {
				f.Body.Out = append(f.Body.Out, v.Start())
			}
		})
		size := interp.Int(int64(len(x)))
		starts, err := interp.Run(f, interp.Slice(x), size, size)
		require.NoError(t, err)
		require.Len(t, starts, 1, name)
		assert.Equal(t, want, starts[0].Int(), name)
	}
}
