// Package base64 encodes and decodes the standard, padded base 64 of RFC 4648, in plain loops.
//
// It is an example to copy from, and may change in any release.
package base64

import "fmt"

//go:generate go tool lanes gen

const (
	digits  = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
	padding = '='
)

// values holds the value of each digit, and 0xff for any other byte. As a constant, it can be compressed when it is compiled.
const values = none + none +
	"\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\x3e\xff\xff\xff\x3f" + // + and /
	"\x34\x35\x36\x37\x38\x39\x3a\x3b\x3c\x3d\xff\xff\xff\xff\xff\xff" + // 0 to 9
	"\xff\x00\x01\x02\x03\x04\x05\x06\x07\x08\x09\x0a\x0b\x0c\x0d\x0e" + // A to O
	"\x0f\x10\x11\x12\x13\x14\x15\x16\x17\x18\x19\xff\xff\xff\xff\xff" + // P to Z
	"\xff\x1a\x1b\x1c\x1d\x1e\x1f\x20\x21\x22\x23\x24\x25\x26\x27\x28" + // a to o
	"\x29\x2a\x2b\x2c\x2d\x2e\x2f\x30\x31\x32\x33\xff\xff\xff\xff\xff" + // p to z
	none + none + none + none + none + none + none + none

const none = "\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff"

// EncodedLen returns the length of the text for n bytes.
func EncodedLen(n int) int { return (n + 2) / 3 * 4 }

// DecodedLen returns the most bytes that a text of length n holds.
func DecodedLen(n int) int { return n / 4 * 3 }

// Encode writes the text for src to dst, and returns its length. It panics if dst is shorter than that.
func Encode(dst, src []byte) int {
	encodeGroups(dst, src)
	if left := len(src) % 3; left > 0 {
		var group [3]byte
		copy(group[:], src[len(src)-left:])
		last := dst[len(src)/3*4:]
		encode(last, group[:])
		for i := left + 1; i < 4; i++ {
			last[i] = padding
		}
	}
	return EncodedLen(len(src))
}

// Decode writes the bytes of the text src to dst, and returns how many it wrote before any error. It panics if dst is too short for them.
// Unlike encoding/base64, it takes no line breaks.
func Decode(dst, src []byte) (int, error) {
	length := len(src) // without the padding
	for len(src)%4 == 0 && length > max(len(src)-2, 0) && src[length-1] == padding {
		length--
	}
	groups := decodeGroups(dst, src[:length])
	n := 3 * groups
	rest := src[4*groups : min(4*groups+4, length)]
	for i, c := range rest {
		if values[c] > 63 {
			return n, fmt.Errorf("base64: byte %d of the text is %#02x, which is no digit", 4*groups+i, c)
		}
	}
	if len(src)%4 != 0 {
		return n, fmt.Errorf("base64: the text has %d bytes, which is no multiple of 4", len(src))
	}
	for i := 1; i < len(rest); i++ { // the two or three digits in front of the padding
		dst[n] = values[rest[i-1]]<<(2*i) | values[rest[i]]>>(6-2*i)
		n++
	}
	return n, nil
}

// encode writes four digits for each three bytes.
//
//lanes:compile encodeGroups
func encode(dst, src []byte) {
	for i := range len(src) / 3 {
		a, b, c := src[3*i], src[3*i+1], src[3*i+2]
		dst[4*i] = digits[a>>2]
		dst[4*i+1] = digits[a&3<<4|b>>4]
		dst[4*i+2] = digits[b&15<<2|c>>6]
		dst[4*i+3] = digits[c&63]
	}
}

// decode writes three bytes for each four digits, and returns how many such groups it found before one with another byte in it.
//
//lanes:compile decodeGroups
func decode(dst, src []byte) int {
	for i := range len(src) / 4 {
		a, b, c, d := values[src[4*i]], values[src[4*i+1]], values[src[4*i+2]], values[src[4*i+3]]
		if a|b|c|d > 63 {
			return i
		}
		dst[3*i] = a<<2 | b>>4
		dst[3*i+1] = b<<4 | c>>2
		dst[3*i+2] = c<<6 | d
	}
	return len(src) / 4
}
