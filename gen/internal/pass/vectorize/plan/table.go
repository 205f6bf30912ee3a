package plan

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/analysis/bytetable"
	"github.com/lanes/lanes/gen/internal/analysis/ranges"
	"github.com/lanes/lanes/gen/internal/ir"
)

// Table is the few elements that a load can pick from, which are looked up in registers.
type Table struct {
	Span    *ir.Value
	Start   affine.Linear // the offset of its first entry, which is invariant
	Index   affine.Linear
	Entries int
	// Constant holds the entries, if they are known.
	Constant []uint64
	// MayOverhang says that some entries may lie outside the Span. No index that passes its check picks those, and they are not read.
	MayOverhang bool
	// Held says that it is loaded once, in front of the vector loops. The guard has then tested that no store reaches the Span.
	Held bool
	// Instructions is what a register of look-ups takes.
	Instructions int
}

func (t *Table) isLoadedInLoop() bool { return t != nil && !t.Held && t.Constant == nil }

const (
	maxByteTable = 256
	// A table of wider elements has at most so many registers, and takes so many instructions for each lane.
	maxTableRegisters      = 4
	maxInstructionsPerLane = 1.5
	maxTestedBody          = 100 // operations
)

// tableOf returns nil if a has too many elements to pick from.
func (p *Plan) tableOf(a *Access) *Table {
	if a.Ptr().Op != ir.Span || !p.isInvariant(a.Ptr()) || a.Type.Kind == ir.Ptr {
		return nil
	}
	t, whole := p.reachedByIndex(a), wholeSpan(a)
	if t == nil || whole != nil && (whole.Entries <= t.Entries || t.MayOverhang && p.fitsRegisters(a, whole)) {
		t = whole
	}
	if t == nil || !p.fitsRegisters(a, t) {
		return nil
	}
	t.Held, t.Instructions = p.mayHoldTable(a), p.tableInstructions(a, t)
	if data := t.Span.Root(); data.Op == ir.Data && len(t.Start.Terms) == 0 && !t.MayOverhang {
		t.readConstant(data, a.Type.Kind)
	}
	if t.Constant != nil && a.Size == 1 {
		if formula := bytetable.Compress(t.Constant); formula != nil {
			t.Instructions = min(t.Instructions, formula.Instructions())
		}
	}
	if t.MayOverhang && !t.Held {
		return nil
	}
	return t
}

// readConstant leaves a table alone that lies outside its data, as one may behind a check that always fails.
func (t *Table) readConstant(data *ir.Value, k ir.Kind) {
	entries := ir.IntKind(8 * k.Size()).Vector(t.Entries)
	if at := t.Start.Const; at >= 0 && at <= int64(len(data.Table)-entries.Size()) {
		t.Constant, t.Held = ir.Unpack(entries, ir.Pack(ir.I8, data.Table[at:][:entries.Size()])), false
	}
}

// wholeSpan returns all that a could load as a table, if that is a constant number of elements.
func wholeSpan(a *Access) *Table {
	start := affine.Decompose(a.Ptr().Args[1])
	size, known := affine.Decompose(a.Ptr().Args[2]).Distance(start)
	index, divides := inElements(a.Offset.Minus(start), a.Size)
	if !known || !divides || size <= 0 || size > maxByteTable*a.Size || size%a.Size != 0 {
		return nil
	}
	return &Table{Span: a.Ptr(), Start: start, Index: index, Entries: int(size / a.Size)}
}

// reachedByIndex returns the elements that the range of a's index allows, such as one row of an array, or the start of a slice.
func (p *Plan) reachedByIndex(a *Access) *Table {
	moving, fixed := a.Offset.Split(func(v *ir.Value) bool { return !p.isInvariant(v) })
	index, divides := inElements(moving, a.Size)
	r := p.Ranges.OfLinear(index)
	if !divides || !r.In(ranges.Full(ir.I32)) || r.Hi-r.Lo >= maxByteTable {
		return nil
	}
	index.Const -= r.Lo
	fixed.Const += r.Lo * a.Size
	t := &Table{Span: a.Ptr(), Start: fixed, Index: index, Entries: int(r.Hi-r.Lo) + 1}
	before := p.Ranges.OfLinear(t.Start.Minus(affine.Decompose(t.Span.Args[1])))
	room := p.Ranges.OfLinear(affine.Decompose(t.Span.Args[2]).Minus(t.Start))
	t.MayOverhang = before.Lo < 0 || room.Lo < int64(t.Entries)*a.Size
	return t
}

// inElements divides an offset by their size, and reports whether nothing is left over.
func inElements(offset affine.Linear, size int64) (affine.Linear, bool) {
	index := affine.Linear{Terms: slices.Clone(offset.Terms), Const: offset.Const / size}
	for i := range index.Terms {
		index.Terms[i].Scale /= size
	}
	return index, offset.Const%size == 0 && ir.All(offset.Terms, func(t affine.Term) bool { return t.Scale%size == 0 })
}

func (p *Plan) tableInstructions(a *Access, t *Table) int {
	return p.Target.Tables.Instructions(a.Type.Kind, t.Entries)
}

func (p *Plan) fitsRegisters(a *Access, t *Table) bool {
	lanes := p.Target.VectorBytes / int(a.Size)
	return a.Size == 1 || t.Entries <= maxTableRegisters*lanes && float64(p.tableInstructions(a, t)) <= maxInstructionsPerLane*float64(lanes)
}

// mayHoldTable reports whether the Span of a is there in front of the vector loops, and the tests of overlap keep all stores out of it.
// The first is so if only the check of its own index stands between the guard and a.
func (p *Plan) mayHoldTable(a *Access) bool {
	if !p.isLoop() || p.Loop.Parallel || p.AffineAccessOf(a) != nil {
		return false
	}
	return ir.All(a.Guards, func(g ir.Guard) bool {
		if p.isAdmitted(g) {
			return true
		}
		if g.All || g.At.Op != ir.Check || g.At.Args[0].Op != ir.LtU {
			return false
		}
		index, length := g.At.Args[0].Args[0], affine.Decompose(g.At.Args[0].Args[1])
		spare, known := affine.Decompose(a.Ptr().Args[2]).Minus(affine.Decompose(a.Ptr().Args[1])).Distance(length.Times(a.Size))
		return p.Varies(index) && known && spare == 0
	})
}

// TestsTable reports whether the guard is to test if a's table is linear over GF(2). That takes a second copy of the vector loops,
// so it is for short ones that are likely to be about such a table: they may not exit, and have no use for its entries but to store or to Xor them.
func (p *Plan) TestsTable(a *Access) bool {
	if t := a.Table; t == nil || !t.Held || t.Entries != maxByteTable || a.Type.Kind != ir.I8 || p.Speculates() || p.Body.Size() > maxTestedBody {
		return false
	}
	return !p.Body.Has(func(v *ir.Value) bool { return slices.Contains(v.Args, a.Value) && v.Op != ir.Store && v.Op != ir.Xor })
}
