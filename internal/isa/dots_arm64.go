//go:build !windows && !purego && !race

package isa

import (
	"runtime"
	_ "unsafe" // for go:linkname
)

// auxv returns the tags and values that the kernel passed to the program. The runtime keeps it open to other packages.
//
//go:linkname auxv runtime.getAuxv
func auxv() []uintptr

func hasDotProduct() bool {
	const hwcap, asimddp = 16, 1 << 20 // as Linux numbers them
	if runtime.GOOS != "linux" && runtime.GOOS != "android" {
		return runtime.GOOS == "darwin" // every Mac has it
	}
	for pairs := auxv(); len(pairs) >= 2; pairs = pairs[2:] {
		if pairs[0] == hwcap {
			return pairs[1]&asimddp != 0
		}
	}
	return false
}
