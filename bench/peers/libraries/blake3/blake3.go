// Package blake3 computes the 256-bit BLAKE3 hash, without a key.
//
// It is a benchmark. Lanes does not promise that compiled code is constant-time.
package blake3

import "math/bits"

//go:generate go tool lanes gen

// Size is the length of a hash, and of the chaining value of any node of the tree.
const Size = 32

const (
	blockSize = 64
	chunkSize = 1024
	// maxChunks is the largest subtree whose chaining values are kept together. It is a power of two.
	maxChunks = 128
)

// The flags that tell the uses of the compression function apart.
const (
	chunkStart uint32 = 1 << iota
	chunkEnd
	parent
	root
)

// A kind is what sets the hash of a leaf apart from that of a parent.
type kind struct {
	size              int    // of a whole node's input
	first, each, last uint32 // flags of its blocks
	counts            uint64 // 1 if nodes have their number as the counter, else 0
}

var (
	leaves  = kind{size: chunkSize, first: chunkStart, last: chunkEnd, counts: 1}
	parents = kind{size: 2 * Size, each: parent}
)

// Sum256 returns the hash of data.
func Sum256(data []byte) (sum [Size]byte) {
	subtree(&sum, data, 0, root)
	return sum
}

// subtree computes the chaining value of data, which starts at the given chunk. Its top node gets the flags.
func subtree(out *[Size]byte, data []byte, chunk uint64, flags uint32) {
	if len(data) <= chunkSize {
		fastHashOne(out, data, &leaves, chunk, flags)
		return
	}
	var pair [2 * Size]byte
	if len(data) <= maxChunks*chunkSize {
		children(&pair, data, chunk)
	} else {
		left := 1 << (bits.Len(uint(len(data)-1)) - 1)
		subtree((*[Size]byte)(pair[:]), data[:left], chunk, 0)
		subtree((*[Size]byte)(pair[Size:]), data[left:], chunk+uint64(left/chunkSize), 0)
	}
	fastHashOne(out, pair[:], &parents, 0, flags)
}

// children computes the two children of a subtree of 2 to maxChunks chunks, a level at a time.
// The last node of an odd level moves up as it is, which keeps every left subtree complete.
func children(pair *[2 * Size]byte, data []byte, chunk uint64) {
	var values [maxChunks * Size]byte
	level := values[:hashLevel(values[:], data, &leaves, chunk)]
	for len(level) > len(pair) {
		paired := len(level) - len(level)%parents.size
		n := hashLevel(level, level[:paired], &parents, 0)
		level = level[:n+copy(level[n:], level[paired:])]
	}
	copy(pair[:], level)
}

// hashLevel writes the chaining values of the nodes in data to out, which may start where data does, and returns their length.
func hashLevel(out, data []byte, k *kind, counter uint64) int {
	done := 0
	for len(data) > 0 {
		n, number := 1, counter+uint64(done)*k.counts
		if whole := len(data) / k.size; whole > 1 {
			n = fastHashMany(out[done*Size:], data, whole, k, number)
		} else {
			fastHashOne((*[Size]byte)(out[done*Size:]), data[:min(len(data), k.size)], k, number, 0)
		}
		data, done = data[min(len(data), n*k.size):], done+n
	}
	return done * Size
}
