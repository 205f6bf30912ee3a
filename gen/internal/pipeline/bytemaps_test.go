package pipeline_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen/internal/backend/amd64"
	"github.com/lanes/lanes/gen/internal/backend/target"
	"github.com/lanes/lanes/gen/internal/front"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pipeline"
	"github.com/lanes/lanes/gen/internal/source/load"
	"github.com/lanes/lanes/internal/isa"
)

func TestLoopsThatMoveTheBitsOfBytesUseGFNI(t *testing.T) {
	const affine = "VGF2P8AFFINEQB"
	wanted := map[string]string{
		"swapBits": affine, "reverseBits": affine, "grayCode": affine, "shiftSigned": affine, "rotateBytes": affine,
		"shiftEach": "VGF2P8MULB VPADDUSB VPAND VPSHUFB",
	}
	program, err := load.Packages(load.Config{}, "../test/kerneltest/testdata/idioms")
	require.NoError(t, err)
	pkg := program.Roots[0]
	for _, mark := range pkg.Marks {
		name := mark.Func.Name()
		if wanted[name] == "" {
			continue
		}
		lowered, err := front.New(program, pkg.Types).Lower(front.Request{Func: mark.Func})
		require.NoError(t, err)
		assert.Equal(t, wanted[name], instructionsOnBytes(t, lowered.Func, amd64.AVX2().With(isa.GFNI)), name)
		delete(wanted, name)
	}
	assert.Empty(t, wanted)
}

// instructionsOnBytes lists those that the loops of f have for whole registers of bytes.
func instructionsOnBytes(t *testing.T, f *ir.Func, tgt *target.Target) string {
	prepared, err := pipeline.Prepare(f)
	require.NoError(t, err)
	finished, _, err := pipeline.Finish(prepared, tgt, nil)
	require.NoError(t, err)
	names := map[string]bool{}
	finished.Body.Walk(func(v *ir.Value) {
		if v.Op == ir.Native && v.Region.Loop() != nil && v.Type == ir.I8.Vector(tgt.VectorBytes) {
			names[v.Name] = true
		}
	})
	return strings.Join(slices.Sorted(maps.Keys(names)), " ")
}
