package front_test

import (
	"errors"
	"reflect"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen/internal/front/testdata/samples"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/ir/interp"
)

func TestPlainGoKeepsItsMeaning(t *testing.T) {
	forEach(t, slices.Concat(samples.Control, samples.Counted, samples.Uncounted, samples.Data, samples.Calls, samples.Closures), agreesWithSource)
}

func agreesWithSource(t *testing.T, s subject) {
	params, finished := slices.Collect(s.source.Type().Ins()), 0
	for seed := range 60 {
		got := inputs(params, seed)
		for result := range s.source.Type().Outs() {
			got = append(got, reflect.New(result).Elem())
		}
		results := got[len(params):]
		out, err := interp.Machine{StepLimit: 200_000}.Run(s.Func, s.arguments(got, results)...)
		if errors.Is(err, interp.ErrStepLimit) && seed%3 == 2 {
			continue // the source may take as long
		}
		for i, v := range out {
			copy(rawBytes(results[s.Returned[i]]), ir.Pack(s.Func.Body.Out[i].Type.Kind, v.Lanes))
		}
		want, panicked := callSource(s.source, inputs(params, seed))
		if s.sameOutcome(t, seed, want, got, panicked, err) {
			finished++
		}
	}
	require.Greater(t, finished, 2, "the sample nearly always panics")
}

func callSource(f reflect.Value, args []reflect.Value) (all []reflect.Value, panicked any) {
	defer func() { panicked = recover() }()
	return append(args, f.Call(args)...), nil
}

func holds(f *ir.Func, op ir.Op) bool {
	return f.Body.Has(func(v *ir.Value) bool { return v.Op == op })
}

// isCold reports whether v lies in a branch that is rarely taken, such as the cautious copy of a loop.
func isCold(v *ir.Value) bool {
	return v.Region.Owner != nil && (v.Region.Role == ir.Cold || isCold(v.Region.Owner))
}

func TestCountedLoopsBecomeFor(t *testing.T) {
	forEach(t, samples.Counted, func(t *testing.T, s subject) {
		require.False(t, s.Func.Body.Has(func(v *ir.Value) bool { return v.Op == ir.Loop && !isCold(v) }), "%s", s.Func)
		s.Func.Body.Walk(func(v *ir.Value) { require.True(t, v.Mode != ir.Marked || v.Aux == 1) })
	})
}

func TestPointersToLocalsNeedNoMemory(t *testing.T) {
	for _, name := range []string{"pointerReceivers", "swapThroughPointers", "structValues"} {
		s := lower(t, name, false)
		require.False(t, holds(s.Func, ir.Alloca), "%s", s.Func)
	}
}

func TestLeavingALoopIsAnExit(t *testing.T) {
	s := lower(t, "indexOf", false)
	s.Func.Body.Walk(func(v *ir.Value) {
		if v.Op == ir.For {
			require.Equal(t, ir.Marked, v.Mode)
			require.Len(t, v.Exits(), 1)
			require.False(t, v.Has(func(v *ir.Value) bool { return v.Op == ir.If }), "%s", s.Func)
			require.Equal(t, v.Body().Params, v.Body().Out, "nothing is carried")
		}
	})
}

func TestHeadersAndFieldsLeaveTheirLoop(t *testing.T) {
	s := lower(t, "scaleMatrix", false)
	s.Func.Body.Walk(func(v *ir.Value) {
		if v.Op == ir.For {
			require.False(t, v.Has(func(v *ir.Value) bool { return v.Op == ir.Load && v.Type.Kind != ir.F32 }), "%s", s.Func)
		}
	})
}

func TestFastMathKeepsFloat32(t *testing.T) {
	s := lower(t, "fastExp", true)
	require.False(t, s.Func.Body.Has(func(v *ir.Value) bool { return v.Type.Kind == ir.F64 }), "%s", s.Func)
	out, err := interp.Run(s.Func, interp.Float32(-1))
	require.NoError(t, err)
	require.InDelta(t, 2.7182818, ir.F32.Float(out[0].Lanes[0]), 1e-6)
}

func TestActiveISAIsAConstant(t *testing.T) {
	s := lower(t, "widthOfISA", false)
	require.True(t, s.UsesISA)
	require.True(t, s.Func.Body.Out[0].Is(8), "%s", s.Func)
	require.False(t, lower(t, "indexOf", false).UsesISA)
}

func TestVectorsKeepTheirMeaning(t *testing.T) { forEach(t, samples.Vectors, agreesWithSource) }
