package plan

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// An operation may run ahead of its place, or in lanes that do not reach it, only as far as its guards allow.
// This file reads them. Package emit hands them on in the vector code, where the verifier checks that reading.

// LoopsAround returns the Fors inside the body that hold v. A guard at an Entry stands for them all.
func (p *Plan) LoopsAround(v *ir.Value) (loops []*ir.Value) {
	for r := v.Region; r != p.Body; r = r.Parent {
		if r.Index != nil {
			loops = append(loops, r.Owner)
		}
	}
	return loops
}

// isAdmitted reports whether g holds in every iteration that the guard admits, before any of them runs.
func (p *Plan) isAdmitted(g ir.Guard) bool {
	switch {
	case !p.Body.Contains(g.At) || g.At == p.Body.Entry:
		return true
	case g.All:
		return p.admitted[g.At]
	case g.At.Op == ir.Implied:
		return ir.All(g.At.Guards, p.isAdmitted)
	}
	return p.Hoisted[g.At]
}

// holdsIn reports whether g is admitted, or else rests on inner loops that suit.
func (p *Plan) holdsIn(g ir.Guard, suits func(loop *ir.Value) bool) bool {
	switch {
	case p.isAdmitted(g):
		return true
	case g.All:
		return false
	case g.At.Op == ir.Implied:
		return ir.All(g.At.Guards, func(g ir.Guard) bool { return p.holdsIn(g, suits) })
	}
	return g.At.Op == ir.Entry && g.At.Region.Index != nil && ir.All(p.LoopsAround(g.At), suits)
}

// isSafeInGuard reports whether v can be done in front of the vector loops, if the inner loops around it make iterations.
func (p *Plan) isSafeInGuard(v *ir.Value) bool {
	fixed := func(loop *ir.Value) bool { return p.isInvariant(loop.Start()) && p.isInvariant(loop.End()) }
	return ir.All(v.Guards, func(g ir.Guard) bool { return p.holdsIn(g, fixed) })
}

// IsSpeculable reports whether a load is safe in every iteration that the guard admits, whichever way that goes.
func (p *Plan) IsSpeculable(v *ir.Value) bool {
	inStep := func(loop *ir.Value) bool { return !p.BoundsDiverge(loop) }
	return ir.All(v.Guards, func(g ir.Guard) bool { return p.holdsIn(g, inStep) })
}

// GuardsWithData reports whether an exit tests what the loop loads, and an operation may be safe only since it was not taken.
func (p *Plan) GuardsWithData(exit *ir.Value) bool {
	restsOn := func(g ir.Guard) bool { return g.At == exit || g.All && p.Body.Contains(g.At) && g.At.ID > exit.ID }
	return p.DependsOnData(exit) && p.Body.Has(func(v *ir.Value) bool { return slices.ContainsFunc(v.Guards, restsOn) })
}

// guardDepends returns the carried values that decide whether v is safe.
func (p *Plan) guardDepends(v *ir.Value) (bits uint64) {
	for _, g := range v.Guards {
		if g.At.Op == ir.Implied {
			bits |= p.guardDepends(g.At)
		}
		if !g.All || !p.Body.Contains(g.At) {
			bits |= p.tested[g.At]
			continue
		}
		for at := g.At; at != nil; at = at.Region.Owner {
			bits |= p.testedUpTo[at]
			if at.Region == p.Body {
				break
			}
		}
	}
	return bits
}

// findTested notes the carried values that each check and exit of r depends on, and returns those of the checks.
func (p *Plan) findTested(r *ir.Region) (checks uint64) {
	var sofar uint64
	for _, v := range r.Ops {
		var own uint64
		switch {
		case p.Hoisted[v]:
		case v.Op.IsCheck():
			own = p.DependsOf(v.Args...)
		case v.Op == ir.Exit:
			own = p.Depends[v.Cond()]
		case v.Has(p.MayFail):
			for _, inner := range v.Regions {
				own |= p.findTested(inner)
			}
			own |= p.Steering(v)
		default:
			for _, inner := range v.Regions {
				p.findTested(inner)
			}
		}
		if v.Op != ir.Exit {
			checks |= own
		}
		sofar |= own
		p.tested[v], p.testedUpTo[v] = own, sofar
	}
	return checks
}

// Steering returns the carried values that decide which way a branch or an inner loop goes.
func (p *Plan) Steering(v *ir.Value) uint64 {
	if v.Op == ir.If {
		return p.Depends[v.Cond()]
	}
	return p.LoopControl(v)
}
