package vectorize

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// An operation may run ahead of its place, or in lanes that do not reach it, only as far as its guards allow.
// This file reads them, and hands them on in the vector code, where the verifier checks that reading.

// loopsAround returns the Fors inside the body that hold v. A guard at an Entry stands for them all.
func (p *plan) loopsAround(v *ir.Value) (loops []*ir.Value) {
	for r := v.Region; r != p.body; r = r.Parent {
		if r.Index != nil {
			loops = append(loops, r.Owner)
		}
	}
	return loops
}

// isAdmitted reports whether g holds in every iteration that the guard admits, before any of them runs.
func (p *plan) isAdmitted(g ir.Guard) bool {
	switch {
	case !p.body.Contains(g.At) || g.At == p.body.Entry:
		return true
	case g.All:
		return p.admitted[g.At]
	case g.At.Op == ir.Implied:
		return ir.All(g.At.Guards, p.isAdmitted)
	}
	return p.hoisted[g.At]
}

// holdsIn reports whether g is admitted, or else rests on inner loops that suit.
func (p *plan) holdsIn(g ir.Guard, suits func(loop *ir.Value) bool) bool {
	switch {
	case p.isAdmitted(g):
		return true
	case g.All:
		return false
	case g.At.Op == ir.Implied:
		return ir.All(g.At.Guards, func(g ir.Guard) bool { return p.holdsIn(g, suits) })
	}
	return g.At.Op == ir.Entry && g.At.Region.Index != nil && ir.All(p.loopsAround(g.At), suits)
}

// isSafeInGuard reports whether v can be done in front of the vector loops, if the inner loops around it make trips.
func (p *plan) isSafeInGuard(v *ir.Value) bool {
	fixed := func(loop *ir.Value) bool { return p.isInvariant(loop.Start()) && p.isInvariant(loop.End()) }
	return ir.All(v.Guards, func(g ir.Guard) bool { return p.holdsIn(g, fixed) })
}

// isSpeculable reports whether a load is safe in every iteration that the guard admits, whichever way that goes.
func (p *plan) isSpeculable(v *ir.Value) bool {
	inStep := func(loop *ir.Value) bool { return !p.boundsDiverge(loop) }
	return ir.All(v.Guards, func(g ir.Guard) bool { return p.holdsIn(g, inStep) })
}

// guardDepends returns the carried values that decide whether v is safe.
func (p *plan) guardDepends(v *ir.Value) (bits uint64) {
	for _, g := range v.Guards {
		if g.At.Op == ir.Implied {
			bits |= p.guardDepends(g.At)
		}
		if !g.All || !p.body.Contains(g.At) {
			bits |= p.tested[g.At]
			continue
		}
		for at := g.At; at != nil; at = at.Region.Owner {
			bits |= p.testedUpTo[at]
			if at.Region == p.body {
				break
			}
		}
	}
	return bits
}

// findTested notes the carried values that each check and exit of r depends on, and returns those of the checks.
func (p *plan) findTested(r *ir.Region) (checks uint64) {
	var sofar uint64
	for _, v := range r.Ops {
		var own uint64
		switch {
		case p.hoisted[v]:
		case v.Op.IsCheck():
			own = p.dependsOf(v.Args...)
		case v.Op == ir.Exit:
			own = p.depends[v.Cond()]
		case v.Has(p.mayFail):
			for _, inner := range v.Regions {
				own |= p.findTested(inner)
			}
			own |= p.steering(v)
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

// steering returns the carried values that decide which way a branch or an inner loop goes.
func (p *plan) steering(v *ir.Value) uint64 {
	if v.Op == ir.If {
		return p.depends[v.Cond()]
	}
	return p.loopControl(v)
}

// hoist does an invariant operation in the guard. If an inner loop that guards it makes no trips, nothing uses it.
func (g *guard) hoist(v *ir.Value) {
	if !v.NeedsGuard() {
		g.Copy(v)
		return
	}
	for _, at := range append(g.limits, g.body.Entry) {
		g.Hand(at, g.Here())
	}
	g.limits = nil
	entered := g.Bool(true)
	var entries, implied []*ir.Value
	var note func(guards ir.Guards)
	note = func(guards ir.Guards) {
		for _, guard := range guards {
			switch at := guard.At; {
			case !g.body.Contains(at) || at == g.body.Entry:
			case guard.All:
				entries = append(entries, at)
			case at.Op == ir.Implied:
				note(at.Guards)
				implied = append(implied, at)
			case at.Op == ir.Entry:
				entries = append(entries, at)
				for _, loop := range g.loopsAround(at) {
					entered = g.Do(ir.And, entered, g.Do(ir.LtS, g.Get(loop.Start()), g.Get(loop.End())))
				}
			}
		}
	}
	note(v.Guards)
	g.Set(v, g.If(entered, func() []*ir.Value {
		for _, at := range entries {
			g.Hand(at, g.Here())
		}
		for _, at := range implied {
			g.Hand(at, g.GuardsOf(at))
		}
		g.Copy(v)
		return []*ir.Value{g.Get(v)}
	}, just(g.Const(v.Type, 0)))[0])
}

// passed hands on the guards at an old point, which the active lanes have now passed.
func (e *emitter) passed(at *ir.Value) {
	active := e.Here().In(e.mask)
	own := active
	switch {
	case e.isRestored(at):
	case at.Op == ir.Implied:
		own = e.GuardsOf(at)
	case e.hoisted[at]:
		own = e.Here().In(e.tail)
	case at.Op == ir.Entry && at != e.body.Entry && at.Region.Index != nil:
		if !slices.ContainsFunc(e.loopsAround(at), e.boundsDiverge) {
			own = e.Here().In(e.tail)
		}
	}
	e.HandAll(at, own, active)
}

// guarded adds an operation that stands for old ones, and needs all their guards.
func (e *emitter) guarded(op ir.Op, t ir.Type, aux int64, args []*ir.Value, old ...*access) *ir.Value {
	guards := e.Here()
	for _, a := range old {
		guards = guards.With(e.GuardsOf(a.Value))
	}
	return e.Guarded(guards, func() *ir.Value { return e.OpAux(op, t, aux, args...) })
}

// like adds old with other arguments, under its guards.
func (e *emitter) like(old *ir.Value, t ir.Type, args ...*ir.Value) *ir.Value {
	return e.Guarded(e.Here().With(e.GuardsOf(old)), func() *ir.Value { return e.Like(old, t, args...) })
}

// within returns the active lanes in which cond holds.
func (e *emitter) within(cond *ir.Value) *ir.Value { return e.Do(ir.Active, e.active(), cond) }

func operands(args ...*ir.Value) []*ir.Value { return args }
