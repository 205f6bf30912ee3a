package itemloops

import (
	"math"
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/analysis/alias"
	"github.com/lanes/lanes/gen/internal/analysis/ranges"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/simplify"
)

// GPU code walks memory with neighbouring items at neighbouring addresses, as in for j := id; j < n; j += size.
// Turning such a loop inside out, so that all items make one trip before any makes the next, reads memory in order.
// It also leaves a test of the id, which becomes a bound, in place of lanes that leave one by one.

const (
	unrolledTurns = 4   // the most trips that are written out, which gives each a constant bound
	farStride     = 256 // bytes between one item's accesses from which the other order is faster
)

// interchange returns f with a barrier in each loop that is better run by all items in step, or nil if there is none.
func interchange(f *ir.Func) *ir.Func {
	t := &interchanger{Copier: simplify.NewCopier(f), varying: findVarying(f), ranges: ranges.Analyze(f), uses: f.Uses()}
	// An item's own array or choice of slice is slow or impossible to keep across a barrier.
	if f.Body.Has(ir.Alloca.Is) || t.varying.choosesPointers(f) {
		return nil
	}
	t.Visit = t.visit
	if turned := t.Run(f); t.changed {
		return simplify.Run(turned)
	}
	return nil
}

type interchanger struct {
	*ir.Copier
	varying Varying
	ranges  *ranges.Analysis
	uses    []int
	changed bool
}

// walk is a loop in which an item's counter goes from base + own by step while it is below end.
type walk struct {
	loop, counter, end *ir.Value
	base, own, step    affine.Linear // own is a small function of the ids, and the others are shared
}

func (t *interchanger) visit(old *ir.Value) {
	switch w := t.walkOf(old); {
	case w != nil:
		t.changed = true
		t.interchangeIfNoWrap(w)
	case t.hasLargeStride(old):
		t.changed = true
		t.Rebuild(old, nil, func([]*ir.Value) []*ir.Value {
			t.Inline(old.Body())
			t.barrier()
			return nil
		})
	case t.varying.divergence(old) != nil || old.IsLoop() && !old.Has(isSync):
		t.asItIs(old)
	default:
		t.Copy(old)
	}
}

func (t *interchanger) asItIs(old *ir.Value) {
	visit := t.Visit
	t.Visit = t.Copy
	t.Copy(old)
	t.Visit = visit
}

func (t *interchanger) barrier() { t.OpAux(ir.Barrier, ir.Type{}, int64(ir.WorkGroup)) }

// hasLargeStride reports whether v is a shared loop that carries nothing, and leaps from one run of neighbours to another.
func (t *interchanger) hasLargeStride(v *ir.Value) bool {
	if v.Op != ir.For || v.Mode != ir.Plain || len(v.Results) > 0 || t.varying.divergence(v) != nil || v.Has(isSync) {
		return false
	}
	return v.Has(func(op *ir.Value) bool {
		if op.Op != ir.Load && op.Op != ir.Store || !alias.IsGlobal(op.Args[0]) {
			return false
		}
		var byItem, byTrip int64
		for _, term := range affine.Decompose(op.Args[1]).Terms {
			if isLocalID(term.Value, 0) {
				byItem = term.Scale
			} else if term.Value == v.Body().Index {
				byTrip = term.Scale * v.Aux
			}
		}
		return byItem > 0 && byTrip >= max(farStride, subGroup*byItem)
	})
}

// walkOf returns nil unless v is a walk that is worth turning.
func (t *interchanger) walkOf(v *ir.Value) *walk {
	if !v.IsLoop() || v.Mode != ir.Plain || v.Has(isSync) {
		return nil
	}
	w, start, last := countOf(v)
	if w == nil || t.uses[last.ID] > 0 {
		return nil
	}
	shared := func(x *ir.Value) bool { return !t.varying[x] && !v.Body().Contains(x) }
	w.base, w.own = affine.Decompose(start).Split(shared)
	w.base.Const, w.own.Const = w.own.Const, 0
	_, unshared := w.step.Split(shared)
	_, ofData := w.own.Split(func(x *ir.Value) bool { return isOfIDs(x, maxRecomputed) })
	if !shared(w.end) || len(unshared.Terms)+len(ofData.Terms) > 0 || !t.ranges.OfLinear(w.own).In(ranges.Range{Hi: math.MaxInt32}) {
		return nil
	}
	acrossLanes := slices.ContainsFunc(w.own.Terms, func(term affine.Term) bool { return term.Scale == 1 && isLocalID(term.Value, 0) })
	if acrossLanes || len(w.own.Terms) > 0 && slices.ContainsFunc(v.Body().Ops, func(inner *ir.Value) bool { return t.walkOf(inner) != nil }) {
		return w
	}
	return nil
}

