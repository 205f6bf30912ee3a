//go:build !purego && !race

package isa

// Go requires ARMv8.0 with Advanced SIMD, so only GODEBUG turns it off.
func detect() []Level {
	if !allowed("asimd") {
		return []Level{PureGo}
	}
	return []Level{PureGo, NEON}
}

// armProbe is how each system is asked for a feature, since a program may not ask the CPU.
type armProbe struct {
	feature  Features
	tag, bit uintptr // Linux: an entry of the auxiliary vector, and a bit of it
	sysctl   string  // macOS and iOS
	number   uintptr // Windows: the argument of IsProcessorFeaturePresent
}

const hwcap, hwcap2 = 16, 26

var armProbes = [...]armProbe{
	{PMULL, hwcap, 4, "hw.optional.arm.FEAT_PMULL", 30},
	{DotProd, hwcap, 20, "hw.optional.arm.FEAT_DotProd", 43},
	{I8MM, hwcap2, 13, "hw.optional.arm.FEAT_I8MM", 66},
}

func present(feature Features) bool {
	for _, probe := range armProbes {
		if probe.feature == feature {
			return probe.ask()
		}
	}
	return false
}
