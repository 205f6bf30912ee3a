package restructure

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/analysis/deps"
	"github.com/lanes/lanes/gen/internal/ir"
)

// Interchange swaps a loop with one directly inside it, so that the inner one walks along memory or keeps its
// stores in registers. The outer loop is first distributed, until the pair is a perfect nest.

// isNear reports whether a stays in place or moves by a few elements with each iteration of loop.
func isNear(n *deps.Nest, a *deps.Access, loop *ir.Value) bool {
	const maxStride = 4
	step, known := n.Step(a, loop)
	return known && max(step, -step) <= maxStride*a.Size
}

// elementsIn returns the accesses in r, but for the loads of headers.
func elementsIn(n *deps.Nest, r *ir.Region) []*deps.Access {
	return slices.DeleteFunc(n.In(r), func(a *deps.Access) bool { return n.SourceOf(a.Value).Known })
}

// misses weighs the accesses that loop takes to another line of the cache each time. A store's line has to go back too.
func misses(n *deps.Nest, accesses []*deps.Access, loop *ir.Value) (weight int) {
	for _, a := range accesses {
		switch {
		case isNear(n, a, loop):
		case a.Op.Writes():
			weight += 2
		default:
			weight++
		}
	}
	return weight
}

// pair is two loops that could be swapped.
type pair struct {
	outer, inner *ir.Value
	// A bound of the inner loop that follows the outer counter is that counter plus something fixed.
	startFollows, endFollows bool
}

func pairOf(n *deps.Nest, outer, inner *ir.Value) *pair {
	if inner.Op != ir.For || len(inner.Results) > 0 {
		return nil
	}
	follows := func(bound *ir.Value) (follows, ok bool) {
		step, _ := affine.Expand(bound).Around(outer.Body().Index)
		slope, known := step.Int()
		return slope == 1, known && (slope == 0 || slope == 1) && affine.OfCounter(outer.Body())(bound)
	}
	startFollows, knowsStart := follows(inner.Start())
	endFollows, knowsEnd := follows(inner.End())
	if !knowsStart || !knowsEnd || !n.IsAffine(affine.Expand(inner.Start())) || !n.IsAffine(affine.Expand(inner.End())) {
		return nil
	}
	return &pair{outer, inner, startFollows, endFollows}
}

// pays reports whether the pair is better swapped.
func (p *pair) pays(n *deps.Nest) bool {
	accesses := elementsIn(n, p.inner.Body())
	// A loop accumulates if it keeps every store in place. Inside, those are registers, and the other loop fills the lanes.
	accumulates := func(loop *ir.Value) bool {
		return ir.All(accesses, func(a *deps.Access) bool {
			step, known := n.Step(a, loop)
			return !a.Op.Writes() || known && step == 0
		})
	}
	if !p.startFollows && !p.endFollows {
		switch inner, outer := accumulates(p.inner), accumulates(p.outer); {
		case inner && misses(n, accesses, p.outer) == 0:
			return false
		case outer && !inner && misses(n, accesses, p.inner) == 0:
			return true
		}
	}
	return misses(n, accesses, p.outer) < misses(n, accesses, p.inner)
}

// isLegal reports whether no dependence goes forward in one loop and backward in the other.
func (p *pair) isLegal(n *deps.Nest) bool {
	return allDependences(n, n.In(p.inner.Body()), func(d deps.Dependence) bool {
		outer, inner := d.In(p.outer), d.In(p.inner)
		return (outer.Lo >= 0 || inner.Hi <= 0) && (outer.Hi <= 0 || inner.Lo >= 0)
	})
}

// segment is a run of the outer body that becomes a loop of its own.
type segment struct {
	ops  []*ir.Value
	pair *pair // if ops is its inner loop
}

