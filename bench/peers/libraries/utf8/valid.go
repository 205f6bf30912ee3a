// Package utf8 validates text by the method of Keiser and Lemire: each wrong pair of adjacent bytes is known by three nibbles.
package utf8

import "github.com/lanes/lanes/simd"

type block = simd.U8x64

const (
	blockBytes = 64
	lookBack   = 3 // from a character's last byte to its first, at most
)

// What may be wrong with a pair. Each is a set of values for each nibble, so a pair has the faults that all three tables give it.
const (
	cutShort  = 1 << iota // a lead byte, and no continuation
	stray                 // ASCII, and a continuation
	overlong2             // C0 or C1, and a continuation
	overlong3             // E0 80..9F
	surrogate             // ED A0..BF
	beyond                // F4..FF 90..BF
	lowAfterF             // F0 80..8F, which is overlong, and F5..FF 80..8F
	continued             // two continuations, which is right just where a longer character needs it

	anyLow    = cutShort | stray | continued
	fromF5    = anyLow | beyond | lowAfterF
	following = stray | overlong2 | continued
)

// faults returns nonzero lanes where a byte of v cannot follow those that are 1, 2 and 3 places before it.
func faults(v, back1, back2, back3 block) block {
	firstHigh := simd.Of[simd.U8x16](stray, stray, stray, stray, stray, stray, stray, stray, continued, continued, continued, continued,
		cutShort|overlong2, cutShort, cutShort|overlong3|surrogate, cutShort|beyond|lowAfterF)
	firstLow := simd.Of[simd.U8x16](anyLow|overlong2|overlong3|lowAfterF, anyLow|overlong2, anyLow, anyLow, anyLow|beyond,
		fromF5, fromF5, fromF5, fromF5, fromF5, fromF5, fromF5, fromF5, fromF5|surrogate, fromF5, fromF5)
	secondHigh := simd.Of[simd.U8x16](cutShort, cutShort, cutShort, cutShort, cutShort, cutShort, cutShort, cutShort,
		following|overlong3|lowAfterF, following|overlong3|beyond, following|surrogate|beyond, following|surrogate|beyond,
		cutShort, cutShort, cutShort, cutShort)
	pairs := simd.Lookup(firstHigh, simd.ShiftAllRight(back1, 4)).
		And(simd.Lookup(firstLow, back1.And(all(0x0f)))).
		And(simd.Lookup(secondHigh, simd.ShiftAllRight(v, 4)))
	// The top bit says that this is the third byte after E0..FF, or the fourth after F0..FF.
	late := simd.SubSaturated(back2, all(0xe0-continued)).Or(simd.SubSaturated(back3, all(0xf0-continued)))
	return pairs.Xor(late.And(all(continued)))
}

func all(b uint8) block { return simd.Splat[block](b) }

func faultsAfter(before, v block) block {
	return faults(v, simd.Slide(before, v, blockBytes-1), simd.Slide(before, v, blockBytes-2), simd.Slide(before, v, blockBytes-3))
}

// faultsAtEnd checks the last block of a window.
func faultsAtEnd(window *[lookBack + blockBytes]byte) block {
	return faults(simd.Load[block](window[3:]), simd.Load[block](window[2:]), simd.Load[block](window[1:]), simd.Load[block](window[:]))
}

// valid reports whether text is UTF-8.
//
//lanes:compile Valid
func valid(text []byte) bool {
	type window = *[lookBack + blockBytes]byte
	n := len(text)
	first, _ := simd.LoadPart[block](text)
	found := faultsAfter(block{}, first)
	switch {
	case n < blockBytes: // the zeros after it show a character that is cut short
		return !found.ToMask().Any()
	case n < blockBytes+lookBack:
		rest, _ := simd.LoadPart[block](text[blockBytes:])
		return !found.Or(faultsAfter(first, rest)).ToMask().Any()
	}
	for at := blockBytes - lookBack; at < n-blockBytes-lookBack; at += blockBytes {
		w := window(text[at:])
		if simd.Load[block](w[:]).Or(simd.Load[block](w[lookBack:])).GreaterEqual(all(0x80)).Any() {
			found = found.Or(faultsAtEnd(w))
		}
	}
	found = found.Or(faultsAtEnd(window(text[n-blockBytes-lookBack:])))
	return !found.ToMask().Any() && text[n-1] < 0xc0 && text[n-2] < 0xe0 && text[n-3] < 0xf0
}
