package vectorize

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/analysis/predicate"
	"github.com/lanes/lanes/gen/internal/analysis/ranges"
	"github.com/lanes/lanes/gen/internal/ir"
)

// scan is a carried value that each lane needs from the lanes before it: a running sum or extreme,
// or simply the previous iteration's value, a first-order recurrence. A dry run computes what each lane contributes first.
type scan struct {
	slot
	op    ir.Op                 // that combines it with term; Invalid if term replaces it
	term  affine.Linear         // of a float or an op other than Add, one value or a constant
	gates []predicate.Condition // all that must hold for term to count; only with an op other than Add

	before, gained, after *ir.Value // scalars, in the trip being emitted
}

func (p *plan) asScan(k slot) recurrence {
	l, param := &scan{slot: k}, p.param(k)
	only := func(v *ir.Value) affine.Linear { return affine.Linear{Terms: []affine.Term{{Value: v, Scale: 1}}} }
	next := p.next(k)
	for next.Op == ir.Select && slices.Contains(next.Args[1:], param) && !p.follows(next.Args[0], k) {
		taken := 1 - slices.Index(next.Args[1:], param)
		l.gates, next = append(l.gates, predicate.Conjuncts(next.Args[0], taken == 0)...), next.Args[1+taken]
	}
	i := slices.Index(next.Args, param)
	gain, gains := p.gain(k)
	switch {
	case !p.follows(p.next(k), k):
		l.term = only(p.next(k))
	case gains:
		l.op, l.term, l.gates = ir.Add, gain, nil
	case i < 0 || next.Op == ir.Add:
		return nil
	case next.Op == ir.Not || next.Op == ir.Neg:
		l.op, l.term = p.combiner(next, i), affine.Linear{Const: -1}
	case len(next.Args) == 2 && !p.follows(next.Args[1-i], k) && (p.combiner(next, i) == next.Op || i == 1 && keepsFirst(next.Op)):
		l.op, l.term = next.Op, only(next.Args[1-i])
		p.needFast(l.op, k)
	default:
		return nil
	}
	if p.observed(1<<k) || l.op != ir.Invalid {
		p.scans = append(p.scans, l)
	}
	return l
}

// keepsFirst reports whether op gives its second operand, the earlier one, for a tie or a NaN.
func keepsFirst(op ir.Op) bool { return op == ir.FLesser || op == ir.FGreater }

func (s *scan) inputs() []*ir.Value {
	var inputs []*ir.Value
	for _, t := range s.term.Terms {
		inputs = append(inputs, t.Value)
	}
	for _, g := range s.gates {
		inputs = append(inputs, g.X)
		if g.Y != nil {
			inputs = append(inputs, g.Y)
		}
	}
	return inputs
}

// orderScans refuses values that wait for one another.
func (p *plan) orderScans() {
	for waiting := slices.Clone(p.scans); len(waiting) > 0; {
		var unknown uint64
		for _, l := range waiting {
			unknown |= 1 << l.slot
		}
		stuck := waiting[0]
		before := len(waiting)
		waiting = slices.DeleteFunc(waiting, func(l *scan) bool { return p.dependsOf(l.inputs()...)&unknown == 0 })
		if len(waiting) == before {
			panic(p.serialRecurrence(stuck.slot))
		}
	}
	if p.hasDryRun() && p.body.Has(func(v *ir.Value) bool { return v.Op == ir.Atomic && p.uses[v.ID] > 0 }) {
		panic(ir.Errorf(p.loop.Pos, "a marked loop that exits early or carries a running value cannot use an atomic's result; leave it unmarked"))
	}
}

func (s *scan) start(_ *emitter, scalars []*ir.Value) []*ir.Value {
	return []*ir.Value{scalars[s.slot]}
}

func (s *scan) enter(e *emitter, state []*ir.Value) {
	param := e.param(s.slot)
	s.before, s.after, e.vectors[param] = state[0], nil, e.Const(e.wide(param.Type), 0)
}

// resolve gives the parameter its lanes, if the dry run could compute the term.
func (s *scan) resolve(e *emitter) bool {
	if slices.ContainsFunc(s.inputs(), e.isUnknown) {
		return false
	}
	param, before := e.param(s.slot), e.Splat(s.before, e.lanes)
	terms := e.linear(s.term, param.Type.Kind)
	if s.op == ir.Invalid {
		e.vectors[param], s.after = e.shiftedUp(terms, 1, before), e.Extract(terms, e.lanes-1)
		return true
	}
	identity := e.Bits(terms.Type, ir.Identity(s.op, terms.Type.Kind))
	terms = e.Do(ir.Select, e.allHold(s.gates), terms, identity)
	if keepsFirst(s.op) {
		terms = e.Do(s.op, terms, identity) // without its NaNs the scan may take any order
	}
	running := e.running(s.op, terms)
	total := e.Extract(running, e.lanes-1)
	if s.counts(e.plan) {
		count := e.countSet
		if b := e.bufferOf(func(b *compressBuffer) bool { return b.scan == s }); b != nil {
			count = func(mask *ir.Value) *ir.Value { return b.count(e, mask) }
		}
		total = e.Resize(ir.ZExt, param.Type.Kind, count(e.DoInt(ir.Ne, terms, 0)))
	}
	s.gained, s.after = total, e.combined(s.op, s.before, total)
	if s.op == ir.Add {
		e.vectors[param] = e.Do(ir.Sub, e.Do(ir.Add, before, running), terms)
	} else {
		e.vectors[param] = e.shiftedUp(e.combined(s.op, before, running), 1, before)
	}
	return true
}

// counts reports whether the value gains 0 or 1 in each iteration.
func (s *scan) counts(p *plan) bool {
	term := soleTerm(s.term)
	return s.op == ir.Add && term != nil && p.ranges.Of(term).In(ranges.Range{Hi: 1})
}

func (s *scan) advance(e *emitter, _ []*ir.Value) []*ir.Value {
	switch next := e.next(s.slot); {
	case s.after != nil:
		return []*ir.Value{s.after}
	case e.tail != nil:
		return []*ir.Value{e.laneAt(next, e.lastSet(e.tail))}
	default:
		return []*ir.Value{e.lane(next, e.lanes-1)}
	}
}

func (s *scan) finish(_ *emitter, state, scalars []*ir.Value) { scalars[s.slot] = state[0] }
