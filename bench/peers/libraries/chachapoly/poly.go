package chachapoly

import (
	"encoding/binary"
	"math/bits"

	"github.com/lanes/lanes/simd"
)

const pieceSize = 16

// A residue is lo + mid*2^64 + hi*2^128, modulo 2^130 - 5. It is reduced only so far that hi is below 8.
type residue struct{ lo, mid, hi uint64 }

// A multiplier is the key's r. Both its words are below 2^60, and mid is a multiple of 4.
type multiplier struct{ lo, mid uint64 }

// An authenticator computes Poly1305.
type authenticator struct {
	r    multiplier
	h, s residue
}

func newAuthenticator(key []byte) authenticator {
	word := func(i int) uint64 { return binary.LittleEndian.Uint64(key[8*i:]) }
	return authenticator{r: multiplier{word(0) & 0x0ffffffc_0fffffff, word(1) & 0x0ffffffc_0ffffffc}, s: residue{word(2), word(3), 0}}
}

// absorb takes in a text, padded with zeros to whole pieces.
func (a *authenticator) absorb(text []byte) {
	for ; len(text) >= pieceSize; text = text[pieceSize:] {
		a.absorbPiece(text)
	}
	if len(text) > 0 {
		piece, _ := simd.LoadBytesPart[simd.U64x2](text)
		a.absorbWords(piece.Lane(0), piece.Lane(1))
	}
}

func (a *authenticator) absorbPiece(text []byte) {
	a.absorbWords(binary.LittleEndian.Uint64(text), binary.LittleEndian.Uint64(text[8:]))
}

func (a *authenticator) absorbWords(lo, mid uint64) { a.h = a.h.plus(residue{lo, mid, 1}).times(a.r) }

// finish takes in the lengths of the two texts, and writes the tag.
func (a *authenticator) finish(tag *[Overhead]byte, first, second int) {
	a.absorbWords(uint64(first), uint64(second))
	// h + 5 reaches 2^130 just if h is at least the modulus, and is then h less the modulus in its low bits.
	wraps := a.h.plus(residue{lo: 5}).hi >> 2
	sum := a.h.plus(residue{lo: 5 * wraps}).plus(a.s)
	binary.LittleEndian.PutUint64(tag[:], sum.lo)
	binary.LittleEndian.PutUint64(tag[8:], sum.mid)
}

func (x residue) plus(y residue) residue {
	lo, carry := bits.Add64(x.lo, y.lo, 0)
	mid, carry := bits.Add64(x.mid, y.mid, carry)
	hi, _ := bits.Add64(x.hi, y.hi, carry)
	return residue{lo, mid, hi}
}

// times returns a product whose hi is at most 4.
func (x residue) times(r multiplier) residue {
	// r.mid * 2^128 is r.mid/4 * 2^130, and 2^130 is 5.
	wrapped := r.mid + r.mid>>2
	first := product(x.lo, r.lo).plus(product(x.mid, wrapped))
	second := product(x.lo, r.mid).plus(product(x.mid, r.lo))
	mid, carry := bits.Add64(second.lo, first.mid+x.hi*wrapped, 0)
	hi, _ := bits.Add64(second.mid, x.hi*r.lo, carry)
	return residue{first.lo, mid, hi}.folded()
}

// folded takes the bits from 2^130 up to the bottom. Hi must be below 2^63.5.
func (x residue) folded() residue {
	return residue{x.lo, x.mid, x.hi & 3}.plus(residue{lo: x.hi&^3 + x.hi>>2})
}

func product(x, y uint64) residue {
	upper, lower := bits.Mul64(x, y)
	return residue{lo: lower, mid: upper}
}
