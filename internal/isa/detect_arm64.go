//go:build !purego && !race

package isa

import "golang.org/x/sys/cpu"

// Go requires ARMv8.0 with Advanced SIMD, so only GODEBUG turns it off. The generated code uses nothing later unless it asks ByteDots.
func detect() []Level {
	if !cpu.ARM64.HasASIMD {
		return nil
	}
	return []Level{NEON}
}

func detectExtras() (byteDots, fastGathers bool) { return cpu.ARM64.HasASIMDDP, false }
