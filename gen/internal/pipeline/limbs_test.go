package pipeline_test

import (
	"go/types"
	"regexp"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen/internal/backend/amd64"
	"github.com/lanes/lanes/gen/internal/backend/arm64"
	"github.com/lanes/lanes/gen/internal/backend/target"
	"github.com/lanes/lanes/gen/internal/front"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pipeline"
	"github.com/lanes/lanes/gen/internal/source/load"
)

const everydayKernels = load.ModulePath + "/gen/internal/test/kerneltest/testdata/everyday"

var everydayProgram = sync.OnceValues(func() (*load.Program, error) { return load.Packages(load.Config{}, everydayKernels) })

// everyday returns the front end's IR of a kernel whose results kerneltest checks.
func everyday(t *testing.T, tgt *target.Target, name string, typeArgs ...types.Type) *ir.Func {
	program, err := everydayProgram()
	require.NoError(t, err)
	fn := program.Lookup(everydayKernels, name).(*types.Func)
	lowered, err := front.New(program, fn.Pkg()).Lower(front.Request{Func: fn, TypeArgs: typeArgs, ISA: tgt.ISA})
	require.NoError(t, err)
	return lowered.Func
}

func everydayCode(t *testing.T, tgt *target.Target, name string, typeArgs ...types.Type) string {
	prepared, err := pipeline.Prepare(everyday(t, tgt, name, typeArgs...))
	require.NoError(t, err)
	code, _, err := pipeline.Compile(prepared, tgt, target.Link{Symbol: "f", Panic: "raise", Yield: "yield"}, nil)
	require.NoError(t, err)
	return code.Text
}

func matches(pattern, text string) int {
	return len(regexp.MustCompile(pattern).FindAllString(text, -1))
}

func TestCarriesStayInTheFlag(t *testing.T) {
	for tgt, saves := range map[*target.Target]string{amd64.AVX2(): `\tSETC`, arm64.NEON(): `\tCSET`} {
		assert.Zero(t, matches(saves, everydayCode(t, tgt, "foldPieces")), tgt.ISA)
		assert.Equal(t, 1, matches(saves, everydayCode(t, tgt, "subtractModulo")), "only the borrow is a value on %s", tgt.ISA)
		const fourLinks = `(\t(ADC|SB[BC])[QS] .*\n(\t(MOV|ADD R).*\n)*){4}`
		assert.Regexp(t, fourLinks, everydayCode(t, tgt, "addLong"))
		assert.Regexp(t, fourLinks, everydayCode(t, tgt, "subtractLong"))
	}
}

func TestALoopThatPassesACarryGains(t *testing.T) {
	for name, gains := range map[string]bool{"addLong": true, "subtractModulo": true, "foldPieces": false, "addOwnSum": false} {
		assert.Equal(t, gains, pipeline.ChainsCarries(everyday(t, amd64.AVX2(), name)), name)
	}
}

func TestCarriedLimbsTakeOneMultiplication(t *testing.T) {
	code := everydayCode(t, amd64.AVX512(), "powerLimbs")
	assert.Contains(t, code, "VPMULUDQ")
	assert.NotRegexp(t, `VPMULLQ|VPMOVQD`, code)
}

func TestSixteenRowsAreTransposedInFourSteps(t *testing.T) {
	assert.Equal(t, 4*16, matches(`\tV(PUNPCK|SHUF|INSERT|PERM|PBLEND|EXTRACT)`, everydayCode(t, amd64.AVX512(), "transposeWords")))
}

func TestPartOfAVectorIsLoadedWithoutALoop(t *testing.T) {
	assert.NotContains(t, everydayCode(t, amd64.AVX2(), "padBlock", types.Typ[types.Uint8]), "TZCNT")
	assert.NotContains(t, everydayCode(t, arm64.NEON(), "padBlock", types.Typ[types.Int16]), "RBIT")
}

func TestLoopsOverConstantTablesAreUnrolled(t *testing.T) {
	assert.NotContains(t, everydayCode(t, amd64.AVX512(), "carryLimbs"), "IMUL", "no remainder is left for run time")
	assert.Equal(t, 16, matches(`\tVPMULUDQ`, everydayCode(t, amd64.AVX512(), "mixWindows")))
}
