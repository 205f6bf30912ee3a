// Package pairloads turns two gathers of neighbouring elements into one of twice the width.
//
// A gather costs a load for each lane whatever the element's size, so this halves the cost of t[i] and t[i+1]
// in an interpolation, or of two fields of a struct. The wide load stands where the later of the two stood,
// after the checks of both, and what uses the earlier one waits for it.
package pairloads

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/analysis/alias"
	"github.com/lanes/lanes/gen/internal/analysis/ranges"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/simplify"
)

const (
	maxTable = 256 // bytes of an array that the vectoriser may keep in registers, and look up without a gather
	reach    = 400 // the most operations between two loads; it bounds the search
)

// pair is two loads of one region.
type pair struct {
	first, second *ir.Value // in program order
	low           *ir.Value // the one with the lower address
}

// Run pairs the gathers of each loop that goes across the lanes.
func Run(f *ir.Func) *ir.Func {
	finder := &finder{f: f, pairs: map[*ir.Value]*pair{}}
	f.Body.Walk(func(v *ir.Value) {
		if v.Spreads() {
			finder.inLoop(v)
		}
	})
	if len(finder.pairs) == 0 {
		return f
	}
	m := &merger{Copier: simplify.NewCopier(f), pairs: finder.pairs, waits: map[*ir.Value]bool{}}
	m.Visit = m.visit
	return m.Run(f)
}

type finder struct {
	f      *ir.Func
	ranges *ranges.Analysis
	pairs  map[*ir.Value]*pair // by either load
}

func (p *finder) inLoop(loop *ir.Value) {
	scattered := scatteredValues(loop)
	isGather := func(v *ir.Value) bool {
		if v.Op != ir.Load || v.Type.IsVector() || v.Type.Kind == ir.Bool || v.Type.Size() > 4 || p.pairs[v] != nil {
			return false
		}
		root := v.Args[0].Root()
		isStored := func(op *ir.Value) bool { return isWrite(op) && op.Args[0].Root() == root } // a wider load could only add dependences
		return scattered[v.Args[1]] && !scattered[root] && root.Op != ir.Alloca &&
			(scattered[v.Args[0]] || !isSmallTable(v.Args[0])) && !loop.Has(isStored)
	}
	loop.Body().Walk(func(first *ir.Value) {
		if isGather(first) {
			p.findPartner(loop, first, isGather)
		}
	})
}

func isSmallTable(ptr *ir.Value) bool {
	if ptr.Op != ir.Span {
		return false
	}
	size, fixed := affine.Decompose(ptr.Args[2]).Distance(affine.Decompose(ptr.Args[1]))
	return fixed && size <= maxTable
}

// scatteredValues returns the values that follow from what the iterations of a loop each load, or convert from a float.
func scatteredValues(loop *ir.Value) map[*ir.Value]bool {
	varying, scattered := map[*ir.Value]bool{loop.Body().Index: true}, map[*ir.Value]bool{}
	flow := func(to *ir.Value, from ...*ir.Value) {
		for _, v := range from {
			if varying[v] {
				varying[to] = true
			}
			if scattered[v] || varying[v] && (to.Op == ir.Load || to.Op.IsConvert() && v.Type.Kind.IsFloat()) {
				scattered[to] = true
			}
		}
	}
	for known := 0; known != len(varying)+len(scattered); {
		known = len(varying) + len(scattered)
		loop.Body().Walk(func(v *ir.Value) {
			if v.Regions == nil {
				flow(v, v.Args...)
			}
			for k, result := range v.Results {
				if v.Op == ir.If {
					flow(result, ir.Choices(result)...)
					continue
				}
				flow(v.Body().Params[k], v.Args[k], v.Body().Out[k])
				flow(result, v.Body().Params[k])
			}
		})
	}
	return scattered
}

// findPartner looks ahead for a neighbour of first, for as long as what uses first could wait.
func (p *finder) findPartner(loop, first *ir.Value, isGather func(*ir.Value) bool) {
	later := first.Region.Ops[slices.Index(first.Region.Ops, first)+1:]
	waits := map[*ir.Value]bool{first: true}
	for _, v := range later[:min(len(later), reach)] {
		if uses(v, waits) {
			waits[v] = true
		}
		if waits[v] && !v.IsPure() || v.Has(func(op *ir.Value) bool { return alias.Clobbers(op, first.Args[0]) }) {
			return
		}
		if v.Op != ir.Load || v.Args[0].Root() != first.Args[0].Root() || v.Type.Size() != first.Type.Size() || !isGather(v) {
			continue
		}
		// Without a Span, the wide load cannot be tested for overlap with the loop's stores. Items need no such test.
		if first.Args[0] != v.Args[0] && commonPointer(first, v).Op != ir.Span && loop.Mode != ir.Items && loop.Has(isWrite) {
			continue
		}
		for _, order := range [][2]*ir.Value{{first, v}, {v, first}} {
			if p.precedes(order[0], order[1]) {
				found := &pair{first: first, second: v, low: order[0]}
				p.pairs[first], p.pairs[v] = found, found
				return
			}
		}
	}
}

