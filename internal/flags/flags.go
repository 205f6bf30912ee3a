// Package flags gives plain loops what Mask.Bits gives vectors, for packages that cannot import simd.
package flags

// Len is the number of flags that go into one word.
const Len = 32

// Pack returns the word whose bit i is set if flag i is not 0. Compiled, it is one mask instruction.
func Pack(flags *[Len]uint8) uint32 {
	var word uint32
	for i, flag := range flags {
		word |= (uint32(flag) + 255) >> 8 << i
	}
	return word
}
