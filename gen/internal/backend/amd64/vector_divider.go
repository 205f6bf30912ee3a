package amd64

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// A loop that does little but divide waits for the divider, while the multipliers are idle. So some registers of each
// trip go by multiply-adds that give the same bits. If one of their lanes is in doubt, the divider takes them too.
const (
	sharedRegisters = 4 // of each value in such a trip
	maxOtherWork    = 6 // vector operations beside the divider's
)

// offloadDivides shares out the work of the loops that are bound by the divider.
func (l *level) offloadDivides(f *ir.Func) *ir.Func {
	detoured := map[*ir.Value]int{}
	f.Body.Walk(func(v *ir.Value) {
		if n := l.detouredRegisters(v); n > 0 {
			detoured[v] = n
		}
	})
	if len(detoured) == 0 {
		return f
	}
	c := ir.NewCopier(f)
	c.Visit = func(old *ir.Value) {
		if detoured[old] == 0 {
			c.Copy(old)
			return
		}
		c.Pos = old.Pos
		s := divideSplitter{Builder: c.Builder, level: l, lanes: l.vectorBytes / old.Type.Kind.Size()}
		c.Set(old, s.share(old, c.GetAll(old.Args), detoured[old]))
	}
	return ir.Prune(c.Run(f))
}

// detouredRegisters returns how many of v's go round the divider. The counts keep both units busy on Zen 3, Zen 4 and Golden Cove.
func (l *level) detouredRegisters(v *ir.Value) int {
	if v.Op != ir.FDiv && v.Op != ir.FSqrt || v.Type.Size() != sharedRegisters*l.vectorBytes || v.Region.Role != ir.Repeat {
		return 0
	}
	work, narrow := l.otherWork(v), v.Type.Kind == ir.F32
	switch {
	case work > maxOtherWork:
		return 0
	case v.Op == ir.FSqrt:
		return either(l.evex || narrow, 2, 0)
	case l.hasSteadyDivisor(v):
		return either(l.evex && !narrow && work == 0, 4, 3)
	case l.evex:
		return either(narrow && work > 0, 1, 2)
	}
	return either(narrow, 1, 0)
}

// hasSteadyDivisor reports whether v divides by an invariant. Only AVX-512 has the registers for one that differs by lane.
func (l *level) hasSteadyDivisor(v *ir.Value) bool {
	if v.Op != ir.FDiv {
		return false
	}
	_, fixed := v.Args[1].Bits()
	return fixed || (l.evex || v.Args[1].Op == ir.Splat) && !v.Region.Contains(v.Args[1])
}

// otherWork counts the vector operations beside v. It is over maxOtherWork wherever a detour would not pay.
func (l *level) otherWork(v *ir.Value) (work int) {
	v.Region.Walk(func(other *ir.Value) {
		switch {
		case other == v:
		case other.Op == ir.FDiv || other.Op == ir.FSqrt || other.IsLoop():
			work += maxOtherWork + 1
		case !l.hasSteadyDivisor(v) && other.Type.IsVector() && other.Type.Kind == ir.Bool:
			work += maxOtherWork + 1 // lanes that a condition leaves out may be negative or 0, and the choice of way unpredictable
		case other.Type.IsVector() && other.Op != ir.Load:
			work++
		}
	})
	return work
}

// divideSplitter builds an operation register by register.
type divideSplitter struct {
	*ir.Builder
	*level
	lanes int
}

// registers is a vector that has been cut up.
type registers = []*ir.Value

// share takes a detour for the first so many registers of the operation old, and gives the others to the divider.
// The detour's test comes before their use, so this way round a trip reads its memory in order.
func (s divideSplitter) share(old *ir.Value, args []*ir.Value, detoured int) *ir.Value {
	part := func(x *ir.Value, r int) *ir.Value { return s.Slice(x, r*s.lanes, s.lanes) }
	first := func(x *ir.Value) (parts registers) {
		for r := range detoured {
			parts = append(parts, part(x, r))
		}
		return parts
	}
	divide := func(from, to int) (results registers) {
		for r := from; r < to; r++ {
			results = append(results, s.Do(old.Op, each(args, func(x *ir.Value) *ir.Value { return part(x, r) })...))
		}
		return results
	}
	var results registers
	var sure *ir.Value
	switch {
	case old.Op == ir.FSqrt:
		results, sure = s.roots(first(args[0]))
	case s.hasSteadyDivisor(old):
		results, sure = s.quotientsBy(first(args[0]), first(args[1]))
	default:
		results, sure = s.quotients(first(args[0]), first(args[1]))
	}
	divided := divide(detoured, sharedRegisters)
	checked := s.Rarely(s.Do(ir.Not, s.All(sure)), func() registers { return divide(0, detoured) }, func() registers { return results })
	return s.Shuffle(ir.Picks(old.Type.Lanes, 0, 1), slices.Concat(checked, divided)...)
}

func each(all registers, f func(*ir.Value) *ir.Value) (results registers) {
	for _, x := range all {
		results = append(results, f(x))
	}
	return results
}

func (s divideSplitter) fold(op ir.Op, all registers) *ir.Value {
	result := all[0]
	for _, x := range all[1:] {
		result = s.Do(op, result, x)
	}
	return result
}
