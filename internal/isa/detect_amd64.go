//go:build !purego && !race

package isa

import "github.com/klauspost/cpuid/v2"

func detect() []Level {
	if !cpuid.CPU.Supports(cpuid.AVX, cpuid.AVX2, cpuid.FMA3, cpuid.F16C, cpuid.BMI1, cpuid.BMI2, cpuid.LZCNT, cpuid.POPCNT) {
		return nil
	}
	return []Level{AVX2}
}
