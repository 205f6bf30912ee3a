package loop

import (
	"sync/atomic"
	"unsafe"
)

// EachActive sets each active v[i] to f(i, index[i]), lowest lane first, and the other
// lanes to zero. It checks every active index first.
func EachActive[T Number, I Integer](op string, v, dst []T, index []I, m *Bits, f func(i int, at I) T) {
	CheckLanes(op, len(v), len(index))
	checkIndices(op, index, len(dst), m)
	for i, at := range index {
		if m.Has(i) {
			v[i] = f(i, at)
		} else {
			v[i] = 0
		}
	}
}

// AtomicUpdate replaces dst[index[i]] with combine(old, v[i]), and v[i] with old, as EachActive orders.
func AtomicUpdate[T Number, I Integer](op string, v, dst []T, index []I, m *Bits, combine func(old, x T) T) {
	EachActive(op, v, dst, index, m, func(i int, at I) T {
		for {
			if old := AtomicLoad(&dst[at]); compareAndSwap(&dst[at], old, combine(old, v[i])) {
				return old
			}
		}
	})
}

// AtomicCAS stores x if *p has the bits of expected, and returns what *p held.
func AtomicCAS[T Number](p *T, expected, x T) T {
	for {
		if old := AtomicLoad(p); toBits(old) != toBits(expected) || compareAndSwap(p, old, x) {
			return old
		}
	}
}

// AtomicLoad reads a 32- or 64-bit number.
func AtomicLoad[T Number](p *T) T {
	if sizeOf[T]() == 4 {
		b := atomic.LoadUint32((*uint32)(unsafe.Pointer(p)))
		return *(*T)(unsafe.Pointer(&b))
	}
	b := atomic.LoadUint64((*uint64)(unsafe.Pointer(p)))
	return *(*T)(unsafe.Pointer(&b))
}

func compareAndSwap[T Number](p *T, old, x T) bool {
	if sizeOf[T]() == 4 {
		return atomic.CompareAndSwapUint32((*uint32)(unsafe.Pointer(p)), uint32(toBits(old)), uint32(toBits(x)))
	}
	return atomic.CompareAndSwapUint64((*uint64)(unsafe.Pointer(p)), toBits(old), toBits(x))
}

func toBits[T Number](x T) uint64 {
	if sizeOf[T]() == 4 {
		return uint64(*(*uint32)(unsafe.Pointer(&x)))
	}
	return *(*uint64)(unsafe.Pointer(&x))
}