// countOf finds a loop's counter, end and step. It also returns the counter's first value and its result, or nothing.
func countOf(loop *ir.Value) (w *walk, start, last *ir.Value) {
	body, exits := loop.Body(), loop.Exits()
	if loop.Op == ir.For && len(exits) == 0 {
		return &walk{loop: loop, counter: body.Index, end: loop.End(), step: affine.Linear{Const: loop.Aux}}, loop.Start(), loop.Final
	}
	if loop.Op == ir.For || len(exits) != 1 || !slices.Equal(exits[0].Carried(), body.Params) ||
		!ir.All(body.Ops[:slices.Index(body.Ops, exits[0])], (*ir.Value).IsPure) {
		return nil, nil, nil
	}
	done := exits[0].Cond()
	if done.Op != ir.LeS || done.Args[1].Type.Kind != ir.I64 || !slices.Contains(body.Params, done.Args[1]) {
		return nil, nil, nil
	}
	k := slices.Index(body.Params, done.Args[1])
	step := affine.Decompose(body.Out[k]).Minus(affine.Decompose(body.Params[k]))
	return &walk{loop: loop, counter: body.Params[k], end: done.Args[0], step: step}, loop.Args[k], loop.Results[k]
}

// isOfIDs reports whether v follows from the item's ids and the box alone, within so many steps.
func isOfIDs(v *ir.Value, steps int) bool {
	return steps > 0 && v.IsPure() && ir.All(v.Args, func(arg *ir.Value) bool { return isOfIDs(arg, steps-4) })
}

func (t *interchanger) sum(l affine.Linear) *ir.Value {
	return l.Build(t.Builder, ir.I64.Scalar(), t.Get)
}

// interchangeIfNoWrap keeps the loop as it is for the launches in which a counter would stand still or wrap.
func (t *interchanger) interchangeIfNoWrap(w *walk) {
	wild, room := t.Bool(false), math.MaxInt64-t.ranges.OfLinear(w.own).Hi
	if t.ranges.OfLinear(w.base).Hi > room {
		wild = t.Do(ir.LtS, t.Int(room), t.sum(w.base))
	}
	if step := t.sum(w.step); w.loop.Op == ir.Loop {
		wraps := t.Do(ir.LtS, t.Do(ir.Sub, t.Int(math.MaxInt64), step), t.Get(w.end))
		wild = t.Do(ir.Or, wild, t.Do(ir.Or, t.DoInt(ir.LeS, step, 0), wraps))
	}
	t.SetAll(w.loop.Results, t.Rarely(wild, func() []*ir.Value {
		t.asItIs(w.loop)
		return t.GetAll(w.loop.Results)
	}, func() []*ir.Value { return t.interchanged(w) }))
}

// interchanged emits w as a loop that all items make together, and returns its results.
func (t *interchanger) interchanged(w *walk) []*ir.Value {
	body, values := w.loop.Body(), t.GetAll(w.loop.Carried())
	base, own, step, end := t.sum(w.base), t.sum(w.own), t.sum(w.step), t.Get(w.end)
	trip := func(at *ir.Value, carried []*ir.Value) []*ir.Value {
		next := t.If(t.Do(ir.LtU, own, t.Do(ir.Sub, end, at)), func() []*ir.Value {
			t.SetAll(body.Params, carried)
			t.Set(w.counter, t.Do(ir.Add, at, own))
			t.VisitUnder(slices.DeleteFunc(slices.Clone(body.Ops), ir.Exit.Is))
			return t.GetAll(body.Out)
		}, func() []*ir.Value { return carried })
		t.barrier()
		return next
	}
	first, fixedBase := base.Int()
	limit, fixedEnd := end.Int()
	switch {
	case w.loop.Op == ir.Loop:
		return t.Loop(append(values, base), func(carried []*ir.Value) []*ir.Value {
			at := carried[len(values)]
			t.Exit(t.Do(ir.LeS, end, at), carried...)
			return append(trip(at, carried[:len(values)]), t.Do(ir.Add, at, step))
		}).Results[:len(values)]
	case fixedBase && fixedEnd && uint64(limit-first) <= unrolledTurns*uint64(w.loop.Aux):
		for ; first < limit; first += w.loop.Aux {
			values = trip(t.Int(first), values)
		}
		return values
	}
	return t.For(base, end, w.loop.Aux, values, trip).Results
}
