// Package formbranches undoes if-conversion in scalar loops. The earlier passes turn every cheap branch into selects, as vector code needs.
// But a select waits for its condition and for both values, where a predicted branch waits for one value alone.
package formbranches

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/simplify"
)

// Run gives each condition that is better branched on one If, whose results replace the choices that it makes.
// A kernel has other items to run while one waits, so it keeps its selects.
func Run(f *ir.Func) *ir.Func {
	if f.Kernel != nil {
		return f
	}
	f = sinkExitValues(f)
	p := &former{plan: makePlan(f), copied: map[*ir.Value]bool{}, pending: map[*ir.Value]bool{}}
	if len(p.groups) == 0 {
		return f
	}
	p.Copier = simplify.NewCopier(f)
	p.Visit = p.visit
	return ir.Prune(p.Run(f))
}

// former copies the pure operations of a region that has groups only once they are needed, so that a group's members can meet.
type former struct {
	*ir.Copier
	*plan
	copied  map[*ir.Value]bool
	pending map[*ir.Value]bool // the members of the Ifs that are being built
	// arm, if set, holds the only values that may be copied now: those that just one arm of such an If needs.
	arm map[*ir.Value]bool
}

func (p *former) visit(old *ir.Value) {
	r := old.Region
	if !p.hasGroups[r] {
		p.Copy(old)
		return
	}
	outer := p.arm
	p.arm = nil
	if !old.IsPure() {
		old.EachUse(func(used *ir.Value) {
			if used.Region == r {
				p.need(used)
			}
		})
		if g := p.groups[old]; g != nil {
			p.branch(g, old.Cond(), old)
		} else {
			p.Copy(old)
		}
		p.copied[old] = true
		p.branchOnResults(old)
	}
	if old == r.Ops[len(r.Ops)-1] {
		p.needAll(r.Out)
	}
	p.arm = outer
}

// branchOnResults adds at once the Ifs whose conditions come from the If of an && or ||. Its arms can then jump straight into theirs.
func (p *former) branchOnResults(old *ir.Value) {
	for _, result := range old.Results {
		g := p.testing[result]
		if g != nil && len(g.ifs) == 0 && slices.ContainsFunc(g.members, func(c *choice) bool { return p.isReady(c, g, nil) }) {
			p.branch(g, result, nil)
		}
	}
}

// isMissing reports whether v is an operation, or a result of one, that has been put off or is still to come.
func (p *former) isMissing(v *ir.Value) bool {
	return p.hasGroups[v.Region] && v.Op != ir.Param && !p.copied[v.Definer()]
}

func (p *former) needAll(values []*ir.Value) {
	for _, v := range values {
		p.need(v)
	}
}

func (p *former) need(v *ir.Value) {
	if !p.isMissing(v) {
		return
	}
	if g := p.groups[v]; g != nil {
		c := g.choices[v]
		p.need(c.cond())
		if p.isReady(c, g, nil) {
			p.branch(g, c.cond(), nil)
			return
		}
	}
	p.needAll(v.Args)
	if !p.copied[v] {
		pos := p.Pos
		p.Pos = v.Pos
		p.Copy(v)
		p.copied[v], p.Pos = true, pos
	}
}

// isReady reports whether c can be made by an If here, which is a copy of existing unless that is nil.
func (p *former) isReady(c *choice, g *group, existing *ir.Value) bool {
	if p.copied[c.value] || p.pending[c.value] || p.arm != nil && !p.arm[c.value] || c.of.Op == ir.Result && c.of.Owner != existing {
		return false
	}
	seen := map[*ir.Value]bool{}
	var computable func(v *ir.Value) bool
	computable = func(v *ir.Value) bool {
		if seen[v] || !p.isMissing(v) {
			return true
		}
		seen[v] = true
		return v.IsPure() && !p.pending[v] && p.groups[v] != g && ir.All(v.Args, computable)
	}
	return ir.All(slices.Concat(c.inputs(0), c.inputs(1)), computable)
}

// branch adds an If for the members of g that are ready, on its condition or the negation.
func (p *former) branch(g *group, cond, existing *ir.Value) {
	members := slices.DeleteFunc(slices.Clone(g.members), func(c *choice) bool { return !p.isReady(c, g, existing) })
	for _, c := range members {
		p.pending[c.value] = true
	}
	flip := g.sideOf(cond)
	own := [2]map[*ir.Value]bool{p.exclusive(members, flip), p.exclusive(members, 1-flip)}
	for k := range own {
		for _, c := range members {
			p.needShared(c.inputs(k^flip), own[k], map[*ir.Value]bool{})
		}
	}
	var arms [2]*ir.Region
	for k := range arms {
		arms[k] = p.buildArm(existing, k, func() (out []*ir.Value) {
			outer := p.arm
			p.arm = own[k]
			for _, c := range members {
				out = append(out, p.chosen(c, k^flip))
			}
			p.arm = outer
			return out
		})
	}
	results := p.IfOf(p.Get(cond), arms[0], arms[1]).Results
	if existing != nil {
		p.SetAll(existing.Results, results)
		results = results[len(existing.Results):]
	}
	for i, c := range members {
		p.Set(c.value, results[i])
		p.copied[c.value], p.pending[c.value] = true, false
	}
}

// buildArm returns arm k of existing, or an empty one, with further outputs.
func (p *former) buildArm(existing *ir.Value, k int, further func() []*ir.Value) *ir.Region {
	if existing == nil {
		return p.Build(ir.Branch, further)
	}
	return p.Mirror(existing.Regions[k], func() []*ir.Value {
		out := p.Inline(existing.Regions[k])
		return append(out, further()...)
	})
}

// needShared copies what values are computed from, apart from what is an arm's own.
func (p *former) needShared(values []*ir.Value, own, seen map[*ir.Value]bool) {
	for _, v := range values {
		switch {
		case seen[v]:
		case own[v]:
			seen[v] = true
			p.needShared(v.Args, own, seen)
		default:
			p.need(v)
		}
	}
}

// chosen returns the value of c on one side of its group's condition.
func (p *former) chosen(c *choice, side int) *ir.Value {
	p.needAll(c.inputs(side))
	p.Pos = c.value.Pos
	var v *ir.Value
	if k := side ^ c.flip; c.of.Op == ir.ZExt {
		v = p.Const(c.of.Type, int64(1-k))
	} else {
		v = p.Get(ir.Choices(c.of)[k])
	}
	if c.addend != nil {
		return p.Do(ir.Add, p.Get(c.addend), v)
	}
	return v
}
