package emit

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

func (e *emitter) branch(v *ir.Value) {
	then, otherwise := v.Regions[0], v.Regions[1]
	switch {
	case e.plan.Uniform(v.Cond()):
		arm := func(r *ir.Region) *ir.Region {
			return e.Build(r.Role, func() []*ir.Value {
				e.region(r)
				return e.allAs(v.Results, r.Out)
			})
		}
		e.bind(v.Results, e.IfOf(e.Get(v.Cond()), arm(then), arm(otherwise)).Results)
	default:
		cond := e.vector(v.Cond())
		conds, arms := []*ir.Value{cond, e.Do(ir.Not, cond)}, []*ir.Region{then, otherwise}
		// The second arm blends its results in only when it runs, so a rare arm goes second if order is free.
		if then.Role == ir.Cold && !v.Has(func(op *ir.Value) bool { return op.Op.Writes() }) {
			slices.Reverse(conds)
			slices.Reverse(arms)
		}
		first := e.arm(arms[0], conds[0], nil, arms[1].Role == ir.Cold)
		e.bind(v.Results, e.arm(arms[1], conds[1], first, arms[0].Role == ir.Cold))
	}
}

// arm runs r in the lanes of cond. Its results are others in the remaining lanes, if others is not nil.
func (e *emitter) arm(r *ir.Region, cond *ir.Value, others []*ir.Value, likely bool) []*ir.Value {
	outer := e.mask
	defer func() { e.mask = outer }()
	mask := e.within(cond)
	run := func() []*ir.Value {
		e.mask = mask
		e.region(r)
		var outs []*ir.Value
		for k, out := range r.Out {
			outs = append(outs, e.vector(out))
			if others != nil {
				outs[k] = e.Do(ir.Select, cond, outs[k], others[k])
			}
		}
		return outs
	}
	skip := func() []*ir.Value {
		if others != nil {
			return others
		}
		return e.zeros(r.Out, true)
	}
	switch {
	case r.Role == ir.Cold && len(r.Ops) > 0:
		return e.Rarely(e.Any(mask), run, skip)
	case r.Has(e.plan.NeedsActiveLane) || !likely && e.plan.IsWorthSkipping(r, e.lanes):
		return e.If(e.Any(mask), run, skip)
	}
	return run()
}

// exit is an Exit of the marked loop or of an inner loop that all lanes leave together.
func (e *emitter) exit(v *ir.Value) {
	switch {
	case v.Region != e.plan.Body:
		e.Exit(e.Get(v.Cond()), e.allAs(v.Region.Params, v.Args)...)
	case e.speculation != nil && e.seeks.IsVector():
		e.seek(v.Cond())
	case e.speculation != nil:
		e.trial.leave(e.Any(e.vector(v.Cond())))
	case e.plan.GuardsWithData(v): // a race may have changed what the speculative pass tested; if nothing is loaded again, this folds
		e.Exit(e.Any(e.vector(v.Cond())), e.undone...)
	}
}

func (e *emitter) innerLoop(v *ir.Value) {
	body := v.Body()
	if e.plan.Diverges(v) {
		e.divergentLoop(v)
		return
	}
	iteration := func(carried []*ir.Value) []*ir.Value {
		e.bind(body.Params, carried)
		e.inInnerLoop(v, func(cond *ir.Value) { e.Exit(cond, carried...) }, func() { e.region(body) })
		return e.allAs(body.Params, body.Out)
	}
	inits := e.allAs(body.Params, v.Args)
	if v.Op == ir.Loop {
		e.bind(v.Results, e.Loop(inits, iteration).Results)
		return
	}
	e.bind(v.Defs(), e.For(e.Get(v.Start()), e.Get(v.End()), v.Aux, inits, func(i *ir.Value, carried []*ir.Value) []*ir.Value {
		e.Set(body.Index, i)
		return iteration(carried)
	}).Defs())
}

