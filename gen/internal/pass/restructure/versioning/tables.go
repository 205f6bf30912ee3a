package versioning

import (
	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/analysis/deps"
	"github.com/lanes/lanes/gen/internal/ir"
)

// maxRows bounds the rows that are tested for their order. That pass must not yield: if the stack moved on
// the way, a row in it could pass as both above one row and below another.
const maxRows = 1 << 16

// hull is all from offset lo of the first row of a table up to offset hi of the last.
type hull struct{ first, last, lo, hi *ir.Value }

// inOrder returns the steps that test that each row of a class starts beyond the end of the one before, and that set its hull.
func (t *tester) inOrder(class int) []step {
	table := t.tables[class]
	var from, to *ir.Value
	few := func() *ir.Value {
		from, to = t.union(table.headers)
		return t.DoInt(ir.LtU, t.Do(ir.Sub, to, from), maxRows*table.step)
	}
	ordered := func() *ir.Value {
		ptr := t.fixed.Value(table.header.Args[0])
		row := func(at *ir.Value) *ir.Value { return t.Load(ir.Ptr.Scalar(), ptr, at) }
		h := hull{first: row(from), last: row(to)}
		h.lo, h.hi = t.union(table.columns)
		t.hulls[class] = h
		ok := t.forAll(from, to, table.step, func(at *ir.Value) *ir.Value {
			return t.Do(ir.LeS, t.Do(ir.Sub, h.hi, h.lo), t.between(row(at), row(t.DoInt(ir.Add, at, table.step))))
		})
		ok.Owner.Mode = ir.Short
		return ok
	}
	return []step{few, ordered}
}

func (t *tester) union(intervals []deps.Interval) (lo, hi *ir.Value) {
	lo, hi = t.value(intervals[0].Lo), t.value(intervals[0].Hi)
	for _, in := range intervals[1:] {
		lo, hi = t.Do(ir.MinS, lo, t.value(in.Lo)), t.Do(ir.MaxS, hi, t.value(in.Hi))
	}
	return lo, hi
}

// outside returns whether an extent ends before a hull or starts after it.
func (t *tester) outside(h hull, x *extent, at affine.Substitute) *ir.Value {
	root := at.Value(x.root)
	before := t.Do(ir.LeS, t.Do(ir.Add, t.between(h.first, root), t.value(x.Hi)), h.lo)
	after := t.Do(ir.LeS, h.hi, t.Do(ir.Add, t.between(h.last, root), t.value(x.Lo)))
	return t.Do(ir.Or, before, after)
}
