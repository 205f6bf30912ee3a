package bitmap

import (
	"math/bits"

	"github.com/lanes/lanes/asm"
	"github.com/lanes/lanes/simd"
)

// WordBits is the most positions that one word gives.
const WordBits = 64

// toArray writes the positions of the set bits to dst, in order, and returns their number. The rest of dst is scratch.
//
//lanes:compile ToArray
func toArray(dst []uint32, words []uint64) (n int) {
	i := 0
	for ; i < len(words) && n+WordBits <= len(dst); i++ {
		n += Positions((*[WordBits]uint32)(dst[n:]), words[i], uint32(WordBits*i))
	}
	for ; i < len(words); i++ {
		for word := words[i]; word != 0; word &= word - 1 {
			dst[n] = uint32(WordBits*i + bits.TrailingZeros64(word))
			n++
		}
	}
	return n
}

// ahead is how many elements early a line of the output is fetched. Stores retire in order, so one that misses holds up the rest.
const ahead = 512

// Positions starts dst with base plus the position of each set bit, and returns their number. The rest of dst is scratch.
func Positions(dst *[WordBits]uint32, word uint64, base uint32) int {
	count := bits.OnesCount64(word)
	if asm.Active() != asm.AVX512 {
		byTable(dst, word, base)
		return count
	}
	set := simd.Compress(simd.Iota[simd.U8x64](0, 1), simd.MaskOf(WordBits, word))
	widen := func(first int) {
		part := simd.Convert[simd.U32x16](simd.Select[simd.U8x16](set, first, 1))
		part.Add(simd.Splat[simd.U32x16](base)).CopyTo(dst[first:])
		simd.Prefetch(dst[:], first+ahead)
	}
	widen(0)
	if count > 16 {
		widen(16)
		if count > 32 {
			widen(32)
			if count > 48 {
				widen(48)
			}
		}
	}
	return count
}

// OfByte has the positions of each byte's set bits. It is exported for the twins of other packages that call Positions.
var OfByte = func() (table [256][8]uint8) {
	for b := range table {
		for n, rest := 0, uint8(b); rest != 0; n, rest = n+1, rest&(rest-1) {
			table[b][n] = uint8(bits.TrailingZeros8(rest))
		}
	}
	return table
}()

func byTable(dst *[WordBits]uint32, word uint64, base uint32) {
	first, n := simd.Splat[simd.U32x8](base), 0
	for i := range 8 {
		b := uint8(word >> (8 * i))
		simd.Convert[simd.U32x8](simd.Load[simd.U8x8](OfByte[b][:])).Add(first).CopyTo(dst[n:])
		first, n = first.Add(simd.Splat[simd.U32x8](8)), n+bits.OnesCount8(b)
	}
}
