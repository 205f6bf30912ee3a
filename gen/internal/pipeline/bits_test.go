package pipeline_test

import (
	"go/token"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen/internal/backend/amd64"
	"github.com/lanes/lanes/gen/internal/backend/target"
	"github.com/lanes/lanes/gen/internal/front"
	"github.com/lanes/lanes/gen/internal/pipeline"
	"github.com/lanes/lanes/gen/internal/source/load"
	"github.com/lanes/lanes/internal/isa"
)

func TestBitKernelsGetTheirInstructions(t *testing.T) {
	program, err := load.Packages(load.Config{}, "../test/kerneltest/testdata/idioms")
	require.NoError(t, err)
	pkg := program.Roots[0]
	avx2, icelake := amd64.AVX2(), amd64.AVX512().With(amd64.AVX512().PoorestWith(isa.VBMI2).Features)
	for _, c := range []struct {
		kernel      string
		target      *target.Target
		has, hasNot string
	}{
		{"commonBits", icelake, "VPOPCNTQ", "VPSHUFB"},
		{"commonBits", avx2, "VPANDN", "VPOPCNT"}, // a carry-save adder
		{"weights", icelake, "VPOPCNTW", "VPSHUFB"},
		{"withoutSpaces", icelake, "VPCOMPRESSB", "VPCOMPRESSD"},
		{"withGaps", icelake, "VPEXPANDB", "VPEXPANDD"},
		{"sumOfPresent", amd64.AVX512(), "VPEXPANDD", "VPEXPANDQ"},
		{"cleared", avx2, "MOVQ $0", "MOVB $0"},
		{"shiftedWords", icelake, "VPSHLDQ $13", "VPSRLQ"},
		{"firstPositions", icelake, "VPCOMPRESSB", "VMOVDQU8 Z"}, // no masked store
		{"steppedBases", avx2, "VPADDD", "LEAL"},
	} {
		mark := pkg.Marks[slices.IndexFunc(pkg.Marks, func(m *load.Mark) bool { return m.Func.Name() == c.kernel })]
		lowered, err := front.New(program, pkg.Types).Lower(front.Request{Func: mark.Func, ISA: c.target.ISA})
		require.NoError(t, err)
		prepared, err := pipeline.Prepare(lowered.Func)
		require.NoError(t, err)
		code, _, err := pipeline.Compile(prepared, c.target, target.Link{Symbol: "f", Panic: "p", Yield: "y", Line: func(token.Pos) string { return "" }}, nil)
		require.NoError(t, err)
		assert.True(t, strings.Contains(code.Text, c.has) && !strings.Contains(code.Text, c.hasNot),
			"%s on %s must have %s and no %s:\n%s", c.kernel, c.target.ISA, c.has, c.hasNot, code.Text)
	}
}
