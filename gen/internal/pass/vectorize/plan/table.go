package plan

import (
	"math/bits"
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/analysis/bytetable"
	"github.com/lanes/lanes/gen/internal/analysis/predicate"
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
	// HasAllIndices says that there is an entry for each value in the range of the index, whether or not that passes its check.
	HasAllIndices bool
	// Held says that it is loaded once, in front of the vector loops. The guard has then tested that no store reaches the Span.
	Held bool
	// InPlanes says that each byte of a wider entry is looked up by itself, in a table of such bytes.
	InPlanes bool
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
	// The Span's own length is better than a part that may overhang it.
	var best *Table
	for _, t := range []*Table{p.wholeSpan(a), p.reachedByIndex(a)} {
		if t != nil && p.chooseLookUp(a, t) && (best == nil || t.Entries < best.Entries && (best.MayOverhang || !t.MayOverhang)) {
			best = t
		}
	}
	return best
}

// chooseLookUp completes t, and reports whether it beats a gather.
func (p *Plan) chooseLookUp(a *Access, t *Table) bool {
	t.Held = p.mayHoldTable(a)
	if data := t.Span.Root(); data.Op == ir.Data && len(t.Start.Terms) == 0 && !t.MayOverhang {
		t.readConstant(data, a.Type.Kind)
	}
	tables, lanes := p.Target.Tables, p.Target.VectorBytes/int(a.Size)
	t.Instructions = tables.Instructions(a.Type.Kind, t.Entries)
	fits := a.Size == 1 || t.Entries <= maxTableRegisters*lanes
	if a.Size == 1 && t.Constant != nil {
		if formula := bytetable.Compress(t.Constant); formula != nil {
			t.Instructions = min(t.Instructions, formula.Instructions())
		}
	}
	if n := p.instructionsInPlanes(a, t); n > 0 && (!fits || n < t.Instructions+tables.Widening(a.Type.Kind)) {
		t.InPlanes, t.Instructions, fits = true, n, true
	}
	return fits && (t.Held || !t.MayOverhang) && (a.Size == 1 || float64(t.Instructions) <= maxInstructionsPerLane*float64(lanes))
}

// instructionsInPlanes returns 0 unless the planes can stay in registers, and the loop has whole registers of bytes anyway.
func (p *Plan) instructionsInPlanes(a *Access, t *Table) int {
	tables := p.Target.Tables
	registers := int(a.Size) * (1 + (t.Entries-1)/min(tables.Part(ir.I8), p.Target.VectorBytes))
	loadsBytes := slices.ContainsFunc(p.Accesses, func(b *Access) bool { return b.Op == ir.Load && b.Size == 1 && b.Stride == 1 && b.IsAffine() })
	if a.Size == 1 || a.Size > 4 || t.isLoadedInLoop() || registers > p.Target.VectorRegisters/2 || !loadsBytes {
		return 0
	}
	return tables.Instructions(ir.I8, t.Entries) + bits.Len(uint(a.Size)) // and the steps that interleave them
}

// readConstant leaves a table alone that lies outside its data, as one may behind a check that always fails.
func (t *Table) readConstant(data *ir.Value, k ir.Kind) {
	entries := ir.IntKind(8 * k.Size()).Vector(t.Entries)
	if at := t.Start.Const; at >= 0 && at <= int64(len(data.Table)-entries.Size()) {
		t.Constant, t.Held = ir.Unpack(entries, ir.Pack(ir.I8, data.Table[at:][:entries.Size()])), false
	}
}

// wholeSpan returns all that a could load as a table, if its length is a constant, or has been tested against one.
func (p *Plan) wholeSpan(a *Access) *Table {
	start := affine.Decompose(a.Ptr().Args[1])
	length := affine.Decompose(a.Ptr().Args[2]).Minus(start)
	size := length.Const
	for _, t := range length.Terms {
		most, tested := p.testedLimit(t.Value)
		if !tested || t.Scale < 0 || t.Scale > maxByteTable || most > maxByteTable {
			return nil
		}
		size += t.Scale * most
	}
	index, divides := inElements(a.Offset.Minus(start), a.Size)
	if !divides || size <= 0 || size > maxByteTable*a.Size || size%a.Size != 0 {
		return nil
	}
	return &Table{Span: a.Ptr(), Start: start, Index: index, Entries: int(size / a.Size), MayOverhang: len(length.Terms) > 0}
}

// testedLimit returns the most that the branches and checks in front of the loop allow a length to be.
func (p *Plan) testedLimit(length *ir.Value) (most int64, tested bool) {
	if p.Loop == nil || length.Op != ir.Length {
		return 0, false
	}
	var known []predicate.Condition
	for at := p.Loop; at != nil; at = at.Region.Owner {
		for _, v := range at.Region.Ops[:slices.Index(at.Region.Ops, at)] {
			if v.Op == ir.Check {
				known = append(known, predicate.Conjuncts(v.Args[0], true)...)
			}
		}
		if branch := at.Region.Owner; branch != nil && branch.Op == ir.If {
			known = append(known, predicate.Conjuncts(branch.Cond(), at.Region == branch.Regions[0])...)
		}
	}
	most = ir.MaxLength
	for _, c := range known {
		if c.Op == ir.Eq && c.Y == length {
			c.X, c.Y = c.Y, c.X
		}
		if c.X != length || c.Op != ir.Eq && !predicate.IsOrdering(c.Op) {
			continue
		}
		if limit, constant := c.Y.Int(); constant && limit > 0 {
			if c.IsStrict() {
				limit--
			}
			most, tested = min(most, limit), true
		}
	}
	return most, tested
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
	t := &Table{Span: a.Ptr(), Start: fixed, Index: index, Entries: int(r.Hi-r.Lo) + 1, HasAllIndices: true}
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

// TableCheckedBy returns a load of bytes if ok says no more than that it lies in its Span, as it does unless its table overhangs.
func (p *Plan) TableCheckedBy(ok *ir.Value) *Access {
	for _, a := range p.Accesses {
		if ok.Op != ir.LtU || a.Table == nil || !a.Table.HasAllIndices || !a.Table.MayOverhang || a.Size > 1 {
			continue
		}
		isDistance := func(v *ir.Value, to affine.Linear) bool {
			d, known := to.Minus(affine.Decompose(a.Ptr().Args[1])).Distance(affine.Decompose(v))
			return known && d == 0
		}
		if isDistance(ok.Args[0], a.Offset) && isDistance(ok.Args[1], affine.Decompose(a.Ptr().Args[2])) {
			return a
		}
	}
	return nil
}

// TestsTable reports whether the guard is to test if a's table is linear over GF(2). That takes a second copy of the vector loops,
// so it is for short ones that are likely to be about such a table: they may not exit, and have no use for its entries but to store or to Xor them.
func (p *Plan) TestsTable(a *Access) bool {
	if t := a.Table; t == nil || !t.Held || t.Entries != maxByteTable || a.Type.Kind != ir.I8 || p.Speculates() || p.Body.Size() > maxTestedBody {
		return false
	}
	return !p.Body.Has(func(v *ir.Value) bool { return slices.Contains(v.Args, a.Value) && v.Op != ir.Store && v.Op != ir.Xor })
}
