// Package hold takes AVX-512 from the libraries that ask klauspost/cpuid, once $GODEBUG has taken it from the others.
package hold

import (
	"strings"

	"github.com/klauspost/cpuid/v2"
	"golang.org/x/sys/cpu"
)

// Go initialises packages in the order of their paths, each after its imports. So this is in time for lukechampine.com/blake3
// as long as it imports no more, but not for the default options of github.com/klauspost/reedsolomon.
func init() {
	if AVX512() {
		return
	}
	for _, name := range cpuid.CPU.FeatureSet() {
		if strings.HasPrefix(name, "AVX512") {
			cpuid.CPU.Disable(cpuid.ParseFeature(name))
		}
	}
}

// AVX512 reports whether a peer may use AVX-512.
func AVX512() bool { return cpu.X86.HasAVX512F }
