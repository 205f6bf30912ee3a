package vectorize

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/ir/shapes"
)

// lookahead is a carried value that each lane needs from the lanes before it: a running sum or extreme,
// or simply the previous iteration's value. A dry run computes what each lane contributes first.
type lookahead struct {
	slot
	op   ir.Op         // that combines it with term; Invalid if term replaces it
	term shapes.Linear // of a float or an op other than Add, one value

	before, gained, after *ir.Value // scalars, in the trip being emitted
}

func (p *plan) asLookahead(k slot) carrier {
	l, next := &lookahead{slot: k}, p.next(k)
	only := func(v *ir.Value) shapes.Linear { return shapes.Linear{Terms: []shapes.Term{{Value: v, Scale: 1}}} }
	i := slices.Index(next.Args, p.param(k))
	gain, gains := p.gain(k)
	switch {
	case !p.follows(next, k):
		l.term = only(next)
	case gains:
		l.op, l.term = ir.Add, gain
	case i >= 0 && len(next.Args) == 2 && p.combiner(next, i) == next.Op && !p.follows(next.Args[1-i], k):
		l.op, l.term = next.Op, only(next.Args[1-i])
		p.needFast(l.op, k)
	default:
		return nil
	}
	if p.observed(1 << k) {
		p.ahead = append(p.ahead, l)
	}
	return l
}

func (l *lookahead) inputs() []*ir.Value {
	var inputs []*ir.Value
	for _, t := range l.term.Terms {
		inputs = append(inputs, t.Value)
	}
	return inputs
}

// orderLookaheads refuses values that wait for one another.
func (p *plan) orderLookaheads() {
	for waiting := slices.Clone(p.ahead); len(waiting) > 0; {
		var unknown uint64
		for _, l := range waiting {
			unknown |= 1 << l.slot
		}
		stuck := waiting[0]
		before := len(waiting)
		waiting = slices.DeleteFunc(waiting, func(l *lookahead) bool { return p.dependsOf(l.inputs()...)&unknown == 0 })
		if len(waiting) == before {
			panic(p.recurrence(stuck.slot))
		}
	}
	if p.hasDryRun() && p.body.Has(func(v *ir.Value) bool { return v.Op == ir.Atomic && p.uses[v.ID] > 0 }) {
		panic(ir.Errorf(p.loop.Pos, "a marked loop that exits early or carries a running value cannot use an atomic's result; leave it unmarked"))
	}
}

func (l *lookahead) start(_ *emitter, scalars []*ir.Value) []*ir.Value {
	return []*ir.Value{scalars[l.slot]}
}

func (l *lookahead) enter(e *emitter, state []*ir.Value) {
	param := e.param(l.slot)
	l.before, l.after, e.vectors[param] = state[0], nil, e.Const(e.wide(param.Type), 0)
}

// resolve gives the parameter its lanes, if the dry run could compute the term.
func (l *lookahead) resolve(e *emitter) bool {
	if slices.ContainsFunc(l.inputs(), e.isUnknown) {
		return false
	}
	param, before := e.param(l.slot), e.Splat(l.before, e.lanes)
	terms := e.linear(l.term, param.Type.Kind)
	if l.op == ir.Invalid {
		e.vectors[param], l.after = e.shiftedUp(terms, 1, before), e.Extract(terms, e.lanes-1)
		return true
	}
	running := e.running(l.op, terms)
	total := e.Extract(running, e.lanes-1)
	if l.counts(e.plan) {
		count := e.countSet
		if s := e.spoolOf(func(s *spool) bool { return s.lookahead == l }); s != nil {
			count = func(mask *ir.Value) *ir.Value { return s.count(e, mask) }
		}
		total = e.Resize(ir.ZExt, param.Type.Kind, count(e.DoInt(ir.Ne, terms, 0)))
	}
	l.gained, l.after = total, e.Do(l.op, l.before, total)
	if l.op == ir.Add {
		e.vectors[param] = e.Do(ir.Sub, e.Do(ir.Add, before, running), terms)
	} else {
		e.vectors[param] = e.shiftedUp(e.Do(l.op, before, running), 1, before)
	}
	return true
}

// counts reports whether the value gains 0 or 1 in each iteration.
func (l *lookahead) counts(p *plan) bool {
	term := soleTerm(l.term)
	return l.op == ir.Add && term != nil && p.ranges.Of(term).In(shapes.Range{Hi: 1})
}

// shiftedUp moves the lanes of v up by n, with the last lanes of fill below them.
func (e *emitter) shiftedUp(v *ir.Value, n int, fill *ir.Value) *ir.Value {
	return e.Shuffle(ir.Picks(v.Type.Lanes, v.Type.Lanes-n, 1), fill, v)
}

// running returns the inclusive scan of v. It doubles the size of scanned blocks, adding the last lane of
// each lower half to the upper half, which keeps most shuffles inside a part of a register.
func (e *emitter) running(op ir.Op, v *ir.Value) *ir.Value {
	identity := e.Bits(v.Type, ir.Identity(op, v.Type.Kind))
	for half := 1; half < e.lanes; half *= 2 {
		picks := ir.Picks(e.lanes, e.lanes, 1)
		for lane := range picks {
			if lane&half != 0 {
				picks[lane] = uint64(lane&^(half-1) - 1)
			}
		}
		v = e.Do(op, e.Shuffle(picks, v, identity), v)
	}
	return v
}

func (l *lookahead) advance(e *emitter, _ []*ir.Value) []*ir.Value {
	switch next := e.next(l.slot); {
	case l.after != nil:
		return []*ir.Value{l.after}
	case e.tail != nil:
		return []*ir.Value{e.laneAt(next, e.lastSet(e.tail))}
	default:
		return []*ir.Value{e.lane(next, e.lanes-1)}
	}
}

func (l *lookahead) finish(_ *emitter, state, scalars []*ir.Value) { scalars[l.slot] = state[0] }
