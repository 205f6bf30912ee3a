package emit

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/vectorize/plan"
)

// hoist does an invariant operation in the guard. If an inner loop that guards it makes no iterations, nothing uses it.
func (g *guard) hoist(v *ir.Value) {
	if !v.NeedsGuard() {
		g.Copy(v)
		return
	}
	for _, at := range append(g.limits, g.plan.Body.Entry) {
		g.Hand(at, g.Here())
	}
	g.limits = nil
	entered := g.Bool(true)
	var entries, implied []*ir.Value
	var note func(guards ir.Guards)
	note = func(guards ir.Guards) {
		for _, guard := range guards {
			switch at := guard.At; {
			case !g.plan.Body.Contains(at) || at == g.plan.Body.Entry:
			case guard.All:
				entries = append(entries, at)
			case at.Op == ir.Implied:
				note(at.Guards)
				implied = append(implied, at)
			case at.Op == ir.Entry:
				entries = append(entries, at)
				for _, loop := range g.plan.LoopsAround(at) {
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
	case e.plan.Hoisted[at]:
		own = e.Here().In(e.tail)
	case at.Op == ir.Entry && at != e.plan.Body.Entry && at.Region.Index != nil:
		if !slices.ContainsFunc(e.plan.LoopsAround(at), e.plan.BoundsDiverge) {
			own = e.Here().In(e.tail)
		}
	}
	e.HandAll(at, own, active)
}

// guarded adds an operation that stands for old ones, and needs all their guards.
func (e *emitter) guarded(op ir.Op, t ir.Type, aux int64, args []*ir.Value, old ...*plan.Access) *ir.Value {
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
