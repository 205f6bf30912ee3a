package restructure_test

import (
	"errors"
	"go/types"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen/internal/front"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/ir/interp"
	"github.com/lanes/lanes/gen/internal/pass"
	"github.com/lanes/lanes/gen/internal/pipeline"
	"github.com/lanes/lanes/gen/internal/source/load"
)

// The same kernels are compared with their source under test/kerneltest. That would pass if no draft ever ran.
const kernels = load.ModulePath + "/gen/internal/test/kerneltest/testdata/restructured"

func TestTransformations(t *testing.T) {
	const tile = ir.Promoted | ir.Jammed
	program, err := load.Packages(load.Config{}, kernels)
	require.NoError(t, err)
	for name, want := range map[string]ir.Transforms{
		"addToTally": ir.Promoted, "residues": ir.Promoted, "sparseDot": ir.Promoted, "sumUntilZero": ir.Promoted,
		"integrate": ir.Commoned, "resonate": ir.Commoned, "fillDown": ir.Commoned, "replaceAndCompare": ir.Reordered,
		"sumOfDistances": ir.Distributed, "smooth": ir.Distributed,
		"scaleEvery": ir.UnitStride, "subtractPivot": ir.RangeSplit, "fold": ir.RangeSplit,
		"multiplyRows": tile, "multiplyFlat": tile | ir.Interchanged, "multiplyArrays": ir.Jammed, "apply": tile,
		"sumDownColumns": ir.Interchanged, "sumDownFlat": ir.Interchanged | ir.Distributed, "sumAntidiagonals": 0,
		"clearBelow": ir.Interchanged, "markBand": ir.Interchanged, "transpose": ir.Tiled, "gram": ir.Peeled, "filterColumns": 0,
	} {
		t.Run(name, func(t *testing.T) {
			fn := program.Lookup(kernels, name).(*types.Func)
			lowered, err := front.New(program, fn.Pkg()).Lower(front.Request{Func: fn, ISA: "avx2"})
			require.NoError(t, err)
			f, err := pass.Apply(lowered.Func, pipeline.Shared())
			require.NoError(t, err)
			var got ir.Transforms
			f.Body.Walk(func(v *ir.Value) { got |= v.Transforms })
			assert.Equal(t, want.String(), (got &^ ir.Versioned).String())
			if got&ir.Versioned != 0 {
				assert.True(t, reaches(f, arguments(fn), want&^(ir.Peeled|ir.Distributed)), "ordinary arguments fail the tests")
			}
		})
	}
}

// reaches reports whether a run comes to a loop of a draft that has had some things done to it.
func reaches(f *ir.Func, args []interp.Value, done ir.Transforms) bool {
	const site = 1 << 20
	c := ir.NewCopier(f)
	c.Visit = func(old *ir.Value) {
		if old.Transforms&ir.Versioned != 0 && old.Transforms&done == done {
			c.Check(site, c.Bool(false), c.Int(0), c.Int(0))
		}
		c.Copy(old)
	}
	_, err := interp.Run(c.Run(f), args...)
	raised, ok := errors.AsType[*interp.Panic](err)
	return ok && raised.Site == site
}

// arguments returns arguments that lie apart: 32 for a number, and slices and rows that are long enough for that.
func arguments(fn *types.Func) (args []interp.Value) {
	const n, length = 32, 1100
	const bytes = length * length * 8
	size := interp.Int(length)
	for param := range fn.Signature().Params().Variables() {
		memory := make([]byte, bytes)
		switch t := param.Type().Underlying().(type) {
		case *types.Pointer:
			args = append(args, interp.Slice(memory))
		case *types.Slice:
			if _, hasRows := t.Elem().(*types.Slice); !hasRows {
				args = append(args, interp.Slice(memory), size, size)
				continue
			}
			headers := make([][3]int64, length)
			table := interp.Slice(headers)
			for i := range headers {
				headers[i] = [3]int64{1: length, 2: length}
				table.Object.SetPointer(int64(24*i), interp.Slice(memory[i*bytes/length:][:bytes/length]))
			}
			args = append(args, table, size, size)
		default:
			args = append(args, interp.Int(n))
		}
	}
	return args
}
