package plan

import (
	"github.com/lanes/lanes/gen/internal/analysis/alias"
	"github.com/lanes/lanes/gen/internal/analysis/recur"
	"github.com/lanes/lanes/gen/internal/ir"
)

// backwardSlice returns all in the body that decides the values of roots, or whether they run.
func (p *Plan) backwardSlice(roots ...*ir.Value) Set { return p.closure(p.inputsOf, roots...) }

// closure returns roots and all in the body that inputs leads to from them.
func (p *Plan) closure(inputs func(*ir.Value) []*ir.Value, roots ...*ir.Value) Set {
	slice := Set{}
	var add func(values ...*ir.Value)
	add = func(values ...*ir.Value) {
		for _, v := range values {
			if !slice[v] && p.Body.Contains(v) {
				slice[v] = true
				add(inputs(v)...)
			}
		}
	}
	add(roots...)
	return slice
}

// inputsOf is operandsOf, and the branch or loop that decides whether v runs.
func (p *Plan) inputsOf(v *ir.Value) []*ir.Value {
	if v.Region == p.Body {
		return p.operandsOf(v)
	}
	return append(p.operandsOf(v), v.Region.Owner)
}

// operandsOf returns what the value of v follows from at first hand. An If or a loop stands for the way that it goes.
func (p *Plan) operandsOf(v *ir.Value) (inputs []*ir.Value) {
	switch {
	case v.Op == ir.Param && v.Region == p.Body:
		return nil
	case v == v.Region.Index:
		return []*ir.Value{v.Region.Owner.Start()}
	case v.Op == ir.Param || v.Op == ir.Result:
		return append(append(inputs, recur.SourcesOf(v)...), v.Definer())
	case v.IsLoop():
		for _, exit := range v.Exits() {
			inputs = append(inputs, exit.Cond())
		}
		return append(inputs, v.Args[len(v.Results):]...)
	case v.Op == ir.Load && p.IsPrivate(v.Args[0]):
		for _, a := range p.Accesses {
			if a.Op.Writes() && alias.MayAlias(a.Ptr(), v.Args[0]) {
				inputs = append(inputs, a.Value)
			}
		}
	}
	return append(append(inputs, v.Args...), p.StoresSeenBy(v)...)
}

// wanted returns what a speculative pass is made to learn.
func (p *Plan) wanted() (wanted []*ir.Value) {
	for _, exit := range p.Loop.Exits() {
		wanted = append(wanted, exit.Cond())
	}
	for _, l := range p.Scans {
		wanted = append(wanted, l.Inputs()...)
	}
	for _, s := range p.unchanged {
		wanted = append(wanted, p.Next(s.Slot))
	}
	if p.Seldom != nil {
		for _, k := range p.Seldom.Slots {
			wanted = append(wanted, p.Next(k))
		}
	}
	for load := range p.LateTests {
		wanted = append(wanted, load.Value)
	}
	if p.Checking == ChecksAhead {
		wanted = append(wanted, p.checks()...)
	}
	return wanted
}

// InOrder returns v and the operations of the body that it is computed from, operands first. They must all be pure.
func (p *Plan) InOrder(v *ir.Value) (ops []*ir.Value) {
	slice := p.closure(func(op *ir.Value) []*ir.Value {
		if p.Invariant[op] {
			return nil
		}
		return op.Args
	}, v)
	p.Body.Walk(func(op *ir.Value) {
		if slice[op] {
			ops = append(ops, op)
		}
	})
	return ops
}
