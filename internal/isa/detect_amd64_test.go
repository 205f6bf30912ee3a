//go:build !purego && !race

package isa

import (
	"slices"
	"strings"
	"testing"

	other "github.com/klauspost/cpuid/v2"
	"github.com/stretchr/testify/assert"
)

func cpuWithout(missing ...Feature) cpu {
	c := cpu{saved: avx512State}
	for i := range c.words {
		c.words[i] = ^uint32(0)
	}
	for _, f := range missing {
		c.words[f.word] &^= 1 << f.bit
	}
	return c
}

func TestAVX512IsOffOnMacOS(t *testing.T) {
	t.Setenv("GODEBUG", "")
	assert.Equal(t, []Level{PureGo, AVX2, AVX512}, cpuWithout().levels("linux"))
	assert.Equal(t, []Level{PureGo, AVX2}, cpuWithout().levels("darwin"))
}

func TestOneMissingFeatureRulesOutItsLevel(t *testing.T) {
	t.Setenv("GODEBUG", "")
	for _, feature := range Features[AVX2] {
		assert.Equal(t, []Level{PureGo}, cpuWithout(feature).levels("linux"), feature)
	}
	for _, feature := range Features[AVX512] {
		assert.Equal(t, []Level{PureGo, AVX2}, cpuWithout(feature).levels("linux"), feature)
	}
}

func TestALevelNeedsItsRegistersSaved(t *testing.T) {
	t.Setenv("GODEBUG", "")
	c := cpuWithout()
	for saved, best := range map[uint32]Level{0: PureGo, 0x03: PureGo, 0x07: AVX2, 0x67: AVX2, 0xe7: AVX512} {
		c.saved = saved
		assert.Equal(t, best, slices.Max(c.levels("linux")), saved)
	}
}

func TestGathersAreFastOnlyOnIntelWithFP16(t *testing.T) {
	t.Setenv("GODEBUG", "")
	fast := func(intel bool, missing ...Feature) bool {
		c := cpuWithout(missing...)
		c.intel = intel
		return c.gathersFast()
	}
	assert.True(t, fast(true))
	assert.False(t, fast(true, fp16))
	assert.False(t, fast(false))
}

func TestAnotherLibraryFindsTheSameFeatures(t *testing.T) {
	t.Setenv("GODEBUG", "")
	assert.Equal(t, other.CPU.IsVendor(other.Intel), host.intel)
	for _, feature := range slices.Concat(Features[AVX2], Features[AVX512], []Feature{ByteDotFeature, fp16}) {
		id := other.ParseFeature(strings.Replace(feature.Name, "fma", "fma3", 1))
		assert.NotEqual(t, other.FeatureID(other.UNKNOWN), id, feature)
		if other.CPU.Supports(id) || host.saved&avx512State == avx512State {
			assert.Equal(t, other.CPU.Supports(id), host.has(0, feature), feature)
		}
	}
}
