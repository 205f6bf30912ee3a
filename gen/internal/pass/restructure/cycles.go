package restructure

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/deps"
	"github.com/lanes/lanes/gen/internal/backend/target"
	"github.com/lanes/lanes/gen/internal/ir"
)

// serialNodes finds the nodes on cycles that lanes cannot share: those through memory, and those that are no
// chain of one associative operation. The vectoriser has the last word, so a wrong guess only costs time.
func serialNodes(g *deps.Graph, reach deps.Reach, fast bool) []bool {
	ops := g.Loop.Body().Ops
	serial := make([]bool, len(ops))
	for node := range ops {
		if !reach[node][node] {
			continue
		}
		inCycle := func(other int) bool { return reach[node][other] && reach[other][node] }
		family := ir.Invalid
		for other, v := range ops {
			if !inCycle(other) {
				continue
			}
			own, isNeutral := familyOf(v, fast)
			serial[node] = serial[node] || !isNeutral && (own == ir.Invalid || family != ir.Invalid && own != family)
			family = max(family, own)
		}
		serial[node] = serial[node] || slices.ContainsFunc(g.Edges, func(e deps.Edge) bool {
			return e.Kind >= deps.Flow && e.From != e.To && e.Distance < farEnough && inCycle(e.From) && inCycle(e.To)
		})
	}
	return serial
}

// familyOf returns the associative operation that v applies, or Invalid. What only chooses between values is neutral.
func familyOf(v *ir.Value, fast bool) (family ir.Op, isNeutral bool) {
	switch v.Op {
	case ir.Select, ir.If, ir.Not, ir.Store:
		return ir.Invalid, true
	case ir.Add, ir.Sub:
		return ir.Add, false
	case ir.Mul, ir.And, ir.Or, ir.Xor, ir.MinS, ir.MinU, ir.MaxS, ir.MaxU, ir.FMin, ir.FMax, ir.FLesser, ir.FGreater:
		return v.Op, false
	case ir.FAdd, ir.FSub:
		if fast {
			return ir.FAdd, false
		}
	case ir.FMul:
		if fast && v.Args[0] != v.Args[1] {
			return ir.FMul, false
		}
	}
	return ir.Invalid, v.Op.IsCompare()
}

const (
	vectorGain = 5   // of the parts that go across the lanes
	leastGain  = 1.3 // that is worth a second copy of the loop
)

// pays compares the loop, in which the other work hides behind the serial chain, with the parts one after another.
func (s *distribution) pays(n *deps.Nest, reach deps.Reach, costs *target.Costs) bool {
	costOf := func(v *ir.Value) target.Cost {
		if v.Op == ir.Load {
			return costs.Scalar[target.Load]
		}
		return costs.Scalar[target.ClassOf(v.Op)]
	}
	var chain, stuck, moved float64 // cycles of an iteration
	for node, v := range s.body.Ops {
		var work, cycle float64
		v.Has(func(op *ir.Value) bool {
			work += max(costOf(op).Busy, 1/costs.ScalarIssue)
			return false
		})
		for other, op := range s.body.Ops {
			if reach[node][other] && reach[other][node] {
				cycle += costOf(op).Latency
			}
		}
		switch {
		case s.parts[node] == serial:
			chain, stuck = max(chain, cycle), stuck+work
		case s.parts[node] != shared || !v.Type.Kind.IsInt() && v.Type.Kind != ir.Ptr: // addresses cost little either way
			moved += work
		}
	}
	vector := moved / vectorGain
	for _, a := range n.In(s.body) {
		if !isNear(n, a, s.Loop) { // a gather or a scatter
			vector += costs.Scalar[target.Load].Busy + costs.Vector[target.Transfer].Busy
		}
	}
	reloads := float64(len(s.buffers)) * costs.Scalar[target.Load].Busy
	return max(chain, stuck+moved) > leastGain*(max(chain, stuck+reloads)+vector)
}
