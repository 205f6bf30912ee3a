package legalize

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/bytetable"
	"github.com/lanes/lanes/gen/internal/ir"
)

// maxTableRegisters is the most that a table of wider lanes than bytes is taken from. A longer one goes to memory.
const maxTableRegisters = 4

// permuteUnit returns the widest integers, of at most k's width, that the target permutes.
func (e expander) permuteUnit(k ir.Kind) ir.Kind {
	for unit := intOf(k); unit > ir.I8; unit-- {
		if t := unit.Vector(16 / unit.Size()); e.would(ir.Permute, t, t, t) {
			return unit
		}
	}
	return ir.I8
}

func (e expander) permute(v *ir.Value) *ir.Value {
	x, index, k, n := v.Args[0], v.Args[1], v.Type.Kind, v.Args[0].Type.Lanes
	unit := e.permuteUnit(k)
	ratio := k.Size() / unit.Size()
	switch {
	case k != ir.I8 && x.Type.Size() > maxTableRegisters*e.VectorBytes:
		return e.permuteInMemory(x, index)
	case ratio > 1:
		first := e.As(unit, e.shifted(ir.Shl, index, log2(ratio)))
		firsts := e.Shuffle(table(first.Type.Lanes, func(i int) uint64 { return uint64(i - i%ratio) }), first)
		places := e.Lanes(first.Type, table(first.Type.Lanes, func(i int) uint64 { return uint64(i % ratio) }))
		return e.As(k, e.Op(ir.Permute, first.Type, e.As(unit, x), e.Do(ir.Add, firsts, places)))
	case k == ir.I8:
		if entries := e.permuteBytes(x, index); entries != nil {
			return entries
		}
	}
	half := ceilPow2(n) / 2
	within := e.DoInt(ir.And, index, int64(half-1))
	from := func(first, n int) *ir.Value {
		part := e.Slice(x, first, n)
		if entry, same := part.Bits(); same {
			return e.Bits(v.Type, entry)
		}
		return e.Op(ir.Permute, v.Type, part, within)
	}
	return e.Do(ir.Select, e.hasBit(index, log2(half)), from(half, n-half), from(0, half))
}

// permuteBytes returns nil where it is best to choose between the halves of the table.
func (e expander) permuteBytes(x, index *ir.Value) *ir.Value {
	if formula := e.formulaOf(x); formula != nil {
		return formula.Build(e.Builder, index)
	}
	switch {
	case e.Tables.FindsZero:
		return e.lookUpInParts(x, index)
	case e.Tables.Part(ir.I8) == bytetable.Side && x.Type.Lanes <= 128 && e.invariant(x):
		return e.lookUpDifferences(x, index)
	}
	return nil
}

// formulaOf returns nil unless the table x is a constant, and has a formula that beats looking it up.
func (e expander) formulaOf(x *ir.Value) bytetable.Formula {
	if x.Op != ir.Const {
		return nil
	}
	formula := bytetable.Compress(x.Table)
	if formula == nil || formula.Instructions() >= e.Tables.Instructions(ir.I8, x.Type.Lanes) {
		return nil
	}
	return formula
}

// lookUpInParts is a Lookup. Each part of the table finds 0 for an index that is another's, so registers of zeros are left out.
// The registers of a part must be adjacent, so one that has been in another stands alone.
func (e expander) lookUpInParts(x, index *ir.Value) *ir.Value {
	n, step := x.Type.Lanes, e.VectorBytes
	if last, same := e.Slice(x, n-step, step).Bits(); n == 256 && same && last != 0 {
		return e.DoInt(ir.Xor, e.lookUpInParts(e.DoInt(ir.Xor, x, int64(last)), index), int64(last))
	}
	register := func(at int) *ir.Value { return e.Slice(x, at, min(step, n-at)) }
	found, seen := e.Const(index.Type, 0), map[*ir.Value]bool{}
	for first, end := 0, 0; first < n; first = end {
		for end < n && end-first < e.Tables.Part(ir.I8) && !seen[register(end)] && !register(end).Is(0) {
			seen[register(end)], end = true, end+step
		}
		end = min(max(end, first+step), n)
		if part := e.Slice(x, first, end-first); !part.Is(0) {
			found = e.Do(ir.Or, found, e.Op(ir.Lookup, index.Type, part, e.DoInt(ir.Add, index, int64(-first))))
		}
	}
	return found
}

// lookUpDifferences is a Permute of up to 128 bytes. Row k of 16 is replaced by its Xor with the row before, and finds 0 where
// index - 16k is negative. So the rows up to the index's own take part, and all but that one cancel.
func (e expander) lookUpDifferences(x, index *ir.Value) *ir.Value {
	const side = bytetable.Side
	x = e.resized(x, inWholeRows(x.Type.Lanes), ir.Zero)
	found, previous, taken := e.Const(index.Type, 0), e.Const(ir.I8.Vector(side), 0), 0
	for first := 0; first < x.Type.Lanes; first += side {
		row := e.Slice(x, first, side)
		if difference := e.Do(ir.Xor, row, previous); !difference.Is(0) {
			index, taken = e.DoInt(ir.Add, index, int64(taken-first)), first
			found = e.Do(ir.Xor, found, e.Op(ir.Lookup, index.Type, difference, e.DoInt(ir.And, index, bytetable.NibbleOrNone)))
		}
		previous = row
	}
	return found
}

func inWholeRows(entries int) int { return (entries + bytetable.Side - 1) &^ (bytetable.Side - 1) }

func (e expander) permuteInMemory(x, index *ir.Value) *ir.Value {
	index = e.DoInt(ir.MinU, e.Resize(ir.ZExt, ir.I32, index), int64(x.Type.Lanes-1))
	k, all := x.Type.Kind, e.Const(index.Type.With(ir.Bool), 1)
	return e.OpAux(ir.Gather, index.Type.With(k), int64(k.Size()), e.spill(x), e.Int(0), index, all)
}

func (e expander) lookup(v *ir.Value) *ir.Value {
	x, index := v.Args[0], v.Args[1]
	n := min(x.Type.Lanes, max(1<<e.Width(index).Unsigned, bytetable.Side))
	switch {
	case e.Width(index).Unsigned <= log2(n):
		return e.Op(ir.Permute, v.Type, e.Slice(x, 0, n), index)
	case e.Tables.FindsZero:
		return e.lookUpInParts(x, index)
	}
	return e.Do(ir.Select, e.DoInt(ir.LeU, index, int64(n-1)), e.Op(ir.Permute, v.Type, x, index), e.Const(v.Type, 0))
}

// lookUp splits a Permute or a Lookup. A table of several registers becomes as many arguments.
func (s *splitter) lookUp(v *ir.Value) []lane {
	k, entries := v.Type.Kind, s.lanes[v.Args[0]]
	var registers []*ir.Value
	for part := range slices.Chunk(entries, s.lanesOf(k)) {
		if n := min(ceilPow2(len(entries)), s.lanesOf(k)); v.Op == ir.Lookup {
			registers = append(registers, s.filled(part, n, false))
		} else {
			registers = append(registers, s.padded(part, n))
		}
	}
	return s.inParts(v.Type.Lanes, s.lanesOf(k), func(first, n int) *ir.Value {
		return s.Like(v, k.Vector(ceilPow2(n)), append(registers, s.piece(s.lanes[v.Args[1]][first:first+n]))...)
	})
}
