// Package loopframe is the memory through which the assembly of a parallel loop and its runtime talk.
// Generated files depend on these layouts and values.
package loopframe

import "unsafe"

// Mode says what one call of the assembly is to do.
type Mode int64

// The modes.
const (
	Whole    Mode = iota // run the loop
	Probe                // run the loop if its Work is at most Limit, and otherwise set Work
	Describe             // set Counts and the Tables, and list the loop's Touches in Memory
	Chunk                // run the iterations from First to End, with Memory for what they carry
	Merge                // run none, and fold the memory of all chunks into the results
)

// MaxDepth is the most nested loops that form one range.
const MaxDepth = 3

// Frame is the first argument of the assembly.
type Frame struct {
	Mode Mode
	// Work is about how many instructions the loop takes as scalar code.
	Work, Limit float64

	Counts, First, End [MaxDepth]int64 // iterations of each loop of the range, the outermost first
	// With Describe, Memory has Room for so many Touches. Length is set to how many there are, or to more than Most.
	// With Merge, it holds the memory of Length chunks, which are Stride bytes apart.
	Room, Most, Length, Stride int64

	Memory unsafe.Pointer
	Tables *[MaxTables]Table
}

// SlotSize is the bytes of each carried value, at the start of a chunk's memory.
const SlotSize = 8

// MaxTables is the most tables of one loop.
const MaxTables = 16

// Table is memory into which iterations only accumulate, as they do into a histogram. Each chunk does that in a copy of its own.
type Table struct {
	// The assembly sets the address that its offsets count from, and the bits of elements that would change nothing.
	Root, Identity int64
	// The runtime sets the offset and the size of what is touched, and where a chunk's memory has the copy.
	Offset, Size, Copy int64
}

// Touch bounds the bytes that one access of the source may touch: Size bytes at
//
//	Base + Dims[0].Step*i0 + Dims[1].Step*i1 + ...   modulo 2^64, with 0 <= ik < Dims[k].Count,
//
// as far as they lie between the addresses Lo and Hi. The first Dims are the loops of the range.
type Touch struct {
	Use        Use
	Lo, Hi     int64
	Base, Size int64
	Rank       int64 // the Dims that count
	Dims       [MaxDims]Dim
}

// MaxDims bounds the dimensions of a Touch.
const MaxDims = 7

// Dim is one dimension of a Touch. For a loop of the range, a Count of 1 makes Step the number of the one iteration that is meant.
type Dim struct {
	Step, Count int64
	// Shortfall is for a Dim that counts tiles, the last of which are cut short. Together with one that is no loop of the range
	// and whose Step is no longer, it reaches so many bytes less far than their Counts say.
	Shortfall int64
}

// Unbounded is the Count of an index of which nothing is known.
const Unbounded = 1 << 62

// Use is what an access does.
type Use int64

// The uses.
const (
	Read   Use = iota
	Steer      // a read that the Touches or the loop's bounds were computed from, so no iteration may write there
	Write      // and perhaps read
	Update     // of the first table; Update+1 of the second, and so on
)
