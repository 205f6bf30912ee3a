package deps

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// Graph is the dependence graph of a loop. Its nodes are the operations at the top of the body, by position.
type Graph struct {
	Loop  *ir.Value
	Edges []Edge

	nodes map[*ir.Value]int
}

// Edge says that an instance of From must run before an instance of To, at least Distance iterations later.
type Edge struct {
	From, To int
	Kind     Kind
	Distance int64
	// Sure says that the two accesses keep one distance in bytes, so that no test at run time could tell them apart.
	Sure bool
}

// Kind is what an Edge goes through.
type Kind uint8

// The kinds of Edge.
const (
	Operand Kind = iota
	Carried      // a value that the loop carries
	Flow         // a store, then a load
	Anti         // a load, then a store
	Output       // two stores
)

// IsBackward reports whether vector code in the order of the body would break e, given more lanes than its distance.
func (e Edge) IsBackward() bool { return e.Kind >= Flow && e.From > e.To }

// GraphOf returns the graph of one of the nest's loops, within one iteration of the loops around it.
func (n *Nest) GraphOf(loop *ir.Value) *Graph {
	body := loop.Body()
	g := &Graph{Loop: loop, nodes: map[*ir.Value]int{}}
	for i, v := range body.Ops {
		g.nodes[v] = i
	}
	for i, v := range body.Ops {
		v.EachUse(func(used *ir.Value) { g.addUse(used, i, Edge{Kind: Operand}) })
	}
	accesses := n.In(body)
	for i, a := range accesses {
		for _, b := range accesses[i:] {
			d, depends := n.Dependence(a, b)
			if !depends || !n.mayShareOuterIteration(d, loop) {
				continue
			}
			if in := d.In(loop); in.Hi > 0 || in.Hi == 0 && g.NodeOf(a.Value) != g.NodeOf(b.Value) {
				g.addMemory(a, b, max(in.Lo, 0), n.keepDistance(a, b, loop))
			}
			if in := d.In(loop); in.Lo < 0 {
				g.addMemory(b, a, max(-in.Hi, 1), n.keepDistance(a, b, loop))
			}
		}
	}
	return g
}

func (n *Nest) mayShareOuterIteration(d Dependence, loop *ir.Value) bool {
	return ir.All(n.Loops, func(outer *ir.Value) bool {
		return !outer.Body().Contains(loop) || d.In(outer).Lo <= 0 && d.In(outer).Hi >= 0
	})
}

func (n *Nest) keepDistance(a, b *Access, loop *ir.Value) bool {
	_, knowsStep := n.Step(a, loop)
	_, knowsGap := a.Offset.Minus(b.Offset).Int()
	return a.Root() == b.Root() && knowsStep && knowsGap
}

// addUse follows a parameter back to what the iteration before gave it.
func (g *Graph) addUse(used *ir.Value, user int, e Edge) {
	body := g.Loop.Body()
	k := slices.Index(body.Params, used)
	switch {
	case k >= 0 && e.Distance < int64(len(body.Params)):
		g.addUse(body.Out[k], user, Edge{Kind: Carried, Distance: e.Distance + 1})
	case used.Region == body && used.Op != ir.Param:
		e.From, e.To = g.nodes[used.Definer()], user
		g.Edges = append(g.Edges, e)
	}
}

func (g *Graph) addMemory(from, to *Access, distance int64, sure bool) {
	kind := Output
	if !from.Op.Writes() {
		kind = Anti
	} else if !to.Op.Writes() {
		kind = Flow
	}
	g.Edges = append(g.Edges, Edge{g.NodeOf(from.Value), g.NodeOf(to.Value), kind, distance, sure})
}

// NodeOf returns the node that v is or lies in.
func (g *Graph) NodeOf(v *ir.Value) int {
	for v.Region != g.Loop.Body() {
		v = v.Region.Owner
	}
	return g.nodes[v]
}

// Reach is the transitive closure of some edges: Reach[i][j] says that a path leads from i to j.
type Reach [][]bool

// Closure returns the paths along the edges that count. A node that reaches itself is on a cycle.
func (g *Graph) Closure(counts func(Edge) bool) Reach {
	size := len(g.Loop.Body().Ops)
	next := make([][]int, size)
	for _, e := range g.Edges {
		if counts(e) {
			next[e.From] = append(next[e.From], e.To)
		}
	}
	reach := make(Reach, size)
	for from := range reach {
		reach[from] = make([]bool, size)
		for open := slices.Clone(next[from]); len(open) > 0; open = open[1:] {
			if to := open[0]; !reach[from][to] {
				reach[from][to], open = true, append(open, next[to]...)
			}
		}
	}
	return reach
}
