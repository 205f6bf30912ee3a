package ir

import "slices"

// Prune removes from f, in place, whatever no effect and no result depends on,
// unused results and carried values included. A Loop stays, since it may never end.
func Prune(f *Func) *Func {
	live := liveness(make([]bool, f.values))
	live.markAll(f.Body.Out)
	f.Body.Walk(func(v *Value) {
		if v.Op.HasEffect() || v.Op == Loop {
			live.mark(v)
		}
	})
	live.sweep(f.Body)
	zeroUnreadInits(f)
	return f
}

type liveness []bool

func (l liveness) markAll(values []*Value) {
	for _, v := range values {
		l.mark(v)
	}
}

func (l liveness) mark(v *Value) {
	if l[v.ID] {
		return
	}
	l[v.ID] = true
	owner := v.Region.Owner
	if owner != nil {
		l.mark(owner)
	}
	switch v.Op {
	case Result:
		l.mark(v.Owner)
		l.markResult(v.Owner, slices.Index(v.Owner.Results, v))
	case Param:
		if k := slices.Index(v.Region.Params, v); k >= 0 && owner != nil && owner.IsLoop() {
			l.mark(owner.Args[k])
			l.mark(v.Region.Out[k])
		}
	case For, Loop:
		l.markAll(v.Args[len(v.Results):])
		for _, exit := range v.Exits() {
			l.mark(exit)
		}
	case Exit:
		l.mark(v.Cond())
	case Map:
		l.markAll(v.Args)
		l.markAll(v.Body().Out)
	default:
		l.markAll(v.Args)
	}
}

func (l liveness) markResult(owner *Value, k int) {
	if k < 0 {
		return
	}
	if owner.Op == If {
		l.mark(owner.Regions[0].Out[k])
		l.mark(owner.Regions[1].Out[k])
		return
	}
	for _, exit := range owner.Exits() {
		l.mark(exit.Args[k])
	}
	if owner.Op == For {
		l.mark(owner.Body().Params[k])
	}
}

// Exits returns the Exit operations of a loop.
func (v *Value) Exits() []*Value {
	var exits []*Value
	for _, op := range v.Body().Ops {
		if op.Op == Exit {
			exits = append(exits, op)
		}
	}
	return exits
}

func (l liveness) sweep(r *Region) {
	r.Ops = slices.DeleteFunc(r.Ops, func(v *Value) bool { return !l[v.ID] })
	for _, v := range r.Ops {
		for k := len(v.Results) - 1; k >= 0; k-- {
			l.sweepResult(v, k)
		}
		for _, inner := range v.Regions {
			l.sweep(inner)
		}
	}
}

// sweepResult drops slot k if it is dead. Where a loop needs only its parameter or only
// its result, the parameter stands in for the values that the other half would have taken.
func (l liveness) sweepResult(v *Value, k int) {
	drop := func(values []*Value) []*Value { return slices.Delete(slices.Clone(values), k, k+1) }
	resultLive := l[v.Results[k].ID]
	if v.IsLoop() {
		body := v.Body()
		param := body.Params[k]
		if resultLive && !l[param.ID] {
			v.Args[k] = nil
			body.Out = slices.Clone(body.Out)
			body.Out[k] = param
			return
		}
		for _, exit := range v.Exits() {
			if !l[param.ID] {
				exit.Args = drop(exit.Args)
			} else if !resultLive {
				exit.Args[k] = param
			}
		}
		if l[param.ID] {
			return
		}
		v.Args, body.Params = drop(v.Args), drop(body.Params)
	} else if resultLive {
		return
	}
	v.Results = drop(v.Results)
	for _, r := range v.Regions {
		r.Out = drop(r.Out)
	}
}

// zeroUnreadInits gives a first value to each slot that only carries a result out of a Loop.
func zeroUnreadInits(f *Func) {
	var zeros []*Value
	b := &Builder{Func: f}
	f.Body.Walk(func(v *Value) {
		for k, arg := range v.Args {
			if arg == nil {
				t := v.Results[k].Type
				v.Args[k] = b.define(&Value{Op: Const, Type: t, Table: make([]uint64, t.Count())}, f.Body)
				zeros = append(zeros, v.Args[k])
			}
		}
	})
	f.Body.Ops = append(zeros, f.Body.Ops...)
}