func interchange(_ *draft, n *deps.Nest, outer *ir.Value) rewrite {
	if len(outer.Results) > 0 || !outer.Entered || !runsToItsEnd(outer) {
		return nil
	}
	segments := []segment{{}}
	for _, v := range outer.Body().Ops {
		if p := pairOf(n, outer, v); p != nil && p.pays(n) && p.isLegal(n) {
			segments = append(segments, segment{[]*ir.Value{v}, p}, segment{})
		} else {
			last := &segments[len(segments)-1]
			last.ops = append(last.ops, v)
		}
	}
	g := n.GraphOf(outer)
	repeatable := repeatableIn(g)
	if len(segments) == 1 || !mayDistribute(g, segments, repeatable) {
		return nil
	}
	return func(c *ir.Copier) {
		var earlier []*ir.Value
		for _, s := range segments {
			if s.pair != nil {
				s.pair.swap(c, earlier)
				continue
			}
			loop := rebuild(c, outer, ir.Distributed, func() { c.VisitAll(slices.Concat(earlier, s.ops)) })
			offer(loop, depthOf(loop) == 1)
			earlier = append(earlier, slices.DeleteFunc(s.ops, func(v *ir.Value) bool { return !repeatable[v] })...)
		}
	}
}

// repeatableIn finds the operations that give the same value wherever in the loop they are done.
func repeatableIn(g *deps.Graph) map[*ir.Value]bool {
	repeatable := map[*ir.Value]bool{}
	ops := g.Loop.Body().Ops
	for node, v := range ops {
		repeatable[v] = (v.IsPure() || v.Op == ir.Load) && !slices.ContainsFunc(g.Edges, func(e deps.Edge) bool {
			return e.Kind >= deps.Flow && (e.From == node || e.To == node) || e.To == node && !repeatable[ops[e.From]]
		})
	}
	return repeatable
}

// mayDistribute reports whether every dependence points to the same segment or a later one, and no value has to be kept for a later one.
func mayDistribute(g *deps.Graph, segments []segment, repeatable map[*ir.Value]bool) bool {
	var of []int
	for i, s := range segments {
		of = append(of, slices.Repeat([]int{i}, len(s.ops))...)
	}
	return ir.All(g.Edges, func(e deps.Edge) bool {
		if e.Kind == deps.Operand {
			return of[e.From] == of[e.To] || repeatable[g.Loop.Body().Ops[e.From]]
		}
		return of[e.From] <= of[e.To]
	})
}

// swap adds the pair inside out. With the outer counter o in [S, E), and the inner one i in [o+a, o+b),
//
//	i runs over [S+a, E-1+b), and for each i, o runs over [max(S, i-b+1), min(E, i-a+1)).
//
// A bound that does not follow o gives no such term. Versioning has tested that the bounds are small, so none wraps.
func (p *pair) swap(c *ir.Copier, earlier []*ir.Value) {
	start, end := c.Get(p.outer.Start()), c.Get(p.outer.End())
	at := func(o, bound *ir.Value) *ir.Value { return affine.At(c, p.outer.Body(), o).Value(bound) }
	done := p.inner.Transforms | ir.Interchanged
	outer := c.For(at(start, p.inner.Start()), at(c.DoInt(ir.Sub, end, 1), p.inner.End()), 1, nil, func(i *ir.Value, _ []*ir.Value) []*ir.Value {
		from, to := start, end
		if p.endFollows {
			from = c.Do(ir.MaxS, start, c.DoInt(ir.Add, c.Do(ir.Sub, i, at(c.Int(0), p.inner.End())), 1))
		}
		if p.startFollows {
			to = c.Do(ir.MinS, end, c.DoInt(ir.Add, c.Do(ir.Sub, i, at(c.Int(0), p.inner.Start())), 1))
		}
		c.Pos = p.outer.Pos
		inner := c.For(from, to, 1, nil, func(o *ir.Value, _ []*ir.Value) []*ir.Value {
			c.Set(p.outer.Body().Index, o)
			c.Set(p.inner.Body().Index, i)
			c.Hand(p.outer.Body().Entry, c.InBounds())
			c.VisitAll(earlier)
			return c.InlineUnder(c.InBounds(), p.inner.Body())
		})
		inner.Entered, inner.Transforms = !p.startFollows || !p.endFollows, done
		offer(inner, true)
		return nil
	})
	outer.Pos, outer.Entered, outer.Transforms = p.inner.Pos, p.inner.Entered, done
}