// divergent is an inner loop that runs until its last lane has left. Lanes that have left go on
// computing garbage, so their results are kept apart. It carries the old loop's values, then its counter
// if the lanes' bounds differ, then the results, and last the mask.
type divergent struct {
	*emitter
	old     *ir.Value
	params  []*ir.Value // the old carried values, with the counter if that is carried
	current []*ir.Value
	results []*ir.Value // for the old loop's Defs; a For's Final counts the iterations that a lane has finished
}

func (e *emitter) divergentLoop(v *ir.Value) {
	outer := e.mask
	d := &divergent{emitter: e, old: v, params: v.Body().Params}
	oldInits := v.Carried()
	if e.plan.BoundsDiverge(v) {
		d.params, oldInits = append(slices.Clone(d.params), v.Body().Index), append(slices.Clone(oldInits), v.Start())
	}
	e.bind(v.Defs(), d.unmaskedPrefix(e.allAs(d.params, oldInits), d.apart))
	e.mask = outer
}

// apart emits the loop from the given values of d.params on, and returns its Defs.
func (d *divergent) apart(values []*ir.Value) []*ir.Value {
	e, v := d.emitter, d.old
	inits := slices.Concat(values, e.zeros(v.Defs(), true), []*ir.Value{e.active()})
	var loop *ir.Value
	if v.Op == ir.Loop || e.plan.BoundsDiverge(v) {
		loop = e.Loop(inits, d.iteration)
		d.enter(loop.Results)
	} else {
		loop = e.For(e.Get(v.Start()), e.Get(v.End()), v.Aux, inits, func(i *ir.Value, carried []*ir.Value) []*ir.Value {
			e.Set(v.Body().Index, i)
			return d.iteration(carried)
		})
		d.enter(loop.Results)
		d.keep(v.Body().Params)
	}
	if v.Op == ir.For {
		finished := &d.results[len(d.results)-1]
		*finished = e.Do(ir.Add, e.vector(v.Start()), e.DoInt(ir.Mul, *finished, v.Aux))
	}
	return d.results
}

func (d *divergent) enter(carried []*ir.Value) {
	n := len(d.params)
	d.current, d.results, d.mask = carried[:n], slices.Clone(carried[n:len(carried)-1]), carried[len(carried)-1]
	d.bind(d.params, d.current)
}

func (d *divergent) state(values []*ir.Value) []*ir.Value {
	return slices.Concat(values, d.results, []*ir.Value{d.mask})
}

// keep makes old values the results of the active lanes. A lane that stays on will overwrite them.
func (d *divergent) keep(old []*ir.Value) {
	for k, v := range old {
		d.results[k] = d.Do(ir.Select, d.mask, d.vector(v), d.results[k])
	}
}

func (d *divergent) leave(lanes *ir.Value, old []*ir.Value) {
	d.keep(old)
	d.mask = d.within(d.Do(ir.AndNot, d.mask, lanes))
	d.Exit(d.Do(ir.Not, d.Any(d.mask)), d.state(d.current)...)
}

func (d *divergent) iteration(carried []*ir.Value) []*ir.Value {
	body := d.old.Body()
	d.enter(carried)
	d.inInnerLoop(d.old, func(cond *ir.Value) { d.Exit(cond, carried...) }, func() {
		if d.plan.BoundsDiverge(d.old) {
			d.leave(d.Do(ir.LeS, d.vector(d.old.End()), d.vector(body.Index)), body.Params)
		}
		d.passed(body.Entry)
		for _, v := range body.Ops {
			if v.Op != ir.Exit {
				d.op(v)
				continue
			}
			d.Pos = v.Pos
			d.leave(d.vector(v.Cond()), v.Carried())
			d.passed(v)
		}
	})
	next := d.allAs(body.Params, body.Out)
	if d.plan.BoundsDiverge(d.old) {
		next = append(next, d.DoInt(ir.Add, d.current[len(next)], d.old.Aux))
	}
	if d.old.Op == ir.For {
		finished := &d.results[len(d.results)-1]
		*finished = d.Do(ir.Sub, *finished, d.Convert(ir.SExt, ir.I64, d.mask))
	}
	return d.state(next)
}
