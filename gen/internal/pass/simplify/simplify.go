// Package simplify makes a function smaller and more regular without changing what it computes.
package simplify

import (
	"github.com/lanes/lanes/gen/internal/analysis/ranges"
	"github.com/lanes/lanes/gen/internal/ir"
)

// maxRounds bounds Run; each level of nested constant loops may take a round.
const maxRounds = 8

// Run simplifies f until nothing more changes.
func Run(f *ir.Func) *ir.Func {
	f = ir.Prune(f)
	for range maxRounds {
		f = nestConditions(f)
		before := f.Body.Size()
		p := newPass(f)
		f = ir.Prune(p.Run(f))
		if promoted := promoteAllocas(f); promoted != nil {
			f = ir.Prune(promoted)
		} else if !p.reshaped && f.Body.Size() == before {
			break
		}
	}
	return f
}

// NewCopier returns a copier of f that applies the algebraic rules to all that it builds.
func NewCopier(f *ir.Func) *ir.Copier {
	c := ir.NewCopier(f)
	c.Simplify = Rules
	return c
}

// pass is one round: a copy that uses the old function's ranges and what holds on the current path.
type pass struct {
	*ir.Copier
	ranges   *ranges.Analysis
	facts    facts
	memory   []remembered
	reshaped bool // control flow changed, so another round may find more
}

func newPass(f *ir.Func) *pass {
	p := &pass{Copier: NewCopier(f), ranges: ranges.Analyze(f), facts: newFacts()}
	p.Visit = p.visit
	return p
}

func (p *pass) visit(old *ir.Value) {
	switch old.Op {
	case ir.If:
		p.branch(old)
	case ir.For, ir.Loop:
		p.loop(old)
	case ir.Map:
		p.scoped(func() { p.Copy(old) })
	case ir.Exit:
		p.exit(old)
	case ir.Check, ir.Implied, ir.Precheck:
		p.check(old)
	case ir.Load:
		p.load(old)
	case ir.Active:
		p.Set(old, p.Do(ir.And, p.GetAll(old.Args)...))
	default:
		if v := p.byRange(old); v != nil {
			p.Set(old, v)
			return
		}
		p.Copy(old)
		p.track(old)
		if old.Op == ir.Length {
			p.facts.lengths = append(p.facts.lengths, old)
		}
	}
}

// scoped runs build, which adds a region, and then forgets what was learnt in it.
func (p *pass) scoped(build func()) {
	facts, memory, assumed := len(p.facts.order), p.memory, p.Assumed
	build()
	p.forgetFrom(facts)
	p.memory, p.Assumed = memory, assumed
}
