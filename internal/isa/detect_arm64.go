//go:build !purego && !race

package isa

// Go requires ARMv8.0 with Advanced SIMD, so only GODEBUG turns it off. The generated code uses nothing later unless it asks ByteDots.
func detect() []Level {
	if !allowed("asimd") {
		return []Level{PureGo}
	}
	return []Level{PureGo, NEON}
}

func detectByteDots() bool { return hasDotProduct() && allowed("asimddp") }

func detectFastGathers() bool { return false }
