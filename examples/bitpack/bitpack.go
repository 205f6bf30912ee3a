// Package bitpack stores a rising sequence as its differences, in a fixed number of bits each.
//
// The words form 8 interleaved bit streams, low bits first. Difference i is in stream i%8, so one shift unpacks 8.
//
// It is an example to copy from, and may change in any release.
package bitpack

import (
	"math/bits"

	"github.com/lanes/lanes/simd"
)

//go:generate go tool lanes gen

const streams = 8

// Pack returns the packed differences of values, which start from 0 and may wrap, and their width in bits.
func Pack(values []uint32) (words []uint32, width int) {
	difference := func(i int) uint32 {
		if i == 0 {
			return values[0]
		}
		return values[i] - values[i-1]
	}
	width = 1
	for i := range values {
		width = max(width, bits.Len32(difference(i)))
	}
	rows := (len(values) + streams - 1) / streams
	words = make([]uint32, (rows*width+31)/32*streams)
	for i := range values {
		bit := i / streams * width
		at, shift := bit/32*streams+i%streams, bit%32
		words[at] |= difference(i) << shift
		if shift+width > 32 {
			words[at+streams] |= difference(i) >> (32 - shift)
		}
	}
	return words, width
}

// unpack fills values from what Pack returned. It panics if words is too short.
//
//lanes:compile Unpack
func unpack(values, words []uint32, width int) {
	if width < 1 || width > 32 {
		panic("bitpack.Unpack: the width is not 1 to 32")
	}
	mask := simd.Splat[simd.U32x8](1<<width - 1)
	var last simd.U32x8
	at, shift := 0, 0
	for i := 0; i < len(values); i += streams {
		differences := simd.ShiftAllRight(simd.BlockLoad[simd.U32x8](words, at), uint(shift))
		if shift += width; shift >= 32 {
			at, shift = at+streams, shift-32
			if shift > 0 {
				differences = differences.Or(simd.ShiftAllLeft(simd.BlockLoad[simd.U32x8](words, at), uint(width-shift)))
			}
		}
		sums := simd.PrefixSum(differences.And(mask))
		sums.Add(last).CopyPart(values[i:])
		last = last.Add(simd.Select[simd.U32x8](sums, streams-1, 0))
	}
}
