package ir

import "slices"

// Prune removes from f, in place, whatever no effect and no result depends on,
// unused results and carried values included. A Loop stays, since it may never end.
func Prune(f *Func) *Func {
	live := newLiveness(f)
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

// liveness knows each value by its ID.
type liveness struct {
	live  []bool
	slot  []int32 // of a result or a loop's parameter: its index, plus one
	exits map[*Value][]*Value
}

func newLiveness(f *Func) *liveness {
	l := &liveness{live: make([]bool, f.values), slot: make([]int32, f.values), exits: map[*Value][]*Value{}}
	f.Body.Walk(func(v *Value) {
		for k, result := range v.Results {
			l.slot[result.ID] = int32(k + 1)
		}
		if v.IsLoop() {
			l.exits[v] = v.Exits()
			for k, param := range v.Body().Params {
				l.slot[param.ID] = int32(k + 1)
			}
		}
	})
	return l
}

func (l *liveness) markAll(values []*Value) {
	for _, v := range values {
		l.mark(v)
	}
}

func (l *liveness) mark(v *Value) {
	if l.live[v.ID] {
		return
	}
	l.live[v.ID] = true
	owner := v.Region.Owner
	if owner != nil {
		l.mark(owner)
	}
	switch v.Op {
	case Result:
		l.mark(v.Owner)
		l.markResult(v.Owner, int(l.slot[v.ID])-1)
	case Param:
		if k := l.slot[v.ID] - 1; k >= 0 {
			l.mark(owner.Args[k])
			l.mark(v.Region.Out[k])
		}
	case For, Loop:
		l.markAll(v.Args[len(v.Results):])
		l.markAll(l.exits[v])
	case Exit:
		l.mark(v.Cond())
	case Map:
		l.markAll(v.Args)
		l.markAll(v.Body().Out)
	default:
		l.markAll(v.Args)
	}
}

func (l *liveness) markResult(owner *Value, k int) {
	if k < 0 {
		return
	}
	if owner.Op == If {
		l.mark(owner.Regions[0].Out[k])
		l.mark(owner.Regions[1].Out[k])
		return
	}
	for _, exit := range l.exits[owner] {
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

func (l *liveness) sweep(r *Region) {
	r.Ops = slices.DeleteFunc(r.Ops, func(v *Value) bool { return !l.live[v.ID] })
	for _, v := range r.Ops {
		l.sweepResults(v)
		for _, inner := range v.Regions {
			l.sweep(inner)
		}
	}
}

// sweepResults drops the slots that are dead. Where a loop needs only a slot's parameter or only
// its result, the parameter stands in for the values that the other half would have taken.
func (l *liveness) sweepResults(v *Value) {
	dead := make([]bool, len(v.Results))
	for k, result := range v.Results {
		dead[k] = !l.live[result.ID] && (!v.IsLoop() || !l.live[v.Body().Params[k].ID])
	}
	if v.IsLoop() {
		body := v.Body()
		body.Out = slices.Clone(body.Out)
		for k, param := range body.Params {
			switch resultLive := l.live[v.Results[k].ID]; {
			case resultLive && !l.live[param.ID]:
				v.Args[k], body.Out[k] = nil, param
			case !resultLive && l.live[param.ID]:
				for _, exit := range l.exits[v] {
					exit.Args[k] = param
				}
			}
		}
	}
	if !slices.Contains(dead, true) {
		return
	}
	drop := func(values []*Value) (kept []*Value) {
		for k, value := range values {
			if k >= len(dead) || !dead[k] {
				kept = append(kept, value)
			}
		}
		return kept
	}
	if v.IsLoop() {
		for _, exit := range l.exits[v] {
			exit.Args = drop(exit.Args)
		}
		v.Args, v.Body().Params = drop(v.Args), drop(v.Body().Params)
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
