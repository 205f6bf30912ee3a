package simplify

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// nestConditions turns `if ok[i] && x[i] > best {...}` in a marked loop into one branch inside another.
// The body then reuses what its condition loaded, which shows the vectoriser that best is an extreme.
func nestConditions(f *ir.Func) *ir.Func {
	uses, links := f.Uses(), map[*ir.Value]link{}
	// Of each operation that is not pure, the last such before it in its region.
	previous, last := make([]*ir.Value, f.NumValues()), map[*ir.Region]*ir.Value{}
	f.Body.Walk(func(v *ir.Value) {
		if !v.IsPure() {
			previous[v.ID], last[v.Region] = last[v.Region], v
		}
		if v.Op != ir.If || v.Region.Loop() == nil || v.Region.Loop().Owner.Mode != ir.Marked {
			return
		}
		for side, arm := range v.Regions {
			if len(arm.Ops) > 0 {
				continue
			}
			if chain := chainBefore(v, side, uses, previous); testsAny(chain, arm.Out) {
				for _, l := range chain {
					links[l.first] = l
				}
				return
			}
		}
	})
	if len(links) == 0 {
		return f
	}
	c := NewCopier(f)
	c.Visit = func(old *ir.Value) {
		if _, waits := links[old]; waits {
			return
		}
		if old.Op != ir.If || links[old.Cond().Definer()].first == nil {
			c.Copy(old)
			return
		}
		inline := func(side int) arm { return func() []*ir.Value { return c.Inline(old.Regions[side]) } }
		c.SetAll(old.Results, nested(c, links, old.Cond(), [2]arm{inline(0), inline(1)}))
	}
	return ir.Prune(c.Run(f))
}

type arm = func() []*ir.Value

// link is the If of an && or an ||, and the branch on its result. Sides are numbered as Regions are.
type link struct {
	first   *ir.Value
	settled int // the side of first that is only a constant
	leadsTo int // the side of the branch that this constant takes
}

// maxLinks bounds the terms of one condition that are nested.
const maxLinks = 32

// chainBefore returns the links that lead to one side of a branch, the nearest first.
func chainBefore(branch *ir.Value, side int, uses []int, previous []*ir.Value) (chain []link) {
	for len(chain) < maxLinks {
		first := branch.Cond().Definer()
		if first.Op != ir.If || first != previous[branch.ID] || len(first.Results) != 1 || uses[branch.Cond().ID] != 1 {
			break
		}
		settled := slices.IndexFunc(first.Regions, func(r *ir.Region) bool { return len(r.Ops) == 0 && r.Out[0].Is(int64(1-side)) })
		if settled < 0 {
			break
		}
		chain = append(chain, link{first, settled, side})
		branch, side = first, settled
	}
	return chain
}

// testsAny reports whether a condition of the chain compares one of the carried values in kept.
func testsAny(chain []link, kept []*ir.Value) bool {
	return slices.ContainsFunc(chain, func(l link) bool {
		return l.first.Has(func(v *ir.Value) bool {
			return v.Op.IsCompare() && slices.ContainsFunc(v.Args, func(x *ir.Value) bool {
				return slices.Contains(kept, x) && slices.Contains(x.Region.Params, x)
			})
		})
	})
}

// nested adds the branch on cond, inside the links that compute cond.
func nested(c *ir.Copier, links map[*ir.Value]link, cond *ir.Value, arms [2]arm) []*ir.Value {
	l, ok := links[cond.Definer()]
	if !ok {
		return c.If(c.Get(cond), arms[0], arms[1])
	}
	var outer [2]arm
	outer[l.settled] = arms[l.leadsTo]
	outer[1-l.settled] = func() []*ir.Value { return c.If(c.Inline(l.first.Regions[1-l.settled])[0], arms[0], arms[1]) }
	return nested(c, links, l.first.Cond(), outer)
}
