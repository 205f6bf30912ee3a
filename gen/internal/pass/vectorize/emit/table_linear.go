package emit

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/bytetable"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/vectorize/plan"
	"github.com/lanes/lanes/internal/isa"
)

// Many tables of 256 bytes are linear over GF(2): those of products in a finite field, of CRCs, of codes and of permutations
// of bits. Such a table needs only a few of its entries. The guard tests for that, and has vector loops for either outcome.

// lookUpFunc adds the look-up of a vector of indices.
type lookUpFunc func(index *ir.Value) *ir.Value

// byTables adds the vector loops, twice if they test their tables.
func (g *guard) byTables(loops func() []*ir.Value) []*ir.Value {
	loaded := g.holdTables()
	plain, short := map[*plan.Access]lookUpFunc{}, map[*plan.Access]lookUpFunc{}
	linear := g.Bool(true)
	for _, a := range g.plan.Accesses {
		if table := loaded[a]; table != nil {
			plain[a] = func(index *ir.Value) *ir.Value {
				return g.permute(table, index)
			}
			short[a] = plain[a]
		}
		if g.plan.TestsTable(a) {
			var holds *ir.Value
			short[a], holds = g.shortForm(loaded[a])
			linear = g.Do(ir.And, linear, holds)
		}
	}
	with := func(tables map[*plan.Access]lookUpFunc) func() []*ir.Value {
		return func() []*ir.Value {
			g.tables = tables
			return loops()
		}
	}
	if linear.Is(1) {
		return with(short)()
	}
	return g.If(linear, with(short), with(plain))
}

// shortForm returns a way to look a table up, and whether that gives all its entries.
func (g *guard) shortForm(table *ir.Value) (lookUpFunc, *ir.Value) {
	const side = bytetable.Side
	if g.plan.Target.Features.Has(isa.GFNI) && slices.Min(g.plan.Widths) >= ir.I64.Size() {
		lookUp := g.asAffineMap(table)
		return lookUp, g.isZero(g.Do(ir.Xor, table, lookUp(g.Steps(table.Type, 1))))
	}
	// Each row must differ from the first by one byte throughout. Then table[i] = table[i&15] ^ differences[i&^15].
	first, rowStarts := g.Slice(table, 0, side), ir.Picks(side*side, 0, 1)
	for i := range rowStarts {
		rowStarts[i] &^= side - 1
	}
	differences := g.Do(ir.Xor, table, g.Shuffle(slices.Repeat(ir.Picks(side, 0, 1), side), first))
	rows := g.Shuffle(ir.Picks(side, 0, side), differences)
	return func(index *ir.Value) *ir.Value {
		column := g.Op(ir.Lookup, index.Type, first, g.DoInt(ir.And, index, side-1))
		return g.Do(ir.Xor, column, g.Op(ir.Lookup, index.Type, rows, bytetable.Row(g.Builder, index)))
	}, g.isZero(g.Do(ir.Xor, differences, g.Shuffle(rowStarts, differences)))
}

// asAffineMap returns the one that agrees with a table at 0 and at each power of two.
func (g *guard) asAffineMap(table *ir.Value) lookUpFunc {
	const word = 8
	constant := g.Extract(table, 0)
	columns := g.Do(ir.Xor, g.Shuffle([]uint64{128, 64, 32, 16, 8, 4, 2, 1}, table), g.Splat(constant, word))
	one := ir.I64.Vector(1)
	matrix := g.Extract(g.Do(ir.GFAffine, g.Bits(one, ir.IdentityMatrix), g.Op(ir.Bitcast, one, columns)), 0) // their transpose
	return func(index *ir.Value) *ir.Value {
		words := g.Op(ir.Bitcast, ir.I64.Vector(index.Type.Lanes/word), index)
		mapped := g.Do(ir.GFAffine, words, g.Splat(matrix, words.Type.Lanes))
		return g.Do(ir.Xor, g.Op(ir.Bitcast, index.Type, mapped), g.Splat(constant, index.Type.Lanes))
	}
}

func (g *guard) isZero(bytes *ir.Value) *ir.Value {
	for half := bytes.Type.Lanes / 2; half >= g.plan.Target.VectorBytes; half /= 2 {
		bytes = g.Do(ir.Or, g.Slice(bytes, 0, half), g.Slice(bytes, half, half))
	}
	return g.All(g.DoInt(ir.Eq, bytes, 0))
}
