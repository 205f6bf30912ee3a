package esimd

import (
	"sync/atomic"
	"unsafe"

	"github.com/lanes/lanes/esimd/internal/engine"
)

// Atomic is the 32- and 64-bit numbers. The functions on them work on local and global memory alike,
// and return the value that was there before. Items take their turns in no fixed order.
type Atomic interface {
	~int32 | ~int64 | ~int | ~uint32 | ~uint64 | ~uint | ~float32 | ~float64
}

// AtomicAdd adds x to *p.
func AtomicAdd[T Atomic](p *T, x T) (old T) {
	if engine.IsFloat[T]() {
		return update(p, func(old T) T { return old + x })
	}
	return onBits(p, x, atomic.AddUint32, atomic.AddUint64) - x
}

// AtomicMin sets *p to min(*p, x).
func AtomicMin[T Atomic](p *T, x T) (old T) { return update(p, func(old T) T { return min(old, x) }) }

// AtomicMax sets *p to max(*p, x).
func AtomicMax[T Atomic](p *T, x T) (old T) { return update(p, func(old T) T { return max(old, x) }) }

// AtomicAnd clears the bits of *p that are clear in x.
func AtomicAnd[T Atomic](p *T, x T) (old T) { return onBits(p, x, atomic.AndUint32, atomic.AndUint64) }

// AtomicOr sets the bits of *p that are set in x.
func AtomicOr[T Atomic](p *T, x T) (old T) { return onBits(p, x, atomic.OrUint32, atomic.OrUint64) }

// AtomicXor flips the bits of *p that are set in x.
func AtomicXor[T Atomic](p *T, x T) (old T) { return onBits(p, x, xor[uint32], xor[uint64]) }

func xor[U uint32 | uint64](p *U, x U) U { return update(p, func(old U) U { return old ^ x }) }

// AtomicSwap sets *p to x.
func AtomicSwap[T Atomic](p *T, x T) (old T) {
	return onBits(p, x, atomic.SwapUint32, atomic.SwapUint64)
}

// AtomicCAS sets *p to x if it has the same bits as expected. It did so if old has those bits.
func AtomicCAS[T Atomic](p *T, expected, x T) (old T) {
	return update(p, func(old T) T {
		if sameBits(old, expected) {
			return x
		}
		return old
	})
}

// update sets *p to change(*p), trying until no other write comes between.
func update[T Atomic](p *T, change func(T) T) T {
	if unsafe.Sizeof(*p) == 4 {
		return updateAs(p, change, atomic.LoadUint32, atomic.CompareAndSwapUint32)
	}
	return updateAs(p, change, atomic.LoadUint64, atomic.CompareAndSwapUint64)
}

func updateAs[T, U Atomic](p *T, change func(T) T, load func(*U) U, swap func(*U, U, U) bool) T {
	word := (*U)(unsafe.Pointer(p))
	for {
		old := load(word)
		changed := recast[U](change(recast[T](old)))
		if changed == old || swap(word, old, changed) {
			return recast[T](old)
		}
	}
}

// onBits applies whichever operation has T's size.
func onBits[T Atomic](p *T, x T, op32 func(*uint32, uint32) uint32, op64 func(*uint64, uint64) uint64) T {
	if unsafe.Sizeof(x) == 4 {
		return recast[T](op32((*uint32)(unsafe.Pointer(p)), recast[uint32](x)))
	}
	return recast[T](op64((*uint64)(unsafe.Pointer(p)), recast[uint64](x)))
}

func sameBits[T Atomic](a, b T) bool {
	if unsafe.Sizeof(a) == 4 {
		return recast[uint32](a) == recast[uint32](b)
	}
	return recast[uint64](a) == recast[uint64](b)
}

// recast returns x's bits as a U, which has the same size.
func recast[U, T Atomic](x T) U { return *(*U)(unsafe.Pointer(&x)) }
