package vectorize

import (
	"github.com/lanes/lanes/gen/internal/analysis/alias"
	"github.com/lanes/lanes/gen/internal/ir"
)

// backwardSlice returns all in the body that decides the values of roots, or whether they run.
func (p *plan) backwardSlice(roots ...*ir.Value) set { return p.closure(p.inputsOf, roots...) }

// closure returns roots and all in the body that inputs leads to from them.
func (p *plan) closure(inputs func(*ir.Value) []*ir.Value, roots ...*ir.Value) set {
	slice := set{}
	var add func(values ...*ir.Value)
	add = func(values ...*ir.Value) {
		for _, v := range values {
			if !slice[v] && p.body.Contains(v) {
				slice[v] = true
				add(inputs(v)...)
			}
		}
	}
	add(roots...)
	return slice
}

// inputsOf is operandsOf, and the branch or loop that decides whether v runs.
func (p *plan) inputsOf(v *ir.Value) []*ir.Value {
	if v.Region == p.body {
		return p.operandsOf(v)
	}
	return append(p.operandsOf(v), v.Region.Owner)
}

// operandsOf returns what the value of v follows from at first hand. An If or a loop stands for the way that it goes.
func (p *plan) operandsOf(v *ir.Value) (inputs []*ir.Value) {
	switch {
	case v.Op == ir.Param && v.Region == p.body:
		return nil
	case v == v.Region.Index:
		return []*ir.Value{v.Region.Owner.Start()}
	case v.Op == ir.Param || v.Op == ir.Result:
		return append(append(inputs, sourcesOf(v)...), v.Definer())
	case v.IsLoop():
		for _, exit := range v.Exits() {
			inputs = append(inputs, exit.Cond())
		}
		return append(inputs, v.Args[len(v.Results):]...)
	case v.Op == ir.Load && p.isPrivate(v.Args[0]):
		for _, a := range p.accesses {
			if a.Op.Writes() && alias.MayAlias(a.ptr(), v.Args[0]) {
				inputs = append(inputs, a.Value)
			}
		}
	}
	return append(append(inputs, v.Args...), p.storesSeenBy(v)...)
}

// wanted returns what a dry run is made to learn.
func (p *plan) wanted() (wanted []*ir.Value) {
	for _, exit := range p.loop.Exits() {
		wanted = append(wanted, exit.Cond())
	}
	for _, l := range p.scans {
		wanted = append(wanted, l.inputs()...)
	}
	for _, s := range p.unchanged {
		wanted = append(wanted, p.next(s.slot))
	}
	for load := range p.lateTests {
		wanted = append(wanted, load.Value)
	}
	if p.checking == checksAhead {
		wanted = append(wanted, p.checks()...)
	}
	return wanted
}
