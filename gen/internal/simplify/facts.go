package simplify

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/shapes"
)

// facts holds the scalar conditions, in the new function, that the current path has decided.
// Only branches, exits and checks use them: a pure value may be moved to where they do not hold.
type facts struct {
	known map[*ir.Value]bool
	order []*ir.Value

	lengths []*ir.Value             // the old Length operations so far
	undo    map[*ir.Value][]renamed // by the equality that caused it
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
		delete(f.known, cond)
		delete(f.undo, cond)
	}
	f.order = f.order[:n]
}

func (p *pass) learn(cond *ir.Value, holds bool) {
	if _, ok := p.facts.known[cond]; ok || cond.Op == ir.Const {
		return
	}
	p.facts.known[cond] = holds
	p.facts.order = append(p.facts.order, cond)
	if cond.Op == ir.Eq && holds {
		p.equateLengths(cond)
	}
	switch {
	case cond.Op == ir.Not:
		p.learn(cond.Args[0], !holds)
	case cond.Op == ir.And && holds, cond.Op == ir.Or && !holds:
		p.learn(cond.Args[0], holds)
		p.learn(cond.Args[1], holds)
	case shapes.Inverse(cond.Op) != ir.Invalid && cond.Region.IsOpen():
		p.learn(p.Do(ir.Not, cond), !holds)
	}
}

// equateLengths lets one of two equal lengths stand for both, so that an index below one needs no check against the other.
func (p *pass) equateLengths(equal *ir.Value) {
	kept, dropped := equal.Args[0], equal.Args[1]
	if kept.Op != ir.Length || dropped.Op != ir.Length {
		return
	}
	for _, old := range p.facts.lengths {
		if p.Get(old) == dropped {
			p.Set(old, kept)
			p.facts.undo[equal] = append(p.facts.undo[equal], renamed{old, dropped})
		}
	}
}

// decided returns cond, or the constant that it is known to be.
func (p *pass) decided(cond *ir.Value) *ir.Value {
	if holds, ok := p.facts.known[cond]; ok {
		return p.Bool(holds)
	}
	return cond
}

const maxSettleDepth = 4

// settled returns what a choice is known to have picked on the current path, or else v. After
// "if found { x = y; break }" has not broken, x is as it was, however deep the test lay.
func (p *pass) settled(v *ir.Value, depth int) *ir.Value {
	if v.Op == ir.Select {
		if cond := p.decided(v.Args[0]); cond.Op == ir.Const && !cond.Type.IsVector() {
			return p.settled(v.Args[2-cond.Table[0]], depth)
		}
	}
	if v.Op != ir.Result || v == v.Owner.Final || depth == 0 {
		return v
	}
	owner, k := v.Owner, slices.Index(v.Owner.Results, v)
	var only *ir.Value
	for _, w := range waysOut(owner) {
		var picked *ir.Value
		p.scoped(func() {
			if p.assumeWay(owner, w) {
				picked = p.settled(w.results[k], depth-1)
			}
		})
		switch {
		case picked == nil || owner.IsLoop() && picked == owner.Body().Params[k]:
		case picked.Region.Depth > owner.Region.Depth || only != nil && picked != only:
			return v
		default:
			only = picked
		}
	}
	if only == nil {
		return v
	}
	return only
}

// way is one source of the results of an If or a loop.
type way struct {
	results []*ir.Value
	cond    *ir.Value // that holds, or not, when it is taken; nil if there is none
	holds   bool
	// A loop's inits and outputs are also its parameters, whatever its results turn out to be.
	always bool
}

func waysOut(v *ir.Value) []way {
	if v.Op == ir.If {
		return []way{{v.Regions[0].Out, v.Cond(), true, false}, {v.Regions[1].Out, v.Cond(), false, false}}
	}
	ways := []way{{results: v.Carried(), always: true}, {results: v.Body().Out, always: true}}
	for _, exit := range v.Exits() {
		ways = append(ways, way{exit.Carried(), exit.Cond(), true, false})
	}
	return ways
}

// assumeWay learns what must hold if w gave owner's results, and reports whether it can have.
func (p *pass) assumeWay(owner *ir.Value, w way) bool {
	possible := true
	assume := func(cond *ir.Value, holds bool) {
		if known := p.decided(cond); known.Op == ir.Const && known.Is(1) != holds {
			possible = false
		}
		p.learn(cond, holds)
	}
	if w.always {
		return true
	}
	assume(w.cond, w.holds)
	for j, result := range owner.Results {
		if holds, ok := p.facts.known[result]; ok {
			assume(w.results[j], holds)
		}
	}
	return possible
}
