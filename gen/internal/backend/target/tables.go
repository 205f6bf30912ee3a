package target

import (
	"math/bits"

	"github.com/lanes/lanes/gen/internal/ir"
)

// Tables describes the instructions that look lanes up in registers.
type Tables struct {
	// Bytes is the largest table that one of them takes, by lanes of 1, 2, 4 and 8 bytes.
	Bytes [4]int
	// Whole says for which of those lanes there is one. The index of any other is made into one for each of its parts.
	Whole [4]bool
	// FindsZero says that one of bytes gives 0 for any index beyond its table, so that the parts of a longer table need no choice.
	FindsZero bool
}

func place(k ir.Kind) int { return bits.Len(uint(k.Size())) - 1 }

// Part returns the entries of kind k that one instruction takes.
func (t Tables) Part(k ir.Kind) int { return t.Bytes[place(k)] / k.Size() }

// Instructions returns about how many a register of indices takes in a table of any contents.
func (t Tables) Instructions(k ir.Kind, entries int) int {
	const perFurtherPart = 3 // to look it up, to find its lanes, and to merge them
	return 1 + perFurtherPart*((entries-1)/t.Part(k))
}

// Widening returns about how many instructions make a register of indices for lanes of kind k from bytes.
func (t Tables) Widening(k ir.Kind) int {
	if !t.Whole[place(k)] {
		return 4
	}
	return 1
}
