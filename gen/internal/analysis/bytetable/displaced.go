package bytetable

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// displaced is row displacement, as in the tables of a lexer: equal columns are merged, and what is left is packed into 16 slots.
//
//	slots[(rows[i>>4] + columns[i&15]) % 16]
//
// A table of a few runs, such as the digits of base 64, packs so once the index is taken off each entry.
type displaced struct {
	slots         line
	rows, columns *line // nil for the row's own number, and for 0
	relative      bool  // the index is added
	holes         *holes
	column        columnMask
}

// holes is the cells that hold a table's commonest entry: those where rows[i>>4] & columns[i&15] is 0.
// Each bit stands for the rows that have their holes in the same places.
type holes struct {
	filler        cell
	rows, columns line
}

func (m matrix) displacements() (formulas []Formula) {
	try := func(m matrix, h *holes) {
		for _, relative := range []bool{false, true} {
			d := displaced{relative: relative, holes: h, column: m.columnMask()}
			if d.pack(m.mapped(func(i int, c cell) cell { return (c - cell(i*oneIf(relative))) & 0xff })) {
				formulas = append(formulas, d)
			}
		}
	}
	try(m, nil)
	if h := m.holes(); h != nil {
		try(m.mapped(func(_ int, c cell) cell {
			if c == h.filler {
				return unused
			}
			return c
		}), h)
	}
	return formulas
}

// holes returns nil if they lie in more ways than a byte has bits.
func (m matrix) holes() *holes {
	var counts [256]int
	for _, row := range m {
		for _, c := range row {
			counts[max(c, 0)] += oneIf(c != unused)
		}
	}
	h := &holes{filler: cell(slices.Index(counts[:], slices.Max(counts[:])))}
	var patterns []line
	for i, row := range m {
		var filled line
		for j, c := range row {
			filled[j] = cell(oneIf(c != unused && c != h.filler))
		}
		if filled == (line{}) {
			continue
		}
		if !slices.Contains(patterns, filled) {
			patterns = append(patterns, filled)
		}
		if len(patterns) > ir.I8.Bits() {
			return nil
		}
		h.rows[i] = 1 << slices.Index(patterns, filled)
		for j := range filled {
			h.columns[j] |= filled[j] * h.rows[i]
		}
	}
	return h
}

// pack finds the slots and the displacements, and reports whether there are any.
func (d *displaced) pack(m matrix) bool {
	classes, classOf := merged(m.columns())
	if len(classes) == 1 {
		d.slots = classes[0]
		return true
	}
	d.columns = &classOf
	if slots, shifts := interlock(classes); shifts != nil {
		d.slots, *d.columns = slots, classOf.through(shifts)
		return true
	}
	short := matrix(append(classes, slices.Repeat([]line{blank}, Side-len(classes))...))
	rows, rowOf := merged(short.columns())
	slots, shifts := interlock(rows)
	if shifts != nil {
		d.slots, d.rows = slots, new(rowOf.through(shifts))
	}
	return shifts != nil
}

func (m matrix) columns() (columns matrix) {
	for i := range Side * Side {
		columns[i%Side][i/Side] = m[i/Side][i%Side]
	}
	return columns
}

// merged overlays each line on the first class that agrees with it.
func merged(lines matrix) (classes []line, classOf line) {
	for i, l := range lines {
		class := slices.IndexFunc(classes, func(class line) bool {
			_, agrees := class.overlay(l)
			return agrees
		})
		if class < 0 {
			class, classes = len(classes), append(classes, blank)
		}
		classes[class], _ = classes[class].overlay(l)
		classOf[i] = cell(class)
	}
	return classes, classOf
}

func (l line) through(table []cell) line {
	for i, c := range l {
		l[i] = table[c]
	}
	return l
}

// maxPlacements bounds the backtracking of interlock.
const maxPlacements = 2000

// interlock rotates each line so that all agree, and overlays them. The shifts are nil if it finds no way.
func interlock(lines []line) (slots line, shifts []cell) {
	shifts, tried := make([]cell, len(lines)), 0
	var place func(k int, sofar line) bool
	place = func(k int, sofar line) bool {
		if k == len(lines) {
			slots = sofar
			return true
		}
		for shift := 0; shift < Side && tried < maxPlacements && (k > 0 || shift == 0); shift++ {
			var rotated line
			copy(rotated[:], lines[k][copy(rotated[shift:], lines[k][:]):])
			tried, shifts[k] = tried+1, cell(shift)
			if both, agree := sofar.overlay(rotated); agree && place(k+1, both) {
				return true
			}
		}
		return false
	}
	if !place(0, blank) {
		return blank, nil
	}
	return slots, shifts
}

func (d displaced) Instructions() int {
	n := rowInstructions + 1 + oneIf(d.rows != nil) + 2*oneIf(d.columns != nil) + oneIf(d.relative) + 5*oneIf(d.holes != nil)
	return n + d.column.instructions()*oneIf(d.columns != nil || d.holes != nil)
}

func (d displaced) Build(b *ir.Builder, index *ir.Value) *ir.Value {
	row, column := Row(b, index), d.column.of(b, index)
	slot := row
	if d.rows != nil {
		slot = d.rows.at(b, row)
	}
	if d.columns != nil {
		slot = b.DoInt(ir.And, b.Do(ir.Add, slot, d.columns.at(b, column)), NibbleOrNone)
	}
	entry := d.slots.at(b, slot)
	if d.relative {
		entry = b.Do(ir.Add, entry, index)
	}
	if h := d.holes; h != nil {
		isHole := b.DoInt(ir.Eq, b.Do(ir.And, h.rows.at(b, row), h.columns.at(b, column)), 0)
		entry = b.Do(ir.Select, isHole, b.Const(entry.Type, int64(h.filler)), entry)
	}
	return entry
}
