package idioms

import (
	"math/bits"

	"github.com/lanes/lanes/simd"
)

//lanes:compile CommonBits
func commonBits(a, b []uint64) (n int) {
	for i := range a {
		n += bits.OnesCount64(a[i] & b[i])
	}
	return n
}

// bitsOfEach has totals that are wider and narrower than their elements.
//
//lanes:compile BitsOfEach
func bitsOfEach(a []uint8, b []int16, c []uint32) (x int32, y uint64, z uint8) {
	//lanes:simd
	for i := range a {
		x += int32(bits.OnesCount(uint(a[i])))
		y += uint64(bits.OnesCount32(uint32(b[i])))
		z += uint8(bits.OnesCount32(c[i]))
	}
	return x, y, z
}

// bitsUntil leaves its loop with bits in the carry-save registers.
//
//lanes:compile BitsUntil
func bitsUntil(a []uint32) (n int) {
	//lanes:simd 64
	for _, x := range a {
		if x%512 == 77 {
			break
		}
		n += bits.OnesCount32(^x)
	}
	return n
}

// bitsInWideLoop has more registers than the carry-save adders fold to one.
//
//lanes:compile BitsInWideLoop
func bitsInWideLoop(a []uint64) (n int16) {
	//lanes:simd 256
	for _, x := range a {
		n += int16(bits.OnesCount64(x | 0xffff))
	}
	return n
}

//lanes:compile Weights
func weights(dst, src []uint16) {
	for i, x := range src {
		dst[i] = uint16(bits.OnesCount16(x))
	}
}

//lanes:compile WithoutSpaces
func withoutSpaces(dst, src []byte) (n int) {
	for _, b := range src {
		if b > ' ' {
			dst[n] = b
			n++
		}
	}
	return n
}

// withGaps undoes a filter.
//
//lanes:compile WithGaps
func withGaps(dst, present, src []byte) (n int) {
	for i, p := range present {
		dst[i] = 0
		if p&1 != 0 {
			dst[i] = src[n]
			n++
		}
	}
	return n
}

//lanes:compile SumOfPresent
func sumOfPresent(weights []int32, src []int32) (sum int32) {
	n := 1
	//lanes:simd
	for _, w := range weights {
		if w > 0 {
			sum += w * src[n-1]
			n++
		}
	}
	return sum
}

//lanes:compile SetBits
func setBits(dst []uint32, words []uint64) (n int) {
	for i, word := range words {
		for j := range 64 {
			if word>>j&1 != 0 {
				dst[n] = uint32(64*i + j)
				n++
			}
		}
	}
	return n
}

// cleared stores zeros side by side, with a gap.
//
//lanes:compile Cleared
func cleared(dst []uint16, at uint8) uint8 {
	var counts [40]uint8
	counts[at%40]++
	dst[0], dst[1], dst[2], dst[3], dst[5], dst[6] = 0, 0, 0, 0, 0, 0
	return simd.Load[simd.U8x32](counts[:]).Sum()
}

// shiftedWords moves a long number up by 13 bits.
//
//lanes:compile ShiftedWords
func shiftedWords(dst, src []uint64) {
	for i := range len(src) - 1 {
		dst[i] = src[i+1]<<13 | src[i]>>51
	}
}

// firstPositions compresses into a local array, which keeps the lanes that earlier words left beyond the count.
//
//lanes:compile FirstPositions
func firstPositions(dst []uint8, words []uint64) (n int) {
	var positions [64]uint8
	for i, word := range words {
		n += simd.Iota[simd.U8x64](0, 1).CompressTo(positions[:], simd.MaskOf(64, word))
		simd.Load[simd.U8x64](positions[:]).CopyTo(dst[64*i:])
	}
	return n
}

// steppedBases needs one broadcast for its three.
//
//lanes:compile SteppedBases
func steppedBases(dst []int32, base int32) {
	for i := range 3 {
		simd.Splat[simd.I32x8](base + 1<<30*int32(i)).CopyTo(dst[8*i:])
	}
}
