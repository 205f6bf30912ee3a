package isa

import (
	"errors"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A program only warns of a LANES_ISA that it cannot obey. With this test, a run of the suite fails.
func TestTheFirstChoiceIsTheOneAskedForOrTheBest(t *testing.T) {
	require.NoError(t, EnvErr())
	want := os.Getenv(EnvVar)
	if want == "" {
		want = available[len(available)-1].String()
	}
	bundle, err := Find(want)
	require.NoError(t, err)
	assert.Equal(t, bundle, Bundle{want, Active(), ActiveFeatures()})
}

// The compiler skips the bundles that have all that a richer one's code needs, which is sound only for a chain.
func TestEachBundleIncludesThoseBeforeIt(t *testing.T) {
	for _, level := range []Level{AVX2, AVX512, NEON} {
		chain := level.Bundles()
		assert.Zero(t, chain[0].Features)
		for i, poorer := range chain[:len(chain)-1] {
			assert.True(t, chain[i+1].Features.Has(poorer.Features) && chain[i+1].Features != poorer.Features, poorer.Name)
		}
	}
}

func TestFindSaysWhyItRefuses(t *testing.T) {
	_, err := Find("sse2")
	assert.ErrorContains(t, err, "unknown ISA")
	_, onAMD64 := Find("avx2")
	_, onARM64 := Find("neon")
	assert.ErrorContains(t, errors.Join(onAMD64, onARM64), "not available")
}

func TestABundleNeedsItsInstructionsButNotItsTuning(t *testing.T) {
	defer func(levels []Level, found Features) { available, features = levels, found }(available, features)
	available, features = []Level{PureGo, AVX2, AVX512}, icelake|BF16
	_, err := Find("sapphirerapids")
	assert.NoError(t, err)
	_, err = Find("alderlake")
	assert.ErrorContains(t, err, "not available")
}
