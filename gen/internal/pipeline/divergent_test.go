package pipeline_test

import (
	"go/types"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen/internal/backend/amd64"
	"github.com/lanes/lanes/gen/internal/backend/target"
	"github.com/lanes/lanes/gen/internal/front"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass"
	"github.com/lanes/lanes/gen/internal/pipeline"
	"github.com/lanes/lanes/gen/internal/source/load"
)

// The results of these kernels are tested where they are.
const divergentKernels = load.ModulePath + "/gen/internal/test/kerneltest/testdata/divergent"

var divergentProgram = sync.OnceValues(func() (*load.Program, error) { return load.Packages(load.Config{}, divergentKernels) })

// usualVectorOps returns the operations of a kernel that make vectors, outside its cold branches, once it is vectorised.
func usualVectorOps(t *testing.T, name string, typeArgs ...types.Type) (ops []*ir.Value) {
	program, err := divergentProgram()
	require.NoError(t, err)
	fn := program.Lookup(divergentKernels, name).(*types.Func)
	lowered, err := front.New(program, fn.Pkg()).Lower(front.Request{Func: fn, TypeArgs: typeArgs, ISA: "avx512", Fast: true})
	require.NoError(t, err)
	prepared, err := pipeline.Prepare(lowered.Func)
	require.NoError(t, err)
	var visit func(r *ir.Region)
	visit = func(r *ir.Region) {
		for _, v := range r.Ops {
			if v.Type.IsVector() && v.Op != ir.Const {
				ops = append(ops, v)
			}
			for _, inner := range v.Regions {
				if inner.Role != ir.Cold {
					visit(inner)
				}
			}
		}
	}
	_, _, err = pipeline.Finish(prepared, amd64.AVX512(), func(_ *target.Target, stages []pass.Stage) error {
		visit(stages[0].Func.Body)
		return nil
	})
	require.NoError(t, err)
	require.NotEmpty(t, ops, "%s has no vector code", name)
	return ops
}

// gathered returns the sizes of the elements that a kernel gathers.
func gathered(t *testing.T, name string, typeArgs ...types.Type) map[int]bool {
	sizes := map[int]bool{}
	for _, v := range usualVectorOps(t, name, typeArgs...) {
		if v.Op == ir.Gather {
			sizes[v.Type.Kind.Size()] = true
		}
	}
	return sizes
}

func TestWhatItemsShareIsNotGathered(t *testing.T) {
	for _, name := range []string{"subGroupWalks", "groupWalks", "broadcastSteers", "rowSums"} {
		assert.Empty(t, gathered(t, name), name)
	}
}

func TestNeighboursAreGatheredTogether(t *testing.T) {
	assert.Equal(t, map[int]bool{2: true}, gathered(t, "interpolate", types.Typ[types.Uint8]))
	assert.Equal(t, map[int]bool{8: true, 4: true}, gathered(t, "fields"))
	assert.NotContains(t, gathered(t, "wrappingIndex"), 8)
	assert.NotContains(t, gathered(t, "wrappingOffset"), 8)
}

func TestSincosStaysInFloat32(t *testing.T) {
	for _, v := range usualVectorOps(t, "rotate") {
		assert.NotEqual(t, ir.F64, v.Type.Kind, v.Describe())
	}
}

func TestAFoldOfUnknownLengthLeavesTheLanesToTheLoopAround(t *testing.T) {
	assert.True(t, slices.ContainsFunc(usualVectorOps(t, "harmonics"), func(v *ir.Value) bool {
		return v.Op == ir.Load && v.Region.Loop() != nil || v.Op == ir.LoadMasked // only the outer loop loads
	}))
}

// The logarithm in Pow has its only division.
func TestAnInvariantLogarithmLeavesItsLoop(t *testing.T) {
	divisions := 0
	for _, v := range usualVectorOps(t, "powerSums") {
		if v.Op == ir.FDiv {
			divisions++
			assert.True(t, v.Region.Loop().Has((*ir.Value).IsLoop), "the division is in the inner loop")
		}
	}
	assert.Positive(t, divisions)
}
