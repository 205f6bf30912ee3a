package pipeline_test

import (
	"go/token"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen/internal/backend/amd64"
	"github.com/lanes/lanes/gen/internal/backend/arm64"
	"github.com/lanes/lanes/gen/internal/backend/target"
	"github.com/lanes/lanes/gen/internal/front"
	"github.com/lanes/lanes/gen/internal/pipeline"
	"github.com/lanes/lanes/gen/internal/source/load"
	"github.com/lanes/lanes/internal/isa"
)

// The kernels' own tests would pass with slower instructions too.
func TestTablesAndFieldsGetTheirInstructions(t *testing.T) {
	program, err := load.Packages(load.Config{}, "../test/kerneltest/testdata/tables", "../../../examples/base64")
	require.NoError(t, err)
	avx2, icelake, neon := amd64.AVX2(), amd64.AVX512().With(isa.VBMI|isa.GFNI), arm64.NEON()
	type want struct {
		target     *target.Target
		has, lacks string
	}
	wants := map[string][]want{
		"decode":      {{avx2, "VPMADDWD", "VPACK"}, {icelake, "VPERMI2B", "VPACK"}, {neon, "TBX_16B_X2", "UXTL"}},
		"encode":      {{avx2, "VPSUBUSB", "VPACK"}, {icelake, "VPMULTISHIFTQB", "VPSHUFB"}, {neon, "TBL_16B_X4", "UXTL"}},
		"fromHex":     {{avx2, "VPMADDUBSW", "VPINSRB"}},
		"translate":   {{avx2, "VPSHUFB", "VPINSRB"}, {icelake, "VGF2P8AFFINEQB", "VPSHUFB"}, {neon, "TBX_16B_X4", "UMOV"}},
		"unpackBytes": {{avx2, "VPMULLW", "VPACK"}},
		"unpackPairs": {{icelake, "VPERMB", "VPSRLVQ"}},
	}
	for _, pkg := range program.Roots {
		for _, mark := range pkg.Marks {
			name := mark.Func.Name()
			for _, w := range wants[name] {
				lowered, err := front.New(program, pkg.Types).Lower(front.Request{Func: mark.Func})
				require.NoError(t, err)
				prepared, err := pipeline.Prepare(lowered.Func)
				require.NoError(t, err)
				code, _, err := pipeline.Compile(prepared, w.target, target.Link{Symbol: "f", Panic: "p", Yield: "y", Line: func(token.Pos) string { return "" }}, nil)
				require.NoError(t, err)
				assert.True(t, strings.Contains(code.Text, w.has), "%s on %s lacks %s", name, w.target.ISA, w.has)
				assert.False(t, strings.Contains(code.Text, w.lacks), "%s on %s has %s", name, w.target.ISA, w.lacks)
			}
			delete(wants, name)
		}
	}
	assert.Empty(t, wants)
}
