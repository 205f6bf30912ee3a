//go:build !darwin && !windows && !purego && !race

package isa

import (
	"runtime"
	_ "unsafe" // for go:linkname
)

// auxv returns the tags and values that the kernel passed to the program. The runtime keeps it open to other packages.
//
//go:linkname auxv runtime.getAuxv
func auxv() []uintptr

func (p armProbe) ask() bool {
	if runtime.GOOS != "linux" && runtime.GOOS != "android" {
		return false // the BSDs number their tags differently
	}
	for pairs := auxv(); len(pairs) >= 2; pairs = pairs[2:] {
		if pairs[0] == p.tag {
			return pairs[1]>>p.bit&1 != 0
		}
	}
	return false
}
