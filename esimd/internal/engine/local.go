package engine

import (
	"reflect"
	"sync"
	"unsafe"

	"github.com/lanes/lanes/internal/rawmem"
)

// staticAlign suits 64-bit atomics on every platform.
const staticAlign = 8

// locals is a group's local memory. Each item's nth request gets the nth piece, made by the first to ask.
type locals struct {
	mu     sync.Mutex // only needed when itemsOverlap
	pieces []piece
	static rawmem.Arena
}

type piece struct {
	request
	start unsafe.Pointer
}

type request struct {
	elem   reflect.Type
	n      int
	static bool
}

func (ls *locals) reset() {
	ls.pieces = ls.pieces[:0]
	ls.static.Reset()
}

// Local returns the group's next static variable.
func Local[A any](m *Member) *A {
	size := rawmem.Size[A](1)
	if size > MaxLocal-m.static-m.DynamicLocalSize() {
		m.box.abandon(tooMuchLocal(m.static+size, m.DynamicLocalSize()))
	}
	m.static += size
	return (*A)(m.piece(request{reflect.TypeFor[A](), 1, true}, 0, size))
}

// LocalSlice returns the next n values of the group's dynamic segment.
func LocalSlice[T any](m *Member, n int) []T {
	if n < 0 {
		panic(BadLocalSlice(n))
	}
	size := rawmem.Size[T](n)
	offset := m.dynamic + rawmem.Padding(uintptr(m.dynamic), rawmem.Align[T]())
	if size > m.DynamicLocalSize()-offset {
		panic(LocalFull(size, m.DynamicLocalSize()))
	}
	m.dynamic = offset + size
	return unsafe.Slice((*T)(m.piece(request{reflect.TypeFor[T](), n, false}, offset, size)), n)
}

// piece returns the start of the item's next piece of size bytes. A dynamic one lies at offset in its segment.
func (m *Member) piece(r request, offset, size int) unsafe.Pointer {
	ls := &m.box.locals
	if itemsOverlap {
		ls.mu.Lock()
		defer ls.mu.Unlock()
	}
	if m.pieces == len(ls.pieces) {
		rawmem.MustBePointerFree("esimd: local memory", r.elem)
		p := piece{request: r}
		if r.static {
			p.start = ls.static.Take(size, staticAlign)
		} else {
			p.start = unsafe.Add(m.box.frame.Dynamic, offset)
			rawmem.Zero(p.start, size)
		}
		ls.pieces = append(ls.pieces, p)
	}
	p := &ls.pieces[m.pieces]
	if p.request != r {
		panic(rawmem.Errorf("esimd: this item asks for %d of %v where another of its group asked for %d of %v; "+
			"all must make the same Local and LocalSlice calls", r.n, r.elem, p.n, p.elem))
	}
	m.pieces++
	return p.start
}
