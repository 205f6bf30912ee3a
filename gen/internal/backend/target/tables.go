package target

import (
	"math/bits"

	"github.com/lanes/lanes/gen/internal/ir"
)

// Tables describes the instructions that look lanes up in registers.
type Tables struct {
	// Bytes is the largest table that one of them takes, by lanes of 1, 2, 4 and 8 bytes.
	Bytes [4]int
	// FindsZero says that one of bytes gives 0 for any index beyond its table, so that the parts of a longer table need no choice.
	FindsZero bool
}

// Part returns the entries of kind k that one instruction takes.
func (t Tables) Part(k ir.Kind) int { return t.Bytes[bits.Len(uint(k.Size()))-1] / k.Size() }

// Instructions returns about how many a register of indices takes in a table of any contents.
func (t Tables) Instructions(k ir.Kind, entries int) int {
	const perFurtherPart = 3 // to look it up, to find its lanes, and to merge them
	return 1 + perFurtherPart*((entries-1)/t.Part(k))
}
