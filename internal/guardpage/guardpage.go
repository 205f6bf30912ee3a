// Package guardpage gives tests slices that lie against unmapped pages, so that a stray access faults.
// Where the system has no mmap they are ordinary slices.
package guardpage

import (
	"fmt"
	"os"
	"runtime/debug"
	"unsafe"
)

// Side is the end of a slice that touches an unmapped page.
type Side uint8

// The sides.
const (
	End Side = iota
	Start
)

// Sides lists both sides, for tests to range over.
var Sides = [...]Side{End, Start}

func (s Side) String() string { return [...]string{End: "end", Start: "start"}[s] }

// Region is whole pages of memory between two unmapped ones.
type Region struct {
	Bytes []byte

	mapping []byte
}

// NewRegion returns a zeroed region of at least size bytes. It panics if the system has no room.
func NewRegion(size int) *Region {
	page := os.Getpagesize()
	size = (size/page + 1) * page
	mapping, err := mapFenced(size, page)
	if err != nil {
		panic(fmt.Errorf("guard: mapping %d bytes: %w", size, err))
	}
	return &Region{Bytes: mapping[page : page+size : page+size], mapping: mapping}
}

// At returns the first or the last size bytes of r.
func (r *Region) At(side Side, size int) []byte {
	if side == Start {
		return r.Bytes[:size:size]
	}
	return r.Bytes[len(r.Bytes)-size:]
}

// Free releases r. Slices of it must not be used again.
func (r *Region) Free() {
	if err := unmap(r.mapping); err != nil {
		panic(fmt.Errorf("guard: %w", err))
	}
}

// Unmapped returns the start of size bytes that all fault. They are never released.
func Unmapped(size int) unsafe.Pointer {
	mapping, err := mapFenced(0, size+1)
	if err != nil {
		panic(fmt.Errorf("guard: reserving %d bytes: %w", size, err))
	}
	return unsafe.Pointer(unsafe.SliceData(mapping))
}

// Cleaner is a *testing.T or a *testing.B.
type Cleaner interface{ Cleanup(func()) }

// Make returns n zeroed elements, which hold no pointers and live until the test ends.
func Make[T any](t Cleaner, side Side, n int) []T {
	var elem T
	size := n * int(unsafe.Sizeof(elem))
	r := NewRegion(size)
	t.Cleanup(r.Free)
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(r.At(side, size)))), n)
}

// Copy is Make with the elements of src.
func Copy[T any](t Cleaner, side Side, src []T) []T {
	dst := Make[T](t, side, len(src))
	copy(dst, src)
	return dst
}

// Catch calls f and returns what it panicked with, or nil. Touching an unmapped page is
// then a panic, reported as a fault, instead of the end of the process.
func Catch(f func()) (panicked any, fault bool) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		panicked = recover()
		_, fault = panicked.(interface{ Addr() uintptr })
	}()
	f()
	return nil, false
}
