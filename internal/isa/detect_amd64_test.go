//go:build !purego && !race

package isa

import (
	"slices"
	"testing"

	"github.com/klauspost/cpuid/v2"
	"github.com/stretchr/testify/assert"
)

func cpuWithout(missing ...cpuid.FeatureID) *cpuid.CPUInfo {
	cpu := new(cpuid.CPUInfo)
	cpu.Enable(slices.Concat(Features[AVX2], Features[AVX512])...)
	cpu.Disable(missing...)
	return cpu
}

func TestAVX512IsOffOnMacOS(t *testing.T) {
	assert.Equal(t, []Level{AVX2, AVX512}, levelsOn("linux", cpuWithout()))
	assert.Equal(t, []Level{AVX2}, levelsOn("darwin", cpuWithout()))
}

func TestOneMissingFeatureRulesOutItsLevel(t *testing.T) {
	for _, feature := range Features[AVX2] {
		assert.Empty(t, levelsOn("linux", cpuWithout(feature)), feature)
	}
	for _, feature := range Features[AVX512] {
		assert.Equal(t, []Level{AVX2}, levelsOn("linux", cpuWithout(feature)), feature)
	}
}

func TestGODEBUGReachesEveryFeature(t *testing.T) {
	for _, feature := range slices.Concat(Features[AVX2], Features[AVX512], []cpuid.FeatureID{ByteDotFeature}) {
		assert.Contains(t, allowed, feature)
	}
}

func TestGathersAreFastOnlyOnIntelWithFP16(t *testing.T) {
	fast := func(vendor cpuid.Vendor, more ...cpuid.FeatureID) bool {
		cpu := cpuWithout()
		cpu.VendorID = vendor
		cpu.Enable(more...)
		_, fastGathers := extrasOn(cpu)
		return fastGathers
	}
	assert.True(t, fast(cpuid.Intel, cpuid.AVX512FP16))
	assert.False(t, fast(cpuid.Intel, ByteDotFeature))
	assert.False(t, fast(cpuid.AMD, cpuid.AVX512FP16))
}
