//go:build !purego && !race

package isa

import "github.com/klauspost/cpuid/v2"

// Features lists what the CPU must have for each level, beyond what the level below needs.
var Features = map[Level][]cpuid.FeatureID{
	AVX2: {cpuid.AVX, cpuid.AVX2, cpuid.FMA3, cpuid.F16C, cpuid.BMI1, cpuid.BMI2, cpuid.LZCNT, cpuid.POPCNT},
}

func detect() []Level {
	if !cpuid.CPU.Supports(Features[AVX2]...) {
		return nil
	}
	return []Level{AVX2}
}
