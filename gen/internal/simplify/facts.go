package simplify

import (
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/shapes"
)

// facts holds the scalar conditions, in the new function, that the current path has decided.
// Only branches, exits and checks use them: a pure value may be moved to where they do not hold.
type facts struct {
	known map[*ir.Value]bool
	order []*ir.Value
}

func (f *facts) forgetFrom(n int) {
	for _, cond := range f.order[n:] {
		delete(f.known, cond)
	}
	f.order = f.order[:n]
}

func (p *pass) learn(cond *ir.Value, holds bool) {
	if _, ok := p.facts.known[cond]; ok || cond.Op == ir.Const {
		return
	}
	p.facts.known[cond] = holds
	p.facts.order = append(p.facts.order, cond)
	switch {
	case cond.Op == ir.Not:
		p.learn(cond.Args[0], !holds)
	case cond.Op == ir.And && holds, cond.Op == ir.Or && !holds:
		p.learn(cond.Args[0], holds)
		p.learn(cond.Args[1], holds)
	case shapes.Inverse(cond.Op) != ir.Invalid:
		p.learn(p.Do(ir.Not, cond), !holds)
	}
}

// decided returns cond, or the constant that it is known to be.
func (p *pass) decided(cond *ir.Value) *ir.Value {
	if holds, ok := p.facts.known[cond]; ok {
		return p.Bool(holds)
	}
	return cond
}
