package emit

import (
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/vectorize/plan"
)

// holdTables loads the tables that stay in registers. Accesses to one table share it.
func (g *guard) holdTables() map[*plan.Access]*ir.Value {
	type place struct {
		root, lo, hi, start *ir.Value
		entries             ir.Type
	}
	loaded, tables := map[place]*ir.Value{}, map[*plan.Access]*ir.Value{}
	for _, a := range g.plan.Accesses {
		if !holdsTable(a) {
			continue
		}
		span := a.Table.Span
		at := place{g.Get(span).Root(), g.Get(span.Args[1]), g.Get(span.Args[2]), g.tableStart(a), tableType(a)}
		if loaded[at] == nil {
			loaded[at] = g.loadTable(a)
		}
		tables[a] = loaded[at]
	}
	return tables
}

func holdsTable(a *plan.Access) bool { return a.Table != nil && a.Table.Held }

func tableType(a *plan.Access) ir.Type { return inMemory(a.Type.Kind).Vector(a.Table.Entries) }

func (b *loopBuilder) tableStart(a *plan.Access) *ir.Value {
	return a.Table.Start.Build(b.Builder, ir.I64.Scalar(), b.Get)
}

// loadTable reads the entries that lie in the table's Span.
func (b *loopBuilder) loadTable(a *plan.Access) *ir.Value {
	t, span, start := tableType(a), b.Get(a.Table.Span), b.tableStart(a)
	if !a.Table.MayOverhang {
		return b.Load(t, span, start)
	}
	return b.Rarely(b.overhangs(a), func() []*ir.Value {
		inside, size := b.Alloca(t.Size()), int64(t.Size())
		b.Store(inside, b.Int(0), b.Const(t, 0))
		first := b.Do(ir.MaxS, start, b.Get(a.Table.Span.Args[1]))
		end := b.DoInt(ir.Add, b.Do(ir.MinS, start, b.DoInt(ir.Sub, b.Get(a.Table.Span.Args[2]), size)), size)
		b.For(first, end, 1, nil, func(at *ir.Value, _ []*ir.Value) []*ir.Value {
			b.Store(inside, b.Do(ir.Sub, at, start), b.Load(ir.I8.Scalar(), span, at))
			return nil
		}).Mode = ir.Short
		return operands(b.Load(t, inside, b.Int(0)))
	}, func() []*ir.Value { return operands(b.Load(t, span, start)) })[0]
}

// overhangs returns whether some of the entries of a's table lie outside its Span.
func (b *loopBuilder) overhangs(a *plan.Access) *ir.Value {
	start, span := b.tableStart(a), a.Table.Span
	last := b.DoInt(ir.Sub, b.Get(span.Args[2]), int64(tableType(a).Size()))
	return b.Do(ir.Or, b.Do(ir.LtS, start, b.Get(span.Args[1])), b.Do(ir.LtS, last, start))
}

// tablesCostMore returns whether a table would have to be copied byte by byte, for too few iterations to repay that.
func (g *guard) tablesCostMore() *ir.Value {
	costly := g.Bool(false)
	for _, a := range g.plan.Accesses {
		if a.Table != nil && a.Table.MayOverhang {
			const perInstruction = 4 // iterations, since each gains less the more it takes
			few := g.DoInt(ir.LtU, g.iterations, int64(tableType(a).Size()+perInstruction*a.Table.Instructions))
			costly = g.Do(ir.Or, costly, g.Do(ir.And, g.overhangs(a), few))
		}
	}
	return costly
}

// checkTable reports whether v checks the index of a table that has an entry for each, and makes it only if that table overhangs.
func (e *emitter) checkTable(v *ir.Value) bool {
	a := e.plan.TableCheckedBy(v.Args[0])
	if a != nil {
		e.Rarely(e.overhangs(a), func() []*ir.Value {
			e.checkLanes(v)
			return nil
		}, nil)
	}
	return a != nil
}

func (e *emitter) lookUp(a *plan.Access, t ir.Type) *ir.Value {
	k := ir.IntKind(t.Kind.Bits())
	if a.Table.InPlanes {
		k = ir.I8
	}
	index := e.Resize(ir.SExt, k, e.linear(a.Table.Index, ir.I64))
	switch {
	case e.plan.TestsTable(a): // an affine map takes the bytes in words, so none may be poison
		return e.tables[a](e.orElse(e.mask, index, e.Const(index.Type, 0)))
	case a.Table.Held:
		return e.tables[a](index)
	case a.Table.Constant != nil:
		return e.permute(e.Lanes(tableType(a), a.Table.Constant), index)
	}
	return e.permute(e.loadTable(a), index) // an active lane has passed the guards, so the whole table is there
}

// permute looks indices up. If they are bytes and the entries are not, it does so in planes.
func (b *loopBuilder) permute(table, index *ir.Value) *ir.Value {
	t, size := index.Type.With(table.Type.Kind), table.Type.Kind.Size()
	if index.Type.Kind.Size() == size {
		return b.Op(ir.Permute, t, table, index)
	}
	bytes, planes := b.Op(ir.Bitcast, ir.I8.Vector(table.Type.Size()), table), make([]*ir.Value, size)
	for k := range planes {
		planes[k] = b.Op(ir.Permute, index.Type, b.Shuffle(ir.Picks(table.Type.Lanes, k, size), bytes), index)
	}
	picks := make([]uint64, t.Size())
	for i := range picks {
		picks[i] = uint64(i%size*t.Lanes + i/size)
	}
	return b.Op(ir.Bitcast, t, b.Shuffle(picks, planes...))
}
