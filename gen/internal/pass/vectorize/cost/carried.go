package cost

import (
	"math"
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/predicate"
	"github.com/lanes/lanes/gen/internal/analysis/recur"
	"github.com/lanes/lanes/gen/internal/backend/target"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/vectorize/plan"
)

// carry prices what the recurrences add to a vector iteration, and returns the longest of their chains.
func (l *vectorLoop) carry(b *bill) (latency float64) {
	inLanes := map[int]bool{} // the carried values whose chain is the source's, in each lane
	for _, r := range l.plan.Carried {
		n := l.registers(l.plan.Param(r.Key()))
		switch r := r.(type) {
		case *recur.Sum, *recur.AnyOf, *plan.CountInLanes, *recur.Alternating:
		case *recur.Reduction:
			inLanes[int(r.Slot)] = true
		case *recur.Induction:
			inLanes[int(r.Slot)] = true
			b.vector(target.Float, n)
		case *plan.ArgExtremePerLane:
			inLanes[int(r.Key())] = true
			b.vector(target.Simple, n+1) // the stamps
		case *plan.Horner:
			inLanes[int(r.Slot)] = true
			l.times(b, ir.Mul, r.Slot, n)
		case *recur.Scan:
			latency = max(latency, l.scan(b, r))
		default: // a mask goes to a general register
			b.vector(target.Transfer, 1)
			b.vector(target.Simple, n)
			b.scalar(target.Simple, 2)
		}
	}
	return max(latency, chain(l.plan.Body, l, func(k int) bool { return inLanes[k] }))
}

// scan prices the steps that take a value through the lanes, and returns the latency from one vector iteration to the next.
func (l *vectorLoop) scan(b *bill, s *recur.Scan) float64 {
	n := l.registers(l.plan.Param(s.Slot))
	b.vector(target.Transfer, 2)
	switch {
	case s.Op == ir.Invalid:
		b.vector(target.Shuffle, n)
		return 0
	case l.plan.IsOnlyCompressIndex(s):
		return 1
	case l.plan.JumpsAhead(s):
		l.times(b, s.Op, s.Slot, n)
		return l.costs.Scalar[target.ClassOf(s.Op)].Latency + 1
	}
	steps := n * math.Log2(float64(l.lanes))
	if s.Linear != nil { // it has a factor and an offset
		b.vector(target.Shuffle, steps+2*n)
		b.vector(target.Transfer, 3)
		l.times(b, s.Op, s.Slot, 2*steps+2*n)
	}
	b.vector(target.Shuffle, steps)
	b.vector(target.ClassOf(s.Op), steps+n)
	return l.costs.Scalar[target.ClassOf(s.Op)].Latency
}

// times prices applying op to so many registers of a carried value, and an addition.
func (l *vectorLoop) times(b *bill, op ir.Op, k recur.Slot, registers float64) {
	b.vector(target.ClassOf(op), registers)
	b.vector(target.Simple, registers*float64(l.costs.Instructions(op, l.plan.Param(k).Type.Size())))
}

// finish returns the cycles that it takes to get the scalar values out of the lanes, after a vector loop.
// Much of their latency overlaps with what follows.
func (l *vectorLoop) finish() (cycles float64) {
	for _, r := range l.plan.Carried {
		size := max(l.plan.Param(r.Key()).Type.Size(), 1)
		steps := math.Log2(float64(min(l.lanes, l.plan.Target.VectorBytes/size))) + l.registersOf(size) - 1
		switch r.(type) {
		case *recur.Seldom: // such values mostly change several times near the start, and each time the vector loops start again
			cycles += 200
		case *recur.Unchanged, *recur.Alternating, *recur.Scan, *plan.CountByPopcount:
		case *plan.ArgExtremePerLane, *plan.ArgExtremeScalar: // the best key, the first lane that has it, and its values by way of the frame
			cycles += 3*steps + 10
		case *plan.Horner: // the powers of its factor, and then a multiplication for each halving
			cycles += 10 * math.Log2(float64(l.lanes))
		case *plan.CompressBuffer:
			cycles += 12
		default:
			cycles += steps + 1
		}
	}
	return cycles
}

// changesOften reports whether p rests on a value staying as it is, which it does only where an element equals a constant.
// Such a test mostly fails, and every change hands the loop back to scalar code.
func changesOften(p *plan.Plan) bool {
	isEquality := func(c predicate.Condition) bool {
		return c.Op == ir.Eq && c.X.Type.Kind.IsInt() && (c.X.Op == ir.Const && p.Varies(c.Y) || c.Y.Op == ir.Const && p.Varies(c.X))
	}
	isMostlyReplaced := func(k recur.Slot) bool {
		mostly, next := false, p.Next(k)
		for slices.Contains(ir.Choices(next), p.Param(k)) {
			kept, cond := slices.Index(ir.Choices(next), p.Param(k)), next.Definer().Args[0]
			if p.Body.Contains(cond) && !slices.ContainsFunc(predicate.Conjuncts(cond, kept == 0), isEquality) {
				return false
			}
			mostly, next = mostly || p.Body.Contains(cond), ir.Choices(next)[1-kept]
		}
		return mostly && !p.Follows(next, k) && p.Varies(next)
	}
	return slices.ContainsFunc(p.Carried, func(r recur.Recurrence) bool {
		switch r := r.(type) {
		case *recur.Seldom:
			return slices.ContainsFunc(r.Slots, isMostlyReplaced)
		case *recur.Unchanged:
			return isMostlyReplaced(r.Slot)
		}
		return false
	})
}
