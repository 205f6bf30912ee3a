// Package rawmem carves pointer-free values out of plain bytes. Private arenas and local memory are built on it.
package rawmem

import (
	"math"
	"math/bits"
	"unsafe"

	"github.com/lanes/lanes/internal/groupframe"
)

// minBlock is the first block of an arena that grows.
const minBlock = 4 << 10

// margin is the width of a vector, which a Block owns and has written on either side. The inactive lanes of a masked
// access may lie there, and x86 takes hundreds of cycles over those if their page has never been touched.
// It also keeps a pointer to the block's end inside the allocation.
const margin = 64

// Block is reusable memory that starts at a multiple of groupframe.Align.
type Block struct{ bytes []byte }

// Reserve returns the start of at least size bytes. If the block has to grow it moves; the old bytes stay valid.
func (b *Block) Reserve(size int) unsafe.Pointer {
	if b.bytes == nil || len(b.bytes) < size {
		raw := make([]byte, margin+groupframe.Align+size+margin)
		start := margin + Padding(uintptr(unsafe.Pointer(&raw[margin])), groupframe.Align)
		raw[start-margin], raw[start+size+margin-1] = 1, 1
		b.bytes = raw[start:][:size]
	}
	return unsafe.Pointer(unsafe.SliceData(b.bytes))
}

// Arena hands out consecutive pieces of a block. The zero Arena grows as needed.
type Arena struct {
	block   Block
	used    int
	size    int
	bounded bool
}

// Bound empties the arena and fixes its size. The memory is only reserved once it is asked for.
func (a *Arena) Bound(size int) { a.used, a.size, a.bounded = 0, size, true }

// Reset empties the arena and keeps its memory.
func (a *Arena) Reset() { a.used = 0 }

// Take returns size zeroed bytes at an address that is a multiple of align, a power of two.
func (a *Arena) Take(size, align int) unsafe.Pointer {
	base := a.block.Reserve(a.size)
	pad := Padding(uintptr(base)+uintptr(a.used), align)
	if size > a.size-a.used-pad {
		if a.bounded {
			panic(ArenaFull(size, a.size))
		}
		if size > math.MaxInt/2-align {
			panic(Errorf("privmem: %d bytes aligned to %d are more than memory can hold", size, align))
		}
		grown := max(minBlock, 2*a.size, size+align)
		base = a.block.Reserve(grown)
		a.size, a.used, pad = grown, 0, Padding(uintptr(base), align)
	}
	piece := unsafe.Add(base, a.used+pad)
	a.used += pad + size
	Zero(piece, size)
	return piece
}

// Zero clears size bytes at p.
func Zero(p unsafe.Pointer, size int) { clear(unsafe.Slice((*byte)(p), size)) }

// Padding is the distance from at up to the next multiple of align, a power of two.
func Padding(at uintptr, align int) int { return int(-at & uintptr(align-1)) }

// Size returns the bytes in n values of T, or math.MaxInt if that overflows. n is not negative.
func Size[T any](n int) int {
	hi, lo := bits.Mul(uint(n), uint(unsafe.Sizeof(*(*T)(nil))))
	if hi != 0 || lo > math.MaxInt {
		return math.MaxInt
	}
	return int(lo)
}

// Align returns T's own alignment.
func Align[T any]() int { return int(unsafe.Alignof(*(*T)(nil))) }
