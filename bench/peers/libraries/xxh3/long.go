package xxh3

import "github.com/lanes/lanes/simd"

const (
	stripeSize = 64
	keyStep    = 8 // from one stripe's part of the secret to the next one's
	stripes    = (len(secret) - stripeSize) / keyStep
	blockSize  = stripes * stripeSize
	ahead      = 6 * stripeSize // how far to prefetch
	lastKey    = len(secret) - stripeSize
)

// long hashes more than 240 bytes.
//
//lanes:compile fastLong
func long(data []byte) uint64 {
	s := sums{products: simd.Of[simd.U64x8](prime32c, prime64a, prime64b, prime64c, prime64d, prime32b, prime64e, prime32a)}
	rest := data
	for ; len(rest) > blockSize; rest = rest[blockSize:] {
		for i := range stripes {
			simd.Prefetch(rest, i*stripeSize+ahead)
			s.add(rest[i*stripeSize:], i*keyStep)
		}
		h := s.total()
		h = h.Xor(simd.ShiftAllRight(h, 47)).Xor(keys(lastKey))
		s = sums{products: h.Mul(simd.Splat[simd.U64x8](prime32a))}
	}
	for i := range int(uint(len(data)-1) % uint(blockSize) / stripeSize) {
		s.add(rest[i*stripeSize:], i*keyStep)
	}
	s.add(data[len(data)-stripeSize:], lastKey-7)

	keyed, h := s.total().Xor(keys(11)), uint64(len(data))*prime64a
	for i := range 4 {
		h += foldedProduct(keyed.Lane(2*i), keyed.Lane(2*i+1))
	}
	return avalanche(h)
}

// sums are the eight accumulators. Each takes its own word's product and its neighbour's word.
// The words are summed apart, so that they change places only once in a block.
type sums struct{ products, words simd.U64x8 }

func (s *sums) add(stripe []byte, keyAt int) {
	words := simd.LoadBytes[simd.U64x8](stripe)
	keyed := words.Xor(keys(keyAt))
	lower, upper := keyed.And(simd.Splat[simd.U64x8](1<<32-1)), simd.ShiftAllRight(keyed, 32)
	s.products, s.words = s.products.Add(lower.Mul(upper)), s.words.Add(words)
}

func (s *sums) total() simd.U64x8 {
	return s.products.Add(simd.SelectRegion[simd.U64x8](s.words, simd.Region{Offset: 1, Width: 2, RowStride: 2, Stride: -1}))
}

func keys(at int) simd.U64x8 { return simd.LoadBytes[simd.U64x8](secret[at:]) }
