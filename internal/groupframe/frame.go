// Package groupframe fixes the memory layout through which the runtime hands a box of
// work-items to a compiled kernel. Generated assembly holds its offsets, so fields are only ever appended.
package groupframe

import "unsafe"

// Limits of the work-item model, the same on every target.
const (
	MaxItems     = 1024 // in a group
	SubGroupSize = 32
	Align        = 256 // of Local, Scratch, Private and PrivateStride
)

// Frame describes one box of work-items: a group, or a chunk of an untiled range.
// Dimensions are X, Y, Z.
type Frame struct {
	Origin      [3]int64 // global id of the box's first item
	Size        [3]int64 // the box's real size; no dimension is 0
	GroupID     [3]int64
	GroupRange  [3]int64
	LocalRange  [3]int64
	GlobalRange [3]int64

	DynamicSize   int64 // bytes, from WithLocal
	PrivateSize   int64 // bytes in each item's arena
	PrivateStride int64 // bytes from one item's arena to the next

	// FaultItem is the item's linear id within the box, written by the kernel before it panics.
	FaultItem int64

	// The kernel zeroes what it needs of each. All four are non-nil and may hold anything on entry.
	Local   unsafe.Pointer // static local memory
	Dynamic unsafe.Pointer // the dynamic segment
	Scratch unsafe.Pointer // values that cross barriers
	Private unsafe.Pointer // the first arena
}

// The offsets of Frame's pointers on the 64-bit targets, whatever the host that generates code.
const (
	LocalOffset = unsafe.Offsetof(Frame{}.Local) + 8*iota
	DynamicOffset
	ScratchOffset
	PrivateOffset
)
