package suite

import (
	"math/rand/v2"
	"unsafe"

	"github.com/lanes/lanes/esimd"
)

// A maker allocates and fills the buffers of one problem.
type maker struct {
	rng     *rand.Rand
	queue   *esimd.Queue
	small   bool
	buffers int
}

func newMaker(q *esimd.Queue, small bool) *maker {
	return &maker{rng: rand.New(rand.NewPCG(1, 2)), queue: q, small: small}
}

func (m *maker) size(full, small int) int {
	if m.small {
		return small
	}
	return full
}

// zeros returns a buffer that is 128-byte aligned. Each starts at another offset in its page,
// which keeps 4K aliasing out of the timings. At least a byte of the same allocation follows it.
func zeros[T any](m *maker, n int) []T {
	const page = 4096
	offset := uintptr(m.buffers * 1152)
	m.buffers++
	memory := make([]byte, page+n*int(unsafe.Sizeof(*new(T))))
	skip := (offset - uintptr(unsafe.Pointer(&memory[0]))) % page
	return view[T](memory[skip:])[:n:n]
}

// view returns the memory of s as elements of another type.
func view[T, U any](s []U) []T {
	return unsafe.Slice((*T)(unsafe.Pointer(&s[0])), len(s)*int(unsafe.Sizeof(s[0]))/int(unsafe.Sizeof(*new(T))))
}

// floats returns n values uniform between lo and hi.
func floats(m *maker, n int, lo, hi float32) []float32 {
	s := zeros[float32](m, n)
	for i := range s {
		s[i] = lo + (hi-lo)*m.rng.Float32()
	}
	return s
}

// ints returns n values uniform in [lo, hi).
func ints[T int8 | uint8 | int32](m *maker, n, lo, hi int) []T {
	s := zeros[T](m, n)
	for i := range s {
		s[i] = T(lo + m.rng.IntN(hi-lo))
	}
	return s
}
