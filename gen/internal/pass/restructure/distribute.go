package restructure

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/analysis/deps"
	"github.com/lanes/lanes/gen/internal/ir"
)

// Loop distribution cuts a body at its serial cycles, so that a recurrence holds back only itself. The parts take turns
// on blocks of iterations, and a value that passes from one to another goes through a buffer in the frame:
//
//	for i := range x { s = s*k + f(x[i]) }   becomes, for each block,   for { t[i] = f(x[i]) }; for { s = s*k + t[i] }

const (
	blockIterations = 64
	maxBuffers      = 8
)

// part is one of the loops that a body is cut into, in their order.
type part int

const (
	shared  part = iota // cheap enough to be repeated in each
	leading             // needs no serial cycle
	serial
	trailing // no serial cycle needs it
)

type distribution struct {
	*deps.Graph
	body    *ir.Region
	parts   []part // by node
	carries [trailing + 1][]int
	reads   [trailing + 1]map[*ir.Value]bool // from buffers
	buffers map[*ir.Value]*ir.Value
}

func distribute(d *draft, n *deps.Nest, loop *ir.Value) rewrite {
	if !runsToItsEnd(loop) || loop.Mode != ir.Marked || !loop.Auto {
		return nil
	}
	g := n.GraphOf(loop)
	reach := g.Closure(func(deps.Edge) bool { return true })
	isSerial := serialNodes(g, reach, d.Fast)
	if !slices.Contains(isSerial, true) {
		return nil
	}
	s := &distribution{Graph: g, body: loop.Body(), buffers: map[*ir.Value]*ir.Value{}}
	s.partition(reach, isSerial)
	if !s.findBuffers() || !s.pays(n, reach, d.costs) {
		return nil
	}
	return s.emit
}

func (s *distribution) partition(reach deps.Reach, isSerial []bool) {
	ofCounter := affine.OfCounter(s.body)
	for node, v := range s.body.Ops {
		var follows, leads bool
		for other, serial := range isSerial {
			follows, leads = follows || serial && reach[other][node], leads || serial && reach[node][other]
		}
		isOrdered := slices.ContainsFunc(s.Edges, func(e deps.Edge) bool { return e.Kind >= deps.Flow && (e.From == node || e.To == node) })
		switch {
		case ofCounter(v) || v.Op == ir.Load && !isOrdered && ir.All(v.Args, ofCounter):
			s.parts = append(s.parts, shared)
		case follows && leads:
			s.parts = append(s.parts, serial)
		case follows:
			s.parts = append(s.parts, trailing)
		default:
			s.parts = append(s.parts, leading)
		}
	}
}

// ownerOf returns the part that gives carried value k its result: the one that computes what it takes.
func (s *distribution) ownerOf(k int) part {
	out := s.body.Out[k]
	for range s.body.Params {
		if j := slices.Index(s.body.Params, out); j >= 0 {
			out = s.body.Out[j]
		}
	}
	if out.Region != s.body || out.Op == ir.Param {
		return serial
	}
	return max(s.parts[s.NodeOf(out.Definer())], leading)
}

// findBuffers finds what each part carries, and what it takes from an earlier one. It reports whether that fits in buffers.
func (s *distribution) findBuffers() bool {
	for p := leading; p <= trailing; p++ {
		s.reads[p] = map[*ir.Value]bool{}
		for node, v := range s.body.Ops {
			if s.parts[node] == p {
				v.EachUse(func(used *ir.Value) { s.need(p, used) })
			}
		}
		for k, param := range s.body.Params {
			if s.ownerOf(k) == p {
				s.need(p, param)
			}
		}
	}
	for v := range s.buffers {
		if v.Type.Kind == ir.Ptr {
			return false
		}
	}
	return len(s.buffers) <= maxBuffers
}

func (s *distribution) need(p part, v *ir.Value) {
	k := slices.Index(s.body.Params, v)
	switch {
	case k >= 0 && !slices.Contains(s.carries[p], k):
		s.carries[p] = append(s.carries[p], k)
		s.need(p, s.body.Out[k])
	case v.Region != s.body || v.Op == ir.Param:
	case !slices.Contains([]part{shared, p}, s.parts[s.NodeOf(v.Definer())]):
		s.reads[p][v], s.buffers[v] = true, nil
	}
}

func (s *distribution) emit(c *ir.Copier) {
	end := c.Get(s.Loop.End())
	for _, v := range s.body.Ops {
		for _, def := range v.Defs() {
			if _, buffered := s.buffers[def]; buffered {
				s.buffers[def] = c.Alloca(blockIterations * def.Type.Size())
			}
		}
	}
	blocks := c.For(c.Get(s.Loop.Start()), end, blockIterations, c.GetAll(s.Loop.Carried()), func(from *ir.Value, carried []*ir.Value) []*ir.Value {
		next, count := slices.Clone(carried), c.DoInt(ir.MinS, c.Do(ir.Sub, end, from), blockIterations)
		for p := leading; p <= trailing; p++ {
			loop := c.For(c.Int(0), count, 1, pick(carried, s.carries[p]), func(t *ir.Value, own []*ir.Value) []*ir.Value {
				c.Set(s.body.Index, c.Do(ir.Add, from, t))
				c.SetAll(pick(s.body.Params, s.carries[p]), own)
				s.emitPart(c, p, t)
				return c.GetAll(pick(s.body.Out, s.carries[p]))
			})
			loop.InheritMark(s.Loop)
			loop.Entered, loop.Transforms = true, loop.Transforms|ir.Distributed
			for i, k := range s.carries[p] {
				if s.ownerOf(k) == p {
					next[k] = loop.Results[i]
				}
			}
		}
		return next
	})
	blocks.Mode = ir.Blocks
	c.SetAll(s.Loop.Defs(), append(slices.Clone(blocks.Results), c.Do(ir.MaxS, blocks.Start(), end)))
}

// emitPart adds iteration t of a block.
func (s *distribution) emitPart(c *ir.Copier, p part, t *ir.Value) {
	c.Hand(s.body.Entry, c.InBounds())
	for node, v := range s.body.Ops {
		if s.parts[node] == shared || s.parts[node] == p {
			c.VisitAll([]*ir.Value{v})
		}
		for _, def := range v.Defs() {
			at := c.DoInt(ir.Mul, t, int64(def.Type.Size()))
			switch buffer := s.buffers[def]; {
			case s.reads[p][def]:
				c.Set(def, c.Load(def.Type, buffer, at))
			case buffer != nil && s.parts[node] == p:
				c.Store(buffer, at, c.Get(def))
			}
		}
	}
}

func pick(values []*ir.Value, indices []int) (picked []*ir.Value) {
	for _, k := range indices {
		picked = append(picked, values[k])
	}
	return picked
}
