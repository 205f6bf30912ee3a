package versioning

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/deps"
	"github.com/lanes/lanes/gen/internal/ir"
)

// Where a loop picks the rows that it writes, each must be apart from every other row. Rows mostly lie in a few runs
// of rising addresses, however they were allocated. So the test takes one run after another, and looks every other row up in it.
//
// It must not yield: if the stack moved on the way, a row in it could pass as both above one row and below another.
// So it gives up once it has looked at so many rows, or at so many runs that it would not pay.
const (
	maxLookups = 1 << 16
	maxRuns    = 24
)

// run is some rows of a table, each of which starts beyond the end of the one before.
type run struct {
	*tester
	headers     *ir.Value // the table
	step        int64
	first, last *ir.Value // offsets of headers
	lo, hi      *ir.Value // what is touched of each row
}

func (r *run) row(at *ir.Value) *ir.Value { return r.Load(ir.Ptr.Scalar(), r.headers, at) }

// rowsApart returns whether the rows of a class miss each other, and the rows of other classes that a loop picks.
func (t *tester) rowsApart(class int) *ir.Value {
	table := t.tables[class]
	r := &run{tester: t, headers: t.fixed.Value(table.header.Args[0]), step: table.step}
	r.lo, r.hi = t.union(table.columns)
	start, last := t.union(table.headers)
	lookups, others := t.DoInt(ir.DivU, t.Do(ir.Sub, last, start), r.step), t.othersOf(class)
	for _, x := range others {
		from, to := t.countersOf(x.loop)
		lookups = t.Do(ir.Add, lookups, t.DoInt(ir.MinU, t.Do(ir.Sub, to, from), maxLookups))
	}
	cost := t.DoInt(ir.MaxU, lookups, maxLookups/maxRuns)
	runs := t.Loop([]*ir.Value{t.Bool(false), start, t.Int(maxLookups)}, func(state []*ir.Value) []*ir.Value {
		t.Exit(t.Do(ir.LtU, state[2], cost), state...)
		r.first = state[1]
		r.last = t.forAll(r.first, last, r.step, ir.Short, r.rises).Final
		next := t.DoInt(ir.Add, r.last, r.step)
		later := t.forAll(next, t.DoInt(ir.Add, last, 1), r.step, ir.Short, func(at *ir.Value) *ir.Value { return r.misses(r.row(at), r.lo, r.hi) })
		t.Exit(t.Do(ir.Not, later.Results[0]), state...)
		for _, x := range others {
			missed := t.forEachRow(x.loop, ir.Short, func() *ir.Value { return r.misses(t.fixed.Value(x.root), t.value(x.Lo), t.value(x.Hi)) })
			t.Exit(t.Do(ir.Not, missed), state...)
		}
		t.Exit(t.Do(ir.LtS, last, next), t.Bool(true), next, state[2])
		return []*ir.Value{state[0], next, t.Do(ir.Sub, state[2], cost)}
	})
	runs.Mode = ir.Short
	return runs.Results[0]
}

// othersOf returns the extents that a class is to miss, of those whose rows a loop picks too.
func (t *tester) othersOf(class int) (others []*extent) {
	for _, pair := range t.pairs {
		if x, y := pair[0], pair[1]; x.class == class && x.loop != nil && y.loop != nil && !slices.Contains(others, y) {
			others = append(others, y)
		}
	}
	return others
}

func (t *tester) union(intervals []deps.Interval) (lo, hi *ir.Value) {
	lo, hi = t.value(intervals[0].Lo), t.value(intervals[0].Hi)
	for _, in := range intervals[1:] {
		lo, hi = t.Do(ir.MinS, lo, t.value(in.Lo)), t.Do(ir.MaxS, hi, t.value(in.Hi))
	}
	return lo, hi
}

// rises returns whether the row after the one at an offset starts beyond its end.
func (r *run) rises(at *ir.Value) *ir.Value {
	return r.Do(ir.LeS, r.Do(ir.Sub, r.hi, r.lo), r.between(r.row(at), r.row(r.DoInt(ir.Add, at, r.step))))
}

// misses returns whether the offsets lo to hi of root meet no row of the run.
// Only the first row that ends beyond their start can, and a binary search finds it.
func (r *run) misses(root, lo, hi *ir.Value) *ir.Value {
	endsBefore := func(at *ir.Value) *ir.Value { return r.Do(ir.LeS, r.Do(ir.Sub, r.hi, lo), r.between(r.row(at), root)) }
	startsAfter := func(at *ir.Value) *ir.Value { return r.Do(ir.LeS, r.between(r.row(at), root), r.Do(ir.Sub, r.lo, hi)) }
	return r.If(r.Do(ir.Or, endsBefore(r.last), startsAfter(r.first)), func() []*ir.Value { return []*ir.Value{r.Bool(true)} }, func() []*ir.Value {
		// That row is from at to count rows after it.
		search := r.Loop([]*ir.Value{r.first, r.DoInt(ir.DivU, r.Do(ir.Sub, r.last, r.first), r.step)}, func(state []*ir.Value) []*ir.Value {
			at, count := state[0], state[1]
			r.Exit(r.DoInt(ir.Eq, count, 0), state...)
			half := r.DoInt(ir.ShrU, count, 1)
			middle := r.Do(ir.Add, at, r.DoInt(ir.Mul, half, r.step))
			beyond := endsBefore(middle)
			return []*ir.Value{
				r.Do(ir.Select, beyond, r.DoInt(ir.Add, middle, r.step), at),
				r.Do(ir.Select, beyond, r.DoInt(ir.Sub, r.Do(ir.Sub, count, half), 1), half),
			}
		})
		search.Mode = ir.Short
		return []*ir.Value{startsAfter(search.Results[0])}
	})[0]
}
