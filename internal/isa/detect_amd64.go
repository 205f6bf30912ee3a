//go:build !purego && !race

package isa

import (
	"runtime"

	"github.com/klauspost/cpuid/v2"
	"golang.org/x/sys/cpu"
)

// Features lists what the CPU must have for each level, beyond what the level below needs.
var Features = map[Level][]cpuid.FeatureID{
	AVX2:   {cpuid.AVX, cpuid.AVX2, cpuid.FMA3, cpuid.F16C, cpuid.BMI1, cpuid.BMI2, cpuid.LZCNT, cpuid.POPCNT},
	AVX512: {cpuid.AVX512F, cpuid.AVX512CD, cpuid.AVX512BW, cpuid.AVX512DQ, cpuid.AVX512VL},
}

// ByteDotFeature is what ByteDots checks.
const ByteDotFeature = cpuid.AVX512VNNI

// allowed says for each of those features whether package cpu reports it. Unlike cpuid, that obeys GODEBUG.
var allowed = map[cpuid.FeatureID]bool{
	cpuid.AVX:        cpu.X86.HasAVX,
	cpuid.AVX2:       cpu.X86.HasAVX2,
	cpuid.FMA3:       cpu.X86.HasFMA,
	cpuid.F16C:       cpu.X86.HasF16C,
	cpuid.BMI1:       cpu.X86.HasBMI1,
	cpuid.BMI2:       cpu.X86.HasBMI2,
	cpuid.LZCNT:      cpu.X86.HasLZCNT,
	cpuid.POPCNT:     cpu.X86.HasPOPCNT,
	cpuid.AVX512F:    cpu.X86.HasAVX512F,
	cpuid.AVX512CD:   cpu.X86.HasAVX512CD,
	cpuid.AVX512BW:   cpu.X86.HasAVX512BW,
	cpuid.AVX512DQ:   cpu.X86.HasAVX512DQ,
	cpuid.AVX512VL:   cpu.X86.HasAVX512VL,
	cpuid.AVX512VNNI: cpu.X86.HasAVX512VNNI,
}

// usableCPU describes this CPU without the features that GODEBUG turns off.
func usableCPU() *cpuid.CPUInfo {
	info := cpuid.CPU
	for feature, on := range allowed {
		if !on {
			info.Disable(feature)
		}
	}
	return &info
}

func detectExtras() (byteDots, fastGathers bool) { return extrasOn(usableCPU()) }

// AMD's gathers are microcoded, and Intel's are slowed by the mend for Gather Data Sampling.
// Sapphire Rapids, which brought FP16, needs no such mend.
func extrasOn(info *cpuid.CPUInfo) (byteDots, fastGathers bool) {
	return info.Supports(ByteDotFeature), info.IsVendor(cpuid.Intel) && info.Supports(cpuid.AVX512FP16)
}

func detect() []Level { return levelsOn(runtime.GOOS, usableCPU()) }

func levelsOn(goos string, info *cpuid.CPUInfo) []Level {
	if !info.Supports(Features[AVX2]...) {
		return nil
	}
	// On macOS a signal can corrupt the mask registers.
	if goos == "darwin" || !info.Supports(Features[AVX512]...) {
		return []Level{AVX2}
	}
	return []Level{AVX2, AVX512}
}
