package formbranches

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/predicate"
	"github.com/lanes/lanes/gen/internal/ir"
)

// choice is a value that a condition picks: addend + of, or of alone. The sum is taken in where one side adds nothing.
type choice struct {
	value  *ir.Value
	of     *ir.Value // a Select, the ZExt of the condition, or a result of an If
	addend *ir.Value
	flip   int // 1 if its condition is the negation of its group's
}

func (c *choice) cond() *ir.Value { return c.of.Definer().Args[0] }

// inputs returns what c needs on one side of its group's condition, of which 0 is true.
func (c *choice) inputs(side int) (values []*ir.Value) {
	if c.addend != nil {
		values = append(values, c.addend)
	}
	if c.of.Op == ir.Select {
		values = append(values, c.of.Args[1+(side^c.flip)])
	}
	return values
}

// group is the choices that one condition makes in one region.
type group struct {
	cond    *ir.Value
	members []*choice
	choices map[*ir.Value]*choice // by value
	ifs     []*ir.Value
}

// sideOf returns 0 if cond is the group's condition, 1 if it is its negation, and otherwise -1.
func (g *group) sideOf(cond *ir.Value) int {
	for side, holds := range []bool{true, false} {
		if slices.Equal(predicate.Conjuncts(g.cond, true), predicate.Conjuncts(cond, holds)) {
			return side
		}
	}
	return -1
}

// plan lists the groups that become branches.
type plan struct {
	uses      []int
	groups    map[*ir.Value]*group // of each member and If
	testing   map[*ir.Value]*group // by condition, where that is defined in the group's region
	hasGroups map[*ir.Region]bool
}

// maxOps bounds the loops that are looked at, since the work is quadratic.
const maxOps = 1000

func makePlan(f *ir.Func) *plan {
	p := &plan{uses: f.Uses(), groups: map[*ir.Value]*group{}, testing: map[*ir.Value]*group{}, hasGroups: map[*ir.Region]bool{}}
	addresses := feedingLoads(f)
	f.Body.Walk(func(loop *ir.Value) {
		if !isScalarLoop(loop) {
			return
		}
		j := judge{p, addresses, onCycles(loop.Body())}
		for _, r := range ownRegions(loop.Body()) {
			for _, g := range p.groupsIn(r) {
				if j.prefersBranch(g) {
					p.add(g, r)
				}
			}
		}
	})
	return p
}

// isScalarLoop reports whether v is a loop of the source that is not cold, and has vectors at most in its inner loops.
func isScalarLoop(v *ir.Value) bool {
	return v.IsLoop() && v.Mode == ir.Plain && v.IsFree() && v.Body().Size() <= maxOps && !slices.ContainsFunc(ownRegions(v.Body()), hasVectors)
}

func hasVectors(r *ir.Region) bool {
	return slices.ContainsFunc(r.Ops, func(v *ir.Value) bool { return v.Type.IsVector() && v.Op != ir.Load })
}

// ownRegions returns r and the arms of the branches in it, but not what lies in its loops.
func ownRegions(r *ir.Region) []*ir.Region {
	all := []*ir.Region{r}
	for _, v := range r.Ops {
		if v.Op == ir.If {
			all = slices.Concat(all, ownRegions(v.Regions[0]), ownRegions(v.Regions[1]))
		}
	}
	return all
}

func (p *plan) add(g *group, r *ir.Region) {
	p.hasGroups[r] = true
	if g.cond.Region == r {
		p.testing[g.cond] = g
	}
	for _, c := range g.members {
		p.groups[c.value] = g
	}
	for _, v := range g.ifs {
		p.groups[v] = g
	}
}

func (p *plan) groupsIn(r *ir.Region) (groups []*group) {
	groupOf := func(cond *ir.Value) *group {
		i := slices.IndexFunc(groups, func(g *group) bool { return g.sideOf(cond) >= 0 })
		if i < 0 {
			i, groups = len(groups), append(groups, &group{cond: cond, choices: map[*ir.Value]*choice{}})
		}
		return groups[i]
	}
	for _, v := range r.Ops {
		if v.Op == ir.If {
			g := groupOf(v.Cond())
			g.ifs = append(g.ifs, v)
		}
		c := p.choiceOf(v)
		if c == nil {
			continue
		}
		g := groupOf(c.cond())
		c.flip = g.sideOf(c.cond())
		g.members = append(slices.DeleteFunc(g.members, func(m *choice) bool { return m.value == c.of }), c)
		g.choices[v] = c
	}
	return slices.DeleteFunc(groups, func(g *group) bool { return len(g.members) == 0 })
}

func (p *plan) choiceOf(v *ir.Value) *choice {
	if v.Type.IsVector() {
		return nil
	}
	if v.Op == ir.Select || isFlag(v) {
		return &choice{value: v, of: v}
	}
	if v.Op != ir.Add {
		return nil
	}
	for i, term := range v.Args {
		addsNothing := isFlag(term) || slices.ContainsFunc(ir.Choices(term), func(x *ir.Value) bool { return x.Is(0) })
		if addsNothing && term.Region == v.Region && p.uses[term.ID] == 1 {
			return &choice{value: v, of: term, addend: v.Args[1-i]}
		}
	}
	return nil
}

func isFlag(v *ir.Value) bool { return v.Op == ir.ZExt && v.Args[0].Type.Kind == ir.Bool }

// exclusive returns the pure operations that nothing needs but one side of members.
func (p *plan) exclusive(members []*choice, side int) map[*ir.Value]bool {
	var picked []*ir.Value
	for _, c := range members {
		if c.of.Op == ir.Select {
			picked = append(picked, c.of.Args[1+(side^c.flip)])
		}
	}
	if picked == nil {
		return map[*ir.Value]bool{}
	}
	return exclusiveTo(picked, members[0].value.Region, p.uses)
}
