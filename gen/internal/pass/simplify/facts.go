package simplify

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/predicate"
	"github.com/lanes/lanes/gen/internal/ir"
)

// facts holds the scalar conditions, in the new function, that the current path has decided.
// Only branches, exits and checks use them: a pure value may be moved to where they do not hold.
type facts struct {
	known map[*ir.Value]fact
	order []*ir.Value
	lower map[*ir.Value][]lowerBound // by value, each greater than the one before

	lengths []*ir.Value             // the old Length operations so far
	undo    map[*ir.Value][]renamed // by the equality that caused it
}

type fact struct {
	holds bool
	reason
}

// reason is what has decided a condition.
type reason struct {
	guards ir.Guards
	// A late fact comes from a condition that also tests a value which a marked loop carries. Vector code knows
	// that value only after the loads that it is computed from, so those keep their own checks.
	late bool
}

func (r reason) with(s reason) reason { return reason{r.guards.With(s.guards), r.late || s.late} }

func newFacts() facts {
	return facts{known: map[*ir.Value]fact{}, lower: map[*ir.Value][]lowerBound{}, undo: map[*ir.Value][]renamed{}}
}

// renamed is an old value, and what stood for it until a fact gave it another.
type renamed struct {
	old, was *ir.Value
}

func (p *pass) forgetFrom(n int) {
	f := &p.facts
	for _, cond := range slices.Backward(f.order[n:]) {
		for _, r := range f.undo[cond] {
			p.Set(r.old, r.was)
		}
		f.forgetLowerBound(cond)
		delete(f.known, cond)
		delete(f.undo, cond)
	}
	f.order = f.order[:n]
}

func (p *pass) learn(cond *ir.Value, holds bool, why reason) {
	if _, ok := p.facts.known[cond]; ok || cond.Op == ir.Const {
		return
	}
	p.facts.known[cond] = fact{holds, why}
	p.facts.order = append(p.facts.order, cond)
	if holds {
		p.facts.learnLowerBound(cond)
	}
	if cond.Op == ir.Eq && holds && !why.late {
		p.equateLengths(cond, why)
	}
	switch {
	case cond.Op == ir.Not:
		p.learn(cond.Args[0], !holds, why)
	case cond.Op == ir.And && holds, cond.Op == ir.Or && !holds:
		p.learn(cond.Args[0], holds, why)
		p.learn(cond.Args[1], holds, why)
	case predicate.Inverse(cond.Op) != ir.Invalid && cond.Region.IsOpen():
		p.learn(p.Do(ir.Not, cond), !holds, why)
	}
}

// equateLengths lets one of two equal lengths stand for both, so that an index below one needs no check against the other.
// Whatever is copied from then on may rest on that.
func (p *pass) equateLengths(equal *ir.Value, why reason) {
	kept, dropped := equal.Args[0], equal.Args[1]
	if kept.Op != ir.Length || dropped.Op != ir.Length {
		return
	}
	for _, old := range p.facts.lengths {
		if p.Get(old) == dropped {
			p.Set(old, kept)
			p.Assumed = p.Assumed.With(why.guards)
			p.facts.undo[equal] = append(p.facts.undo[equal], renamed{old, dropped})
		}
	}
}

// decided returns cond, or the constant that it is known to be and why.
func (p *pass) decided(cond *ir.Value) (*ir.Value, reason) {
	if cond.Op == ir.Const { // only the ranges of counters can have folded it
		return cond, reason{guards: p.InBounds()}
	}
	if f, ok := p.facts.known[cond]; ok {
		return p.Bool(f.holds), f.reason
	}
	if why, ok := p.facts.followsFromLeast(cond); ok {
		return p.Bool(true), why.with(reason{guards: p.InBounds()})
	}
	return cond, reason{}
}

// isKnown reports whether cond is known to be holds.
func (p *pass) isKnown(cond *ir.Value, holds bool) bool {
	v, _ := p.decided(cond)
	return v.Op == ir.Const && v.Is(1) == holds
}