func isWrite(v *ir.Value) bool { return v.Op.Writes() }

// commonPointer returns the narrowest Span that holds two loads from one root, or else that root.
func commonPointer(a, b *ir.Value) *ir.Value {
	ptr := a.Args[0]
	for ; ptr.Op == ir.Span; ptr = ptr.Args[0] {
		for other := b.Args[0]; other.Op == ir.Span; other = other.Args[0] {
			if other == ptr {
				return ptr
			}
		}
	}
	return ptr
}

func uses(v *ir.Value, set map[*ir.Value]bool) (found bool) {
	v.EachUse(func(used *ir.Value) { found = found || set[used] })
	return found
}

// precedes reports whether high starts where low ends, wherever both are safe.
func (p *finder) precedes(low, high *ir.Value) bool {
	gap := affine.Decompose(high.Args[1]).Minus(affine.Decompose(low.Args[1]))
	if len(gap.Terms) == 2 {
		from, to := gap.Terms[0], gap.Terms[1]
		if to.Scale < 0 {
			from, to = to, from
		}
		if from.Scale == -to.Scale && p.isSuccessor(to.Value, from.Value, high) {
			return gap.Const+to.Scale == int64(low.Type.Size())
		}
	}
	return len(gap.Terms) == 0 && gap.Const == int64(low.Type.Size())
}

// isSuccessor reports whether y = x + 1 where load is safe, for two extensions of narrow integers. If the narrow values
// differ by one, the sum can only have wrapped to the least value, which y's range or its check against a length may rule out.
func (p *finder) isSuccessor(y, x, load *ir.Value) bool {
	if y.Op != x.Op || y.Op != ir.SExt && y.Op != ir.ZExt || y.Args[0].Type != x.Args[0].Type || !y.Args[0].Type.Kind.IsInt() {
		return false
	}
	if d, fixed := affine.Decompose(y.Args[0]).Distance(affine.Decompose(x.Args[0])); !fixed || d != 1 {
		return false
	}
	if p.ranges == nil {
		p.ranges = ranges.Analyze(p.f)
	}
	if y.Op == ir.ZExt {
		return p.ranges.Of(y).Lo > 0
	}
	return p.ranges.Of(y).Lo > y.Args[0].Type.Kind.MinInt() || slices.ContainsFunc(load.Guards, func(g ir.Guard) bool {
		if g.At.Op != ir.Check {
			return false
		}
		test := g.At.Args[0]
		return test.Op == ir.LtU && test.Args[0] == y && p.ranges.Of(test.Args[1]).Lo >= 0
	})
}

type merger struct {
	*ir.Copier
	pairs   map[*ir.Value]*pair
	waits   map[*ir.Value]bool // the first loads of open pairs, and the operations in delayed
	delayed []*ir.Value
}

func (m *merger) visit(old *ir.Value) {
	switch p := m.pairs[old]; {
	case p != nil && old == p.first:
		m.waits[old] = true
	case p != nil:
		m.load(p)
		delete(m.waits, p.first)
		delayed := m.delayed
		m.delayed = nil
		for _, v := range delayed {
			delete(m.waits, v)
			m.Pos = v.Pos
			m.visit(v)
		}
	case old.IsPure() && uses(old, m.waits):
		m.waits[old], m.delayed = true, append(m.delayed, old)
	default:
		m.Copy(old)
	}
}

func (m *merger) load(p *pair) {
	bits, ptr := p.low.Type.Kind.Bits(), m.Get(commonPointer(p.first, p.second))
	both := m.Guarded(m.GuardsOf(p.first).With(m.GuardsOf(p.second)), func() *ir.Value {
		return m.Load(ir.IntKind(2*bits).Scalar(), ptr, m.Get(p.low.Args[1]))
	})
	for _, old := range []*ir.Value{p.first, p.second} {
		half := both
		if old != p.low {
			half = m.DoInt(ir.ShrU, both, int64(bits))
		}
		m.Set(old, m.Convert(ir.Bitcast, old.Type.Kind, m.Convert(ir.Trunc, ir.IntKind(bits), half)))
	}
}
