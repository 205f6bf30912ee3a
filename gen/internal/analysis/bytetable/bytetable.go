// Package bytetable compresses a constant table of up to 256 bytes into look-ups in tables of 16, which every target makes in one instruction.
//
// The table is read as a matrix, in which the high nibble of an index picks the row and the low one the column.
package bytetable

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// Formula computes the entries of a table. It gives some value for an index beyond them.
type Formula interface {
	// Instructions returns those that it takes for a register of indices.
	Instructions() int
	// Build adds it for a vector of I8.
	Build(b *ir.Builder, index *ir.Value) *ir.Value
}

// Side is the number of rows, and of columns.
const Side = 16

// Compress returns the shortest formula that it finds, or nil.
func Compress(entries []uint64) Formula {
	if len(entries) <= Side {
		return nil
	}
	var m matrix
	for i := range Side * Side {
		m[i/Side][i%Side] = unused
	}
	for i, entry := range entries {
		m[i/Side][i%Side] = cell(entry)
	}
	formulas := slices.Concat(m.separations(), m.displacements(), runsOf(entries))
	if len(formulas) == 0 {
		return nil
	}
	return slices.MinFunc(formulas, func(f, g Formula) int { return f.Instructions() - g.Instructions() })
}

// cell is a byte, or unused if any will do.
type cell int16

const unused cell = -1

// line is a row or a column, and a table that one instruction looks up.
type line [Side]cell

type matrix [Side]line

var blank = line(slices.Repeat([]cell{unused}, Side))

// overlay returns the cells of l and of other together, and whether they agree wherever both are used.
func (l line) overlay(other line) (line, bool) {
	for i, c := range other {
		if l[i] == unused {
			l[i] = c
		} else if c != unused && c != l[i] {
			return l, false
		}
	}
	return l, true
}

// at adds a look-up in l.
func (l line) at(b *ir.Builder, index *ir.Value) *ir.Value {
	entries := make([]uint64, Side)
	for i, c := range l {
		entries[i] = uint64(max(c, 0))
	}
	return b.Op(ir.Lookup, index.Type, b.Lanes(ir.I8.Vector(Side), entries), index)
}

// mapped returns m with each cell that is used replaced.
func (m matrix) mapped(to func(index int, c cell) cell) matrix {
	for i := range Side * Side {
		if c := &m[i/Side][i%Side]; *c != unused {
			*c = to(i, *c)
		}
	}
	return m
}

// NibbleOrNone is a mask that leaves an index below 128 its low nibble, and makes any other find 0 in a Lookup.
// On x86 the instruction does that by itself.
const NibbleOrNone = 0x8f

// rowInstructions is what Row takes on x86, which shifts no bytes.
const rowInstructions = 2

// Row adds the high nibble of each index.
func Row(b *ir.Builder, index *ir.Value) *ir.Value { return b.DoInt(ir.ShrU, index, 4) }

// columnMask is what keeps the low nibble of an index.
type columnMask int64

// columnMask returns the cheapest that serves the cells which are used.
func (m matrix) columnMask() columnMask {
	if ir.All(m[Side/2:], func(row line) bool { return row == blank }) {
		return NibbleOrNone
	}
	return Side - 1
}

func (c columnMask) instructions() int { return oneIf(c != NibbleOrNone) }

func (c columnMask) of(b *ir.Builder, index *ir.Value) *ir.Value {
	return b.DoInt(ir.And, index, int64(c))
}

func oneIf(cond bool) int {
	if cond {
		return 1
	}
	return 0
}
