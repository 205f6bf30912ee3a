package emit

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/recur"
	"github.com/lanes/lanes/gen/internal/ir"
)

// scan gives each lane its value of a recur.Scan, once a speculative pass has computed what each lane contributes.
type scan struct {
	*recur.Scan
	before, gained, after *ir.Value // scalars, in the vector iteration being emitted
	moved                 *ir.Value // of a sum: what the lanes before each have added
	counted               *ir.Value // of a sum: the lanes that add something
}

func (s *scan) start(_ *emitter, scalars []*ir.Value) []*ir.Value {
	return []*ir.Value{scalars[s.Slot]}
}

func (s *scan) enter(e *emitter, state []*ir.Value) {
	param := e.plan.Param(s.Slot)
	s.before, s.after, e.vectors[param] = state[0], nil, e.Const(e.wide(param.Type), 0)
	if s.Linear != nil {
		for _, operand := range s.Linear.Operands {
			e.export(operand)
		}
	}
}

// resolve gives the parameter its lanes, if the speculative pass could compute the term.
func (s *scan) resolve(e *emitter) bool {
	if slices.ContainsFunc(s.Inputs(), e.isUnknown) {
		return false
	}
	if s.Linear != nil {
		s.resolveLinear(e)
		return true
	}
	param, before := e.plan.Param(s.Slot), e.Splat(s.before, e.lanes)
	terms := e.total(s.Addends, e.vector)
	if terms == nil {
		terms = e.linear(s.Term, param.Type.Kind)
	}
	if s.Op == ir.Invalid {
		e.vectors[param], s.after = e.shiftedUp(terms, 1, before), e.Extract(terms, e.lanes-1)
		return true
	}
	identity := e.Bits(terms.Type, ir.Identity(s.Op, terms.Type.Kind))
	terms = e.Do(ir.Select, e.allHold(s.Gates), terms, identity)
	if recur.KeepsFirst(s.Op) {
		terms = e.Do(s.Op, terms, identity) // without its NaNs the scan may take any order
	}
	running := e.running(s.Op, terms)
	total := e.Extract(running, e.lanes-1)
	if s.Op == ir.Add {
		s.counted = e.DoInt(ir.Ne, terms, 0)
	}
	if e.plan.Counts(s.Scan) {
		count := e.countSet
		if b := e.bufferOf(func(b *compressBuffer) bool { return b.scan == s }); b != nil {
			count = func(mask *ir.Value) *ir.Value { return b.count(e, mask) }
		}
		total = e.Resize(ir.ZExt, param.Type.Kind, count(s.counted))
	}
	s.gained, s.after = total, e.combined(s.Op, s.before, total)
	if s.Op == ir.Add {
		s.moved = e.Do(ir.Sub, running, terms)
		e.vectors[param] = e.Do(ir.Sub, e.Do(ir.Add, before, running), terms)
	} else {
		e.vectors[param] = e.shiftedUp(e.combined(s.Op, before, running), 1, before)
	}
	return true
}

func (s *scan) advance(e *emitter, _ []*ir.Value) []*ir.Value {
	switch next := e.plan.Next(s.Slot); {
	case s.after != nil:
		return []*ir.Value{s.after}
	case e.tail != nil:
		return []*ir.Value{e.laneAt(next, e.lastSet(e.tail))}
	default:
		return []*ir.Value{e.lane(next, e.lanes-1)}
	}
}

func (s *scan) finish(_ *emitter, state, scalars []*ir.Value) { scalars[s.Slot] = state[0] }
