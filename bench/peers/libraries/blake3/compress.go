package blake3

import "github.com/lanes/lanes/simd"

const rounds = 7

type words[N simd.Lanes[uint32]] = simd.Vec[uint32, N]

func all[N simd.Lanes[uint32]](x uint32) words[N] { return simd.Splat[words[N]](x) }

func initial() simd.U32x8 {
	return simd.Of[simd.U32x8](0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19)
}

// schedule returns the words of the message in the order of each round.
func schedule() (orders [rounds]simd.U32x16) {
	permutation := simd.Of[simd.U32x16](2, 6, 3, 10, 7, 0, 4, 13, 1, 11, 12, 5, 9, 14, 15, 8)
	order := simd.Iota[simd.U32x16](0, 1)
	for r := range orders {
		orders[r], order = order, simd.Permute[simd.U32x16](order, permutation)
	}
	return orders
}

// flagsAt returns the flags of the block that starts at a place in a node of the given length.
func (k *kind) flagsAt(at, length int, top uint32) uint32 {
	flags := k.each
	if at == 0 {
		flags |= k.first
	}
	if at+blockSize >= length {
		flags |= k.last | top
	}
	return flags
}

// mix is the function G. It adds the message first, since b is the last to be ready.
func mix[N simd.Lanes[uint32]](a, b, c, d, x, y words[N]) (_, _, _, _ words[N]) {
	a = a.Add(x).Add(b)
	d = simd.RotateAllRight(d.Xor(a), 16)
	c = c.Add(d)
	b = simd.RotateAllRight(b.Xor(c), 12)
	a = a.Add(y).Add(b)
	d = simd.RotateAllRight(d.Xor(a), 8)
	c = c.Add(d)
	b = simd.RotateAllRight(b.Xor(c), 7)
	return a, b, c, d
}
