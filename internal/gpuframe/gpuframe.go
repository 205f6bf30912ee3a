// Package gpuframe fixes the memory layouts that the GPU queue shares with generated PTX.
// Generated files hold their offsets, so fields are only ever appended.
//
// A kernel has two parameters: a Header, and its own arguments. All the groups of one grid have one size, so a range
// with partial tiles takes several grids. A group of X by Y by Z items is a block of X by Y*Z threads, because CUDA
// allows only 64 along Z. Either way a warp is a sub-group.
package gpuframe

// Entry is the name of the kernel in its module.
const Entry = "kernel"

// Alignments, in bytes.
const (
	ArgAlign    = 8  // of each argument
	SharedAlign = 16 // of each part of shared memory, and of its size
)

// RowShift is the fixed point of Header.RowScale.
const RowShift = 20

// Header describes one grid. Up to PrivateStride it is laid out as a groupframe.Frame for the grid's first group.
type Header struct {
	Origin, Size, GroupID               [3]int64
	GroupRange, LocalRange, GlobalRange [3]int64

	DynamicSize, PrivateSize, PrivateStride int64

	RowScale int64  // 1/Size[1], rounded up, which splits a thread's y into an item's Y and Z
	Private  uint64 // the address of one arena for each thread of the grid
	// The launch is to stop once the word at Stop holds Serial. The item that puts it there fills in the Fault at Report.
	Serial, Stop, Report uint64
	FirstGroup           int64 // GroupID as a linear id
}

// Fault is a failed check.
type Fault struct {
	Serial      uint64
	Site, A, B  int64
	FirstGroup  int64
	Block       [3]uint32
	Column, Row uint32
}

// GlobalID returns the id of the item that failed, in a launch over the given range.
func (f *Fault) GlobalID(global, tile [3]int64) (id [3]int64) {
	first, rest := f.FirstGroup, int64(f.Row)
	for d := range id {
		groups := (global[d]-1)/tile[d] + 1
		origin := (first%groups + int64(f.Block[d])) * tile[d]
		first /= groups
		id[d] = origin + int64(f.Column)
		if d > 0 {
			size := min(tile[d], global[d]-origin)
			id[d], rest = origin+rest%size, rest/size
		}
	}
	return id
}

// RowScale returns Header.RowScale for groups of so many rows.
func RowScale(rows int64) int64 { return (1<<RowShift + rows - 1) / rows }

// Pad rounds bytes up to a multiple of align, a power of two.
func Pad(bytes, align int) int { return (bytes + align - 1) &^ (align - 1) }
