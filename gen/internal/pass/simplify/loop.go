package simplify

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/ir"
)

func (p *pass) loop(old *ir.Value) {
	if old.Op == ir.For && p.unroll(old) || old.Op == ir.Loop && p.unwind(old) {
		p.reshaped = true
		return
	}
	inits, oldBody, exits := p.GetAll(old.Carried()), old.Body(), old.Exits()
	steps := make([]*affine.Linear, len(inits))
	for k := range steps {
		steps[k] = inductionStep(old, k)
	}
	// after returns carried value k at the start of the trip whose counter is i.
	after := func(k int, i *ir.Value) *ir.Value {
		t := inits[k].Type
		trips := p.Resize(ir.SExt, t.Kind, p.Do(ir.Sub, i, p.Get(old.Start())))
		return p.Do(ir.Add, inits[k], p.Do(ir.Mul, trips, steps[k].Build(p.Builder, t, p.Get)))
	}

	p.forgetClobbered(old)
	var body *ir.Region
	p.scoped(func() {
		body = p.Mirror(oldBody, func() []*ir.Value {
			if old.Op == ir.For {
				p.Set(oldBody.Index, p.Index(p.Current()))
			}
			for k, param := range oldBody.Params {
				p.Set(param, p.Param(p.Current(), param.Type))
				if isInvariant(old, k) {
					p.Set(param, inits[k])
				} else if steps[k] != nil {
					p.Set(param, after(k, p.Current().Index))
				}
			}
			next := p.Inline(oldBody)
			for k, v := range next {
				if len(exits) > 0 {
					next[k] = p.settled(v, maxSettleDepth)
				}
			}
			return next
		})
	})

	final := p.finishLoop(old, inits, body)
	for k, result := range old.Results {
		leavesAs := func(x *ir.Value) bool {
			return !oldBody.Contains(x) && ir.All(exits, func(exit *ir.Value) bool { return exit.Args[k] == x })
		}
		switch {
		case old.Op == ir.Loop && len(exits) > 0 && leavesAs(exits[0].Args[k]):
			p.Set(result, p.Get(exits[0].Args[k]))
		case isInvariant(old, k) && leavesAs(old.Args[k]):
			p.Set(result, inits[k])
		case slices.ContainsFunc(exits, func(exit *ir.Value) bool { return exit.Args[k] != oldBody.Params[k] }):
		case isInvariant(old, k):
			p.Set(result, inits[k])
		case steps[k] != nil:
			p.Set(result, after(k, final))
		}
	}
}

// finishLoop adds the loop of body, sets old's results, and returns its final counter if it has one.
func (p *pass) finishLoop(old *ir.Value, inits []*ir.Value, body *ir.Region) *ir.Value {
	if old.Op == ir.Loop {
		loop := p.LoopOf(inits, body)
		loop.InheritMark(old)
		p.SetLoop(old, loop)
		return nil
	}
	loop := p.ForOf(p.Get(old.Start()), p.Get(old.End()), old.Aux, inits, body)
	loop.InheritMark(old)
	loop.Entered = old.Entered
	if old.Mode == ir.Plain && p.Func.Kernel == nil && p.isKnown(p.Do(ir.LtS, loop.Start(), loop.End()), true) {
		loop.Entered = true
	}
	p.SetLoop(old, loop)
	first, startKnown := loop.Start().Int()
	last, endKnown := loop.End().Int()
	switch step := uint64(old.Aux); {
	case len(loop.Exits()) > 0:
	case step == 1:
		p.Set(old.Final, p.Do(ir.MaxS, loop.Start(), loop.End()))
	case startKnown && endKnown && first < last: // the loops that take up its remainder then fold too
		trips := (uint64(last-first)-1)/step + 1
		p.Set(old.Final, p.Int(first+int64(trips*step)))
	}
	return p.Get(old.Final)
}

func isInvariant(loop *ir.Value, k int) bool {
	out := loop.Body().Out[k]
	return out == loop.Args[k] || out == loop.Body().Params[k]
}

// inductionStep returns what carried value k of a For gains on each trip, if that is invariant and
// the value is better computed from the counter.
func inductionStep(loop *ir.Value, k int) *affine.Linear {
	body := loop.Body()
	param := body.Params[k]
	if loop.Op != ir.For || loop.Aux != 1 || !param.Type.Kind.IsInt() || param.Type.IsVector() {
		return nil
	}
	step := affine.Decompose(body.Out[k]).Minus(affine.Decompose(param))
	varies := slices.ContainsFunc(step.Terms, func(t affine.Term) bool { return body.Contains(t.Value) })
	if varies || len(step.Terms) > 0 && !loop.Spreads() && !loop.InParallelLoop() {
		return nil
	}
	return &step
}
