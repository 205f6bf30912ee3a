// Package packbits gives plain loops what Mask.Bits gives vectors, for packages that cannot import simd.
package packbits

// Pack32 returns the word whose bit i is set if flag i is not 0. Compiled, it is one mask instruction.
func Pack32(flags *[32]uint8) uint32 { return pack(flags[:]) }

// Pack16 is Pack32 for fewer flags.
func Pack16(flags *[16]uint8) uint32 { return pack(flags[:]) }

// Pack8 is Pack32 for fewer flags.
func Pack8(flags *[8]uint8) uint32 { return pack(flags[:]) }

func pack(flags []uint8) uint32 {
	var word uint32
	for i, flag := range flags {
		word |= (uint32(flag) + 255) >> 8 << i
	}
	return word
}
