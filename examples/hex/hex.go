// Package hex encodes and decodes hexadecimal as encoding/hex does, 32 bytes at a time.
//
// It is an example to copy from, and may change in any release.
package hex

import (
	"encoding/hex"

	"github.com/lanes/lanes/simd"
)

//go:generate go tool lanes gen

// Encode writes two digits to dst for each byte of src, and returns how many it wrote.
func Encode(dst, src []byte) int {
	n := encodeBlocks(dst, src)
	return 2*n + hex.Encode(dst[2*n:], src[n:])
}

// Decode writes a byte to dst for each two digits of src, and returns how many it wrote before any error.
func Decode(dst, src []byte) (int, error) {
	n := decodeBlocks(dst, src)
	rest, err := hex.Decode(dst[n:], src[2*n:])
	return n + rest, err
}

// encode returns the number of bytes that it encoded.
//
//lanes:compile encodeBlocks
func encode(dst, src []byte) (n int) {
	digits := simd.LoadBytes[simd.U8x16]("0123456789abcdef")
	for ; n+32 <= len(src); n += 32 {
		v := simd.BlockLoad[simd.U8x32](src, n)
		high := simd.Lookup(digits, simd.ShiftAllRight(v, 4))
		low := simd.Lookup(digits, v.And(simd.Splat[simd.U8x32](15)))
		simd.BlockStore(dst, 2*n, simd.Interleave[simd.U8x64](high, low))
	}
	return n
}

// decode returns the number of bytes that it decoded. It stops before a block that holds a bad digit.
//
//lanes:compile decodeBlocks
func decode(dst, src []byte) (n int) {
	for ; 2*n+64 <= len(src); n += 32 {
		text := simd.BlockLoad[simd.U8x64](src, 2*n)
		digit, letter := text.Sub(all('0')), text.Or(all('a'-'A')).Sub(all('a'))
		isDigit := digit.Less(all(10))
		if !isDigit.Or(letter.Less(all(6))).All() {
			break
		}
		nibbles := digit.IfElse(isDigit, letter.Add(all(10)))
		high, low := simd.Select[simd.U8x32](nibbles, 0, 2), simd.Select[simd.U8x32](nibbles, 1, 2)
		simd.BlockStore(dst, n, simd.ShiftAllLeft(high, 4).Or(low))
	}
	return n
}

func all(x byte) simd.U8x64 { return simd.Splat[simd.U8x64](x) }
