// Package crc32 computes the checksums of hash/crc32, for any polynomial, with carry-less products.
//
// A message is a polynomial over GF(2), and its CRC is the remainder of message * x^32 by the table's polynomial.
// A word that lies d bits from the end counts x^d times. That power may be replaced by its remainder, which has only 32 bits,
// so one product moves a word any distance. All polynomials are reflected: the lowest bit is the highest power.
//
// It is an example to copy from, and may change in any release.
package crc32

import "github.com/lanes/lanes/simd"

//go:generate go tool lanes gen

const (
	blockBytes  = 16
	strideBytes = 128 // enough blocks to hide the latency of a product
)

type (
	block  = simd.U64x2
	stride = simd.X16[uint64]
)

// Checksum returns the CRC of data.
func Checksum(data []byte, t *Table) uint32 { return Update(0, t, data) }

// Update returns the CRC of a message that had the CRC crc, once data is appended to it.
//
//lanes:compile Update
func update(crc uint32, t *Table, data []byte) uint32 {
	crc = ^crc
	whole := len(data) &^ (blockBytes - 1)
	if whole > 0 {
		crc = t.remainder(t.foldBlocks(crc, data[:whole]))
	}
	for rest := data[whole:]; len(rest) > 0; {
		n := min(len(rest), 8)
		word := uint64(crc)
		for i, b := range rest[:n] {
			word ^= uint64(b) << (8 * i)
		}
		crc = t.remainder(simd.Of[block](word<<(64-8*n), word>>(8*n)))
		rest = rest[n:]
	}
	return ^crc
}

// foldBlocks returns 96 bits with the remainder that data has, after a message that left crc.
func (t *Table) foldBlocks(crc uint32, data []byte) (sum block) {
	if len(data) >= strideBytes {
		sums := simd.LoadBytes[stride](data).Xor(stride{}.WithLane(0, uint64(crc)))
		onward := simd.SelectRegion[stride](t.onward, simd.Region{Width: 2, Stride: 1})
		for data = data[strideBytes:]; len(data) >= strideBytes; data = data[strideBytes:] {
			sums = fold(sums, onward).Xor(simd.LoadBytes[stride](data))
		}
		sums = fold(sums, simd.Load[stride](t.toEnd(strideBytes+len(data))))
		sum, crc = halve[block](halve[simd.U64x4](halve[simd.U64x8](sums))), 0
	}
	for ; len(data) >= blockBytes; data = data[blockBytes:] {
		words := simd.LoadBytes[block](data).Xor(simd.Of[block](uint64(crc), 0))
		sum, crc = sum.Xor(fold(words, simd.Load[block](t.toEnd(len(data))))), 0
	}
	return sum
}

// fold multiplies each word by its factor, and adds the two products of each block.
func fold[N simd.Lanes[uint64]](words, factors simd.Vec[uint64, N]) simd.Vec[uint64, N] {
	return simd.CarrylessMultiplyEven(words, factors).Xor(simd.CarrylessMultiplyOdd(words, factors))
}

// halve adds the upper half of v to the lower.
func halve[Half simd.Vector[Half, uint64], N simd.Lanes[uint64]](v simd.Vec[uint64, N]) Half {
	return simd.Select[Half](v, 0, 1).Xor(simd.Select[Half](v, v.Len()/2, 1))
}

// remainder divides 96 bits by the polynomial. This is Barrett's reduction: a product with the reciprocal gives the quotient.
func (t *Table) remainder(dividend block) uint32 {
	quotient := simd.CarrylessMultiplyEven(dividend, t.divisor)
	return uint32(dividend.Xor(simd.CarrylessMultiplyEvenOdd(quotient, t.divisor)).Lane(1))
}
