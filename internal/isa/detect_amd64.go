//go:build !purego && !race

package isa

import (
	"runtime"

	"github.com/klauspost/cpuid/v2"
)

// Features lists what the CPU must have for each level, beyond what the level below needs.
var Features = map[Level][]cpuid.FeatureID{
	AVX2:   {cpuid.AVX, cpuid.AVX2, cpuid.FMA3, cpuid.F16C, cpuid.BMI1, cpuid.BMI2, cpuid.LZCNT, cpuid.POPCNT},
	AVX512: {cpuid.AVX512F, cpuid.AVX512CD, cpuid.AVX512BW, cpuid.AVX512DQ, cpuid.AVX512VL},
}

// ByteDotFeature is what ByteDots checks.
const ByteDotFeature = cpuid.AVX512VNNI

func detectByteDots() bool { return cpuid.CPU.Supports(ByteDotFeature) }

func detect() []Level { return levelsOn(runtime.GOOS, &cpuid.CPU) }

func levelsOn(goos string, cpu *cpuid.CPUInfo) []Level {
	if !cpu.Supports(Features[AVX2]...) {
		return nil
	}
	// On macOS a signal can corrupt the mask registers.
	if goos == "darwin" || !cpu.Supports(Features[AVX512]...) {
		return []Level{AVX2}
	}
	return []Level{AVX2, AVX512}
}
