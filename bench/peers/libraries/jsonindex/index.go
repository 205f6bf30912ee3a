// Package jsonindex finds the tokens of a JSON text, as the first stage of Langdale and Lemire's parser does.
package jsonindex

import (
	"math"

	"github.com/lanes/lanes/bench/peers/libraries/bitmap"
	"github.com/lanes/lanes/simd"
)

type block = simd.U8x64

const blockBytes = 64

// Slack is how much longer than the number of tokens the output must be.
const Slack = bitmap.WordBits

// scanner is what one block hands to the next. In its masks, bit i is for byte i.
type scanner struct {
	escaped   uint64 // 1 if a backslash escapes the first byte
	inString  uint64 // all ones or 0
	inScalar  uint64 // 1 if the last byte belongs to a number or a word
	forbidden uint64 // not 0 once a string has had a control character
}

// index writes the offset of each bracket, comma and colon, and of the first byte of each string, number and word.
// It returns their number, and whether each string ends and is free of control characters. The rest of dst is scratch.
//
//lanes:compile Index
func index(dst []uint32, text []byte) (n int, ok bool) {
	var s scanner
	at := 0
	for ; at <= len(text)-blockBytes; at += blockBytes {
		n += bitmap.Positions((*[Slack]uint32)(dst[n:]), s.tokens(simd.Load[block](text[at:])), uint32(at))
	}
	if at < len(text) {
		last, length := simd.LoadPart[block](text[at:])
		last = last.IfElse(simd.FirstN(length, blockBytes), all(' '))
		n += bitmap.Positions((*[Slack]uint32)(dst[n:]), s.tokens(last), uint32(at))
	}
	return n, s.inString|s.forbidden == 0
}

func all(b uint8) block { return simd.Splat[block](b) }

// tokens returns the bytes of v that start one.
func (s *scanner) tokens(v block) uint64 {
	quotes := v.Equal(all('"')).Bits() &^ s.escapes(v.Equal(all('\\')).Bits())
	inString := prefixXor(quotes) ^ s.inString // with the opening quote, and without the closing one
	s.inString = uint64(int64(inString) >> 63)
	control := v.Less(all(' ')).Bits()
	s.forbidden |= control & inString

	// No two spaces have the same low nibble, and no two marks do once brackets are made braces. That makes marks of two control characters too.
	low := v.And(all(0x0f))
	spaces := simd.Lookup(simd.Of[simd.U8x16](' ', 0, 0, 0, 0, 0, 0, 0, 0, '\t', '\n', 0, 0, '\r', 0, 0), low).Equal(v).Bits()
	marks := simd.Lookup(simd.Of[simd.U8x16](0, 0, 0, 0, 0, 0, 0, 0, 0, 0, ':', '{', ',', '}', 0, 0), low).Equal(v.Or(all('{'-'['))).Bits() &^ control
	scalars := ^(spaces | marks | quotes)
	starts := scalars &^ (scalars<<1 | s.inScalar)
	s.inScalar = scalars >> 63
	return (marks|starts)&^inString | quotes&inString
}

// escapes returns the bytes that follow a run of backslashes of odd length.
func (s *scanner) escapes(backslashes uint64) uint64 {
	const even = 0x5555555555555555
	first := s.escaped
	if backslashes == 0 {
		s.escaped = 0
		return first
	}
	backslashes &^= first
	// Adding its first bit to a run clears it. That tells the runs that start at an odd place, whose odd places escape, from the others.
	starts := backslashes &^ (backslashes << 1)
	fromEven := backslashes & (backslashes + starts&^even)
	escaping := fromEven&even | backslashes&^fromEven&^even
	s.escaped = escaping >> 63
	return escaping<<1 | first
}

// prefixXor sets each bit to the parity of those up to it.
func prefixXor(x uint64) uint64 {
	return simd.CarrylessMultiplyEven(simd.Of[simd.U64x2](x, 0), simd.Splat[simd.U64x2](math.MaxUint64)).Lane(0)
}
