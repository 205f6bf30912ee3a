// Package unpack reads values that are packed from the lowest bit up, as in a Parquet file, with a plain loop.
package unpack

import "encoding/binary"

//go:generate go tool lanes gen

// Width is the bits of a value.
const Width = 13

// values fills dst from src, which goes on for three bytes after the one in which the last value starts.
//
//lanes:compile Values
func values(dst []int32, src []byte) {
	for i := range dst {
		bit := i * Width
		word := binary.LittleEndian.Uint32(src[bit/8:])
		dst[i] = int32(word >> (bit % 8) & (1<<Width - 1))
	}
}
