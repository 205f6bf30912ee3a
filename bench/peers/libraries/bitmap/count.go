// Package bitmap has the kernels of a compressed set of integers.
package bitmap

import "math/bits"

// countAnd returns how many bits are set in both a and b.
//
//lanes:compile CountAnd
func countAnd(a, b []uint64) (n int) {
	b = b[:len(a)]
	for i := range a {
		n += bits.OnesCount64(a[i] & b[i])
	}
	return n
}
