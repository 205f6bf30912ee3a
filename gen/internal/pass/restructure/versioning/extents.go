package versioning

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/analysis/alias"
	"github.com/lanes/lanes/gen/internal/analysis/deps"
	"github.com/lanes/lanes/gen/internal/ir"
)

// maxPairs bounds the tests for overlap in front of one nest.
const maxPairs = 96

// extent holds the bytes that some accesses of one class touch, through one root.
type extent struct {
	deps.Interval
	root    *ir.Value
	loop    *ir.Value // that picks the root, or nil
	class   int
	written bool
}

// table is the rows that a class writes, as a loop picks them.
type table struct {
	header  *deps.Access    // of any one access
	step    int64           // bytes from one header to the next
	headers []deps.Interval // their offsets, for each access
	columns []deps.Interval
}

// testExtents reports whether the classes can be tested for overlap, and if so notes the pairs to test.
func (v *Version) testExtents() bool {
	var extents []*extent
	for _, a := range v.Nest.Accesses {
		x := v.extentOf(a)
		if x == nil || !v.testHeader(a) || !v.addToTable(a, x) {
			return false
		}
		if !slices.ContainsFunc(extents, x.joins) {
			extents = append(extents, x)
		}
	}
	for i, x := range extents {
		for j, y := range extents {
			if !x.written || y.written && j < i || x.class == y.class || !alias.MayAlias(x.root, y.root) {
				continue
			}
			if !alias.IsGlobal(x.root) || !alias.IsGlobal(y.root) {
				return false
			}
			v.pairs = append(v.pairs, [2]*extent{x, y})
			v.Doubtful = v.Doubtful || mayBeOneSlice(x.root, y.root)
		}
	}
	return len(v.pairs) <= maxPairs
}

// mayBeOneSlice reports whether two roots are the same, or are rows of one table.
func mayBeOneSlice(p, q *ir.Value) bool {
	x, y := deps.HeaderOf(p), deps.HeaderOf(q)
	return p == q || x != nil && y != nil && x.Args[0].Root() == y.Args[0].Root()
}

// extentOf falls back on the whole slice, for an index that depends on data.
func (v *Version) extentOf(a *deps.Access) *extent {
	source := v.Nest.SourceOf(a.Root())
	x := &extent{root: a.Root(), loop: source.Loop, class: a.Class, written: a.Op.Writes()}
	if !source.Known || source.Loop != nil && !v.picksRows(source.Loop) {
		return nil
	}
	if a.Affine {
		in, bounded := v.Nest.Extent(a, &v.needs)
		if x.Interval = in; bounded {
			return x
		}
		return nil
	}
	if !alias.IsGlobal(a.Root()) {
		return x
	}
	for ptr := a.Args[0]; ptr.Op == ir.Span; ptr = ptr.Args[0] {
		if v.Nest.IsFixed(ptr) {
			x.Interval = deps.Interval{Lo: affine.Expand(ptr.Args[1]), Hi: affine.Expand(ptr.Args[2])}
			return x
		}
	}
	return nil
}

// joins widens old to hold x too, and reports whether that could be done.
func (x *extent) joins(old *extent) bool {
	below, knowsLo := x.Lo.Minus(old.Lo).Int()
	above, knowsHi := x.Hi.Minus(old.Hi).Int()
	if old.root != x.root || old.class != x.class || !knowsLo || !knowsHi {
		return false
	}
	// What lies between two extents, or is only read, may be another class's.
	const near = 64
	if apart := max(below, -below, above, -above); apart > near || apart > 0 && old.written != x.written {
		return false
	}
	old.Lo, old.Hi, old.written = old.Lo.Shifted(min(below, 0)), old.Hi.Shifted(max(above, 0)), old.written || x.written
	return true
}

// testHeader keeps the load of a row's header inside its table. The tests may load more rows than the nest does.
func (v *Version) testHeader(a *deps.Access) bool {
	if v.Nest.SourceOf(a.Value).Loop == nil {
		return true
	}
	span := a.Args[0]
	in, bounded := v.Nest.Extent(a, &v.needs)
	if span.Op != ir.Span || !v.Nest.IsFixed(span) || !bounded {
		return false
	}
	v.needs.Require(in.Lo.Minus(affine.Expand(span.Args[1])))
	v.needs.Require(affine.Expand(span.Args[2]).Minus(in.Hi))
	return true
}

// addToTable is for an access through a row that a loop picks. If its class is written, all its rows must be evenly spaced.
func (v *Version) addToTable(a *deps.Access, x *extent) bool {
	if x.loop == nil || a.Class == 0 {
		return true
	}
	if a.Header == nil {
		return false
	}
	step, known := v.Nest.Step(a.Header, x.loop)
	headers, bounded := v.Nest.Bounds(a.Header.Offset, &v.needs)
	step = max(step, -step)
	if !known || !bounded || step == 0 {
		return false
	}
	if v.tables[a.Class] == nil {
		v.tables[a.Class] = &table{header: a.Header, step: step}
	}
	t := v.tables[a.Class]
	t.headers, t.columns, v.Doubtful = append(t.headers, headers), append(t.columns, x.Interval), true
	inStep := ir.All(a.Header.Offset.Minus(t.header.Offset), func(m affine.Monomial) bool { return m.Scale%t.step == 0 })
	return inStep && a.Header.Args[0] == t.header.Args[0]
}
