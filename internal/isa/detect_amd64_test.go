//go:build !purego && !race

package isa

import (
	"slices"
	"strings"
	"testing"

	other "github.com/klauspost/cpuid/v2"
	"github.com/stretchr/testify/assert"
)

func cpuWithout(missing ...cpuidBit) cpu {
	c := cpu{saved: avx512State}
	for i := range c.words {
		c.words[i] = ^uint32(0)
	}
	for _, at := range missing {
		c.words[at.word] &^= 1 << at.bit
	}
	return c
}

func TestAVX512OnMacOSNeedsTheKernelThatKeepsTheMasks(t *testing.T) {
	t.Setenv("GODEBUG", "")
	best := func(xcr0 uint32, release string, offered bool) Level {
		c := cpuWithout()
		c.saved = savedByDarwin(xcr0, release, offered)
		return slices.Max(c.levels())
	}
	for release, want := range map[string]Level{
		"": AVX2, "19.6.0": AVX2, "20.10.0": AVX2, "21.2.9": AVX2, "21.3.0": AVX512, "21.10.0": AVX512, "22.0.0": AVX512,
	} {
		assert.Equal(t, want, best(0x07, release, true), release)
		assert.Equal(t, want, best(0xe7, release, true), release)
	}
	assert.Equal(t, AVX2, best(0x07, "22.0.0", false))
}

func TestOneMissingRequirementRulesOutItsLevel(t *testing.T) {
	t.Setenv("GODEBUG", "")
	for _, required := range Requirements[AVX2] {
		assert.Equal(t, []Level{PureGo}, cpuWithout(required.at).levels(), required)
	}
	for _, required := range Requirements[AVX512] {
		assert.Equal(t, []Level{PureGo, AVX2}, cpuWithout(required.at).levels(), required)
	}
}

func TestALevelNeedsItsRegistersSaved(t *testing.T) {
	t.Setenv("GODEBUG", "")
	c := cpuWithout()
	for saved, best := range map[uint32]Level{0: PureGo, 0x03: PureGo, 0x07: AVX2, 0x67: AVX2, 0xe7: AVX512} {
		c.saved = saved
		assert.Equal(t, best, slices.Max(c.levels()), saved)
	}
}

func TestGathersAreFastOnlyOnIntelWithFP16(t *testing.T) {
	fast := func(intel bool, missing ...cpuidBit) bool {
		c := cpuWithout(missing...)
		c.intel = intel
		return c.has(FastGather)
	}
	assert.True(t, fast(true))
	assert.False(t, fast(true, fp16))
	assert.False(t, fast(false))
}

func TestAnotherLibraryFindsTheSameFeatures(t *testing.T) {
	assert.Equal(t, other.CPU.IsVendor(other.Intel), host.intel)
	found := map[string]bool{"avx512fp16": host.isSet(fp16)}
	for _, required := range slices.Concat(Requirements[AVX2], Requirements[AVX512]) {
		found[required.Name] = host.isSet(required.at)
	}
	for _, extension := range Extensions {
		if extension.Feature < PMULL {
			found[extension.Setting] = host.has(extension.Feature)
		}
	}
	for name, ours := range found {
		id := other.ParseFeature(strings.NewReplacer("fma", "fma3", "vpclmulqdq", "vpclmulqdq", "pclmulqdq", "clmul").Replace(name))
		assert.NotEqual(t, other.FeatureID(other.UNKNOWN), id, name)
		if other.CPU.Supports(id) || host.saved&avx512State == avx512State {
			assert.Equal(t, other.CPU.Supports(id), ours, name)
		}
	}
}
