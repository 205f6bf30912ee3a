package tables

import "encoding/binary"

// Code: shuffle -gather
//
//lanes:compile UnpackWords
func unpackWords(dst []uint32, src []byte) {
	for i := range dst {
		bit := i * 13
		dst[i] = binary.LittleEndian.Uint32(src[bit/8:]) >> (bit % 8) & (1<<13 - 1)
	}
}

// Code: shuffle -gather
//
//lanes:compile UnpackPairs
func unpackPairs(dst, src []uint32) {
	for i := range dst {
		bit := i * 29
		pair := uint64(src[bit/32]) | uint64(src[bit/32+1])<<32
		dst[i] = uint32(pair>>(bit%32)) & (1<<29 - 1)
	}
}

// Code: shuffle -gather
//
//lanes:compile UnpackBytes
func unpackBytes(dst []uint16, src []byte) {
	for i := range dst {
		bit := uint(i) * 11
		at := bit >> 3
		word := uint32(src[at])<<16 | uint32(src[at+1])<<8 | uint32(src[at+2])
		dst[i] = uint16(word>>(13-bit&7)) & (1<<11 - 1)
	}
}

// Code: shuffle -gather
//
//lanes:compile UnpackStraddling
func unpackStraddling(dst []byte, src []uint64) {
	for i := range dst {
		word, shift := i*5/64, i*5%64
		v := src[word] >> shift
		if shift > 64-5 {
			v |= src[word+1] << (64 - shift)
		}
		dst[i] = byte(v) & 31
	}
}

// Code: shuffle -gather
//
//lanes:compile UnpackSamples
func unpackSamples(dst []int32, src []byte) {
	for i := range dst {
		dst[i] = int32(binary.LittleEndian.Uint32(src[3*i:])) << 8 >> 8
	}
}
