// Package xxh3 computes the 64-bit XXH3 hash, with its default secret and no seed.
package xxh3

import (
	"encoding/binary"
	"math/bits"
)

//go:generate go tool lanes gen

const secret = "" +
	"\xb8\xfe\x6c\x39\x23\xa4\x4b\xbe\x7c\x01\x81\x2c\xf7\x21\xad\x1c\xde\xd4\x6d\xe9\x83\x90\x97\xdb\x72\x40\xa4\xa4\xb7\xb3\x67\x1f" +
	"\xcb\x79\xe6\x4e\xcc\xc0\xe5\x78\x82\x5a\xd0\x7d\xcc\xff\x72\x21\xb8\x08\x46\x74\xf7\x43\x24\x8e\xe0\x35\x90\xe6\x81\x3a\x26\x4c" +
	"\x3c\x28\x52\xbb\x91\xc3\x00\xcb\x88\xd0\x65\x8b\x1b\x53\x2e\xa3\x71\x64\x48\x97\xa2\x0d\xf9\x4e\x38\x19\xef\x46\xa9\xde\xac\xd8" +
	"\xa8\xfa\x76\x3f\xe3\x9c\x34\x3f\xf9\xdc\xbb\xc7\xc7\x0b\x4f\x1d\x8a\x51\xe0\x4b\xcd\xb4\x59\x31\xc8\x9f\x7e\xc9\xd9\x78\x73\x64" +
	"\xea\xc5\xac\x83\x34\xd3\xeb\xc3\xc5\x81\xa0\xff\xfa\x13\x63\xeb\x17\x0d\xdd\x51\xb7\xf0\xda\x49\xd3\x16\x55\x26\x29\xd4\x68\x9e" +
	"\x2b\x16\xbe\x58\x7d\x47\xa1\xfc\x8f\xf8\xb8\xd1\x7a\xd0\x31\xce\x45\xcb\x3a\x8f\x95\x16\x04\x28\xaf\xd7\xfb\xca\xbb\x4b\x40\x7e"

var secretBytes = [len(secret)]byte([]byte(secret))

const (
	prime32a, prime32b, prime32c = 0x9e3779b1, 0x85ebca77, 0xc2b2ae3d

	prime64a, prime64b, prime64c = 0x9e3779b185ebca87, 0xc2b2ae3d27d4eb4f, 0x165667b19e3779f9
	prime64d, prime64e           = 0x85ebca77c2b2ae63, 0x27d4eb2f165667c5

	mixerA, mixerB = 0x165667919e3779f9, 0x9fb21c651e98df25
)

// Sum64 returns the hash of data. Each range of lengths has an algorithm of its own. Up to 240 bytes
// those are a few scalar multiplications, which would not repay a call of assembly.
func Sum64(data []byte) uint64 {
	n := len(data)
	switch {
	case n > 240:
		return fastLong(data)
	case n > 128:
		return medium(data)
	case n > 16:
		return short(data)
	case n > 8:
		lo, hi := word(data, 0)^key(24)^key(32), word(data, n-8)^key(40)^key(48)
		return avalanche(uint64(n) + bits.ReverseBytes64(lo) + hi + foldedProduct(lo, hi))
	case n > 3:
		h := uint64(binary.LittleEndian.Uint32(data))<<32 | uint64(binary.LittleEndian.Uint32(data[n-4:]))
		h ^= key(8) ^ key(16)
		h = (h ^ bits.RotateLeft64(h, 49) ^ bits.RotateLeft64(h, 24)) * mixerB
		h = (h ^ (h>>35 + uint64(n))) * mixerB
		return h ^ h>>28
	case n > 0:
		packed := uint32(data[n-1]) | uint32(n)<<8 | uint32(data[0])<<16 | uint32(data[n/2])<<24
		return avalancheOfXXH64(uint64(packed ^ uint32(key(0)^key(4))))
	}
	return avalancheOfXXH64(key(56) ^ key(64))
}

// short hashes 17 to 128 bytes, from both ends.
func short(data []byte) uint64 {
	n := len(data)
	h := uint64(n) * prime64a
	if n > 32 {
		if n > 64 {
			if n > 96 {
				h += mix(data[48:], key(96), key(104)) + mix(data[n-64:], key(112), key(120))
			}
			h += mix(data[32:], key(64), key(72)) + mix(data[n-48:], key(80), key(88))
		}
		h += mix(data[16:], key(32), key(40)) + mix(data[n-32:], key(48), key(56))
	}
	return avalanche(h + mix(data, key(0), key(8)) + mix(data[n-16:], key(16), key(24)))
}

// medium hashes 129 to 240 bytes.
func medium(data []byte) uint64 {
	h, first := uint64(len(data))*prime64a, (*[128]byte)(data)
	h += mix(first[0:], key(0), key(8)) + mix(first[16:], key(16), key(24))
	h += mix(first[32:], key(32), key(40)) + mix(first[48:], key(48), key(56))
	h += mix(first[64:], key(64), key(72)) + mix(first[80:], key(80), key(88))
	h += mix(first[96:], key(96), key(104)) + mix(first[112:], key(112), key(120))
	h = avalanche(h)
	for at := 0; at < 7*16 && at+len(first)+16 <= len(data); at += 16 {
		h += mix(data[at+len(first):at+len(first)+16], word(secretBytes[:], at+3), word(secretBytes[:], at+11))
	}
	return avalanche(h + mix(data[len(data)-16:], key(119), key(127)))
}

// mix combines 16 bytes of data with two words of the secret.
func mix(data []byte, first, second uint64) uint64 {
	hi, lo := bits.Mul64(word(data, 0)^first, word(data, 8)^second)
	return hi ^ lo
}

func word(data []byte, at int) uint64 { return binary.LittleEndian.Uint64(data[at : at+8]) }

func key(at int) uint64 {
	s := secret[at : at+8]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}

func foldedProduct(x, y uint64) uint64 {
	hi, lo := bits.Mul64(x, y)
	return hi ^ lo
}

func avalanche(h uint64) uint64 {
	h = (h ^ h>>37) * mixerA
	return h ^ h>>32
}

func avalancheOfXXH64(h uint64) uint64 {
	h = (h ^ h>>33) * prime64b
	h = (h ^ h>>29) * prime64c
	return h ^ h>>32
}
