package simplify

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// check copies a check, or drops it and hands its users to what implies it.
func (p *pass) check(old *ir.Value) {
	args := p.GetAll(old.Args)
	ok, why := p.decided(args[0])
	if cond := old.Args[0]; ok.Op == ir.LtU && cond.Op == ir.LtU && p.ranges.Of(cond.Args[0]).Lo >= 0 { // 0 <= i && i < n
		if signed, because := p.decided(p.Do(ir.LtS, p.Get(cond.Args[0]), p.Get(cond.Args[1]))); signed.Is(1) {
			ok, why = signed, because.with(reason{guards: p.InBounds()})
		}
	}
	if ok.Is(1) && !why.late {
		p.Hand(old, why.guards)
		return
	}
	if ok.Is(0) {
		args[0] = ok
	}
	v := p.Like(old, old.Type, args...)
	p.HandTo(old, v)
	if old.Op != ir.Precheck {
		p.learn(args[0], true, reason{v.Passed(), isLate(old.Args[0], old.Region)})
	}
}

func (p *pass) exit(old *ir.Value) {
	cond, why := p.decided(p.Get(old.Cond()))
	values := p.GetAll(old.Carried())
	p.scoped(func() {
		p.learn(cond, true, reason{})
		for k, v := range values {
			if v.Op == ir.Select {
				values[k] = p.settled(v, 0)
			} else if v == cond { // so that it need not be kept in a register
				values[k] = p.Bool(true)
			}
		}
	})
	v := p.Exit(cond, values...)
	if v == nil {
		p.Hand(old, why.guards)
		return
	}
	p.HandTo(old, v)
	p.learn(cond, false, reason{v.Passed(), isLate(old.Cond(), old.Region)})
}

// isLate reports whether a condition in region r has several parts, and follows from what a marked loop carries.
func isLate(cond *ir.Value, r *ir.Region) bool {
	if cond.Op != ir.And && cond.Op != ir.Or && cond.Op != ir.Not {
		return false
	}
	for ; r.Owner != nil; r = r.Parent {
		if r.Owner.Mode == ir.Marked && followsCarried(cond, r) {
			return true
		}
	}
	return false
}

// followsCarried reports whether v may be computed from a value that the loop of body carries.
func followsCarried(v *ir.Value, body *ir.Region) bool {
	seen := map[*ir.Value]bool{}
	var follows func(v *ir.Value) bool
	follows = func(v *ir.Value) bool {
		if seen[v] || !body.Contains(v) {
			return false
		}
		seen[v] = true
		found := slices.Contains(body.Params, v) || v.Op == ir.Alloca
		v.Definer().EachUse(func(used *ir.Value) { found = found || follows(used) })
		return found
	}
	return follows(v)
}
