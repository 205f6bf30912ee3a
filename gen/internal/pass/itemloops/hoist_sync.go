package itemloops

import (
	"maps"
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/ranges"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/simplify"
)

// lift moves the barriers that interchange has added out of the branches and loops that only some items take.
// All items then come to each barrier, and the work between barriers is guarded instead.
func lift(f *ir.Func) *ir.Func {
	varying := findVarying(f)
	parts := func(v *ir.Value) bool { return varying.divergence(v) != nil && v.Has(isGroupSync) }
	if !f.Body.Has(parts) {
		return f
	}
	l := &lifter{Copier: simplify.NewCopier(f), ranges: ranges.Analyze(f)}
	l.Visit = func(old *ir.Value) {
		if !parts(old) {
			l.Copy(old)
			return
		}
		l.varying = maps.Clone(varying)
		for _, r := range old.Regions {
			r.Walk(func(v *ir.Value) { l.varying.markIf(!v.IsPure() && (!v.IsLoop() || !v.Has(isSync)), v.Defs()...) })
		}
		l.varying.grow(f, l.varying.visit)
		l.meeting(l.Bool(true), old)
	}
	return simplify.Run(l.Run(f))
}

type lifter struct {
	*ir.Copier
	ranges  *ranges.Analysis
	varying Varying // once the guarded results differ between active and idle items
}

// under emits old operations, none of them an Exit, for the items in which active holds.
func (l *lifter) under(active *ir.Value, ops []*ir.Value) {
	for len(ops) > 0 {
		n := slices.IndexFunc(ops, func(v *ir.Value) bool { return v.Has(isSync) })
		if n < 0 {
			l.guarded(active, ops)
			return
		}
		l.guarded(active, ops[:n])
		l.meeting(active, ops[n])
		ops = ops[n+1:]
	}
}

// guarded emits operations that hold no meeting. Pure ones are repeated afterwards, so that they keep their shapes.
func (l *lifter) guarded(active *ir.Value, ops []*ir.Value) {
	var work, pure, defs []*ir.Value
	for _, v := range ops {
		switch {
		case v.Op == ir.Alloca:
			l.Copy(v)
		case v.IsPure():
			work, pure = append(work, v), append(pure, v)
		default:
			work, defs = append(work, v), append(defs, v.Defs()...)
		}
	}
	l.SetAll(defs, l.If(active, func() []*ir.Value {
		l.VisitUnder(work)
		return l.GetAll(defs)
	}, l.zeros(defs)))
	l.VisitAll(pure)
}

func (l *lifter) zeros(like []*ir.Value) func() []*ir.Value {
	return func() (zeros []*ir.Value) {
		for _, v := range like {
			zeros = append(zeros, l.Const(v.Type, 0))
		}
		return zeros
	}
}

func (l *lifter) choose(cond *ir.Value, then, otherwise []*ir.Value) []*ir.Value {
	chosen := make([]*ir.Value, len(then))
	for k := range chosen {
		chosen[k] = l.Do(ir.Select, cond, then[k], otherwise[k])
	}
	return chosen
}

func (l *lifter) anyItem(holds *ir.Value) *ir.Value {
	if holds.Op == ir.Const {
		return holds
	}
	return l.OpAux(ir.Collective, holds.Type, ir.GroupOp{Kind: ir.GroupReduce, Scope: ir.WorkGroup, Op: ir.Or}.Pack(), holds)
}

// meeting emits an operation that is a meeting or holds one.
func (l *lifter) meeting(active, old *ir.Value) {
	l.Pos = old.Pos
	switch {
	case old.Op == ir.If:
		l.branch(active, old)
	case !old.IsLoop():
		l.Copy(old)
	case l.varying.divergence(old) != nil:
		l.untilAllLeave(active, old)
	case old.Op == ir.For && l.ranges.Trips(old) <= subGroup:
		l.SetAll(old.Defs(), l.inStep(active, old))
	default: // It need not end if no item enters it.
		l.SetAll(old.Defs(), l.If(l.anyItem(active), func() []*ir.Value { return l.inStep(active, old) }, l.zeros(old.Defs())))
	}
}

func (l *lifter) branch(active, old *ir.Value) {
	cond := l.Get(old.Cond())
	arm := func(i int, active *ir.Value) []*ir.Value {
		l.under(active, old.Regions[i].Ops)
		return l.GetAll(old.Regions[i].Out)
	}
	if l.varying[old.Cond()] {
		l.SetAll(old.Results, l.choose(cond, arm(0, l.Do(ir.And, active, cond)), arm(1, l.Do(ir.AndNot, active, cond))))
		return
	}
	whole := func(i int) *ir.Region {
		return l.Build(old.Regions[i].Role, func() []*ir.Value { return arm(i, active) })
	}
	l.SetAll(old.Results, l.IfOf(cond, whole(0), whole(1)).Results)
}

// trip emits the body of a loop. Exit emits an Exit, and returns the items that are active after it.
func (l *lifter) trip(active *ir.Value, body *ir.Region, exit func(old *ir.Value) *ir.Value) []*ir.Value {
	ops := body.Ops
	for _, v := range body.Owner.Exits() {
		n := slices.Index(ops, v)
		l.under(active, ops[:n])
		active, ops = exit(v), ops[n+1:]
	}
	l.under(active, ops)
	return l.GetAll(body.Out)
}

// inStep emits a loop that all items leave together, and returns its Defs.
func (l *lifter) inStep(active, old *ir.Value) []*ir.Value {
	return l.Rebuild(old, l.GetAll(old.Carried()), func(carried []*ir.Value) []*ir.Value {
		l.SetAll(old.Body().Params, carried)
		return l.trip(active, old.Body(), func(exit *ir.Value) *ir.Value {
			l.Copy(exit)
			return active
		})
	}).Defs()
}

// untilAllLeave emits a loop that items leave at different times. It carries the old loop's values
// and counter, then what those were for each item when it left, and last whether the item is still in it.
func (l *lifter) untilAllLeave(active, old *ir.Value) {
	body := old.Body()
	params, inits, counter := body.Params, old.Carried(), []*ir.Value(nil)
	if old.Op == ir.For {
		counter = []*ir.Value{body.Index}
		params, inits = slices.Concat(params, counter), old.Args[:len(old.Args)-1]
	}
	n := len(params)
	loop := l.Loop(slices.Concat(l.GetAll(inits), l.GetAll(inits), []*ir.Value{active}), func(carried []*ir.Value) []*ir.Value {
		l.SetAll(params, carried)
		kept, active := carried[n:2*n], carried[2*n]
		leave := func(cond *ir.Value, results []*ir.Value) *ir.Value {
			kept, active = l.choose(active, l.GetAll(results), kept), l.Do(ir.AndNot, active, cond)
			l.Exit(l.Do(ir.Not, l.anyItem(active)), slices.Concat(carried[:n], kept, []*ir.Value{active})...)
			return active
		}
		if old.Op == ir.For {
			leave(l.Do(ir.LeS, l.Get(old.End()), l.Get(body.Index)), params)
		}
		next := l.trip(active, body, func(exit *ir.Value) *ir.Value {
			return leave(l.Get(exit.Cond()), slices.Concat(exit.Carried(), counter))
		})
		if old.Op == ir.For {
			next = append(next, l.DoInt(ir.Add, l.Get(body.Index), old.Aux))
		}
		return slices.Concat(next, kept, []*ir.Value{active})
	})
	l.SetAll(old.Defs(), loop.Results[n:])
}
