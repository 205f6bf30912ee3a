//go:build !purego && !race

package isa

// Go requires ARMv8.0 with Advanced SIMD, and the generated code uses nothing later.
func detect() []Level { return []Level{NEON} }
