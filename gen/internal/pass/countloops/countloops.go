// Package countloops turns a Loop that an induction variable ends into a For, whatever its spelling:
//
//	for len(b) >= 4 { f(b); b = b[4:] }   becomes   for t := range len(b)/4 { f(b[4*t:]) }
//
// The For makes the iterations in which the tests are sure to pass, and does not have them. The iteration that follows is run
// up to the test that fails. Where none may, since a counter wraps or steps over its end, a cold copy of the Loop goes on.
package countloops

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/analysis/ranges"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/simplify"
)

// Run counts the loops of f that it can, and refuses a marked Loop that it cannot.
func Run(f *ir.Func) *ir.Func {
	f = splitASCII(f)
	intervals, counts := ranges.Analyze(f), map[*ir.Value]*count{}
	f.Body.Walk(func(v *ir.Value) {
		if !v.IsLoop() {
			return
		}
		n := countOf(v, intervals, assumption{})
		if n != nil && n.divides && n.isOneWay() && v.Op == ir.Loop && v.Mode == ir.Plain && !v.OnCores && v.Body().Size() < worthDividing && !v.Body().Has((*ir.Value).IsLoop) {
			n = n.byOne()
		}
		if n != nil && n.pays(f) {
			counts[v] = n
		} else if v.Op == ir.Loop && v.Mode == ir.Marked {
			panic(ir.Errorf(v.Pos, "a //lanes:simd loop must be counted, but no condition that ends it compares a bound that stays the same "+
				"with a counter or a length that every iteration moves toward it by the same amount"))
		}
	})
	if len(counts) == 0 {
		return f
	}
	c := simplify.NewCopier(f)
	c.Visit = func(old *ir.Value) {
		if n := counts[old]; n != nil {
			(&rewriter{Copier: c, count: n}).rewrite()
		} else {
			c.Copy(old)
		}
	}
	return simplify.Run(c.Run(f))
}

// Sizes of an unmarked loop, in operations.
const (
	maxCopied     = 200 // the most that are copied in order to count it
	worthDividing = 32  // below this it gains only from a step of 1, and a division for its count may take longer than it does
)

// pays reports whether a For is likely to be better than the loop as it is.
func (n *count) pays(f *ir.Func) bool {
	loop, body := n.loop, n.loop.Body()
	cheap := ir.All(n.head(), func(v *ir.Value) bool {
		return v.IsPure() || v.Op == ir.Load || v.Op == ir.Exit || v.Op == ir.Check && !body.Contains(v.Args[0])
	})
	effortless := cheap && (loop.Exits()[0] == n.exits[0] || !slices.ContainsFunc(n.head(), ir.Load.Is))
	searches := len(loop.Exits()) > len(n.exits)
	switch {
	case loop.Op == ir.Loop && (loop.Mode == ir.Marked || loop.OnCores):
		return true
	case loop.Mode != ir.Plain || f.Kernel != nil || !loop.IsFree() || loop.AskedLanes == 1:
		return false
	case loop.Op == ir.For:
		return effortless && n.exact
	case slices.ContainsFunc(n.tests, n.drains):
		return false
	case searches && (!effortless || n.divides || n.given.value != nil): // it may well end before the count has paid for itself
		return false
	case !searches && loop.InParallelLoop() && body.Has((*ir.Value).IsLoop) && body.Has(func(v *ir.Value) bool { return v.Op.Writes() }):
		return true // the test for independence needs to know where its tiles lie
	case (!effortless || n.divides) && body.Has((*ir.Value).IsLoop):
		return false
	}
	return effortless && n.exact && n.given.value == nil || body.Size() <= maxCopied
}

// drains reports whether t runs a value that the loop around carries to a bound that is the same in all its iterations.
// The inner loop can then only undo what one of those has added, which is seldom much.
func (n *count) drains(t test) bool {
	outer := n.loop.Region.Loop()
	moving, bound := t.x.value, t.y.value
	if isZero(t.x.slope) {
		moving, bound = bound, moving
	}
	in := n.inductions[moving]
	if outer == nil || in == nil || outer.Contains(bound) {
		return false
	}
	// The outer value must go on from where this loop leaves it.
	result := n.loop.Results[slices.Index(n.loop.Body().Params, moving)]
	return slices.ContainsFunc(outer.Out, func(next *ir.Value) bool {
		return slices.ContainsFunc(affine.Decompose(next).Terms, func(term affine.Term) bool { return term.Value == result })
	})
}

// rewriter replaces one loop.
type rewriter struct {
	*ir.Copier
	*count
}

func (r *rewriter) rewrite() {
	old, v := r.loop, r.given.value
	if v == nil {
		r.SetAll(old.Results, r.counted())
		return
	}
	actual, assumed := r.Get(v), r.Const(v.Type, r.given.is)
	r.SetAll(old.Results, r.If(r.Do(ir.Eq, actual, assumed), func() []*ir.Value {
		outer := r.Assumed
		r.Assumed = outer.With(r.Current().Entry.Passed())
		r.Set(v, assumed)
		results := r.counted()
		r.Set(v, actual)
		r.Assumed = outer
		return results
	}, func() []*ir.Value { return r.uncounted(r.GetAll(old.Args)) }))
}

// counted adds the For and what follows it, and returns the results of the old loop.
func (r *rewriter) counted() []*ir.Value {
	old, body := r.loop, r.loop.Body()
	inits, trips := r.GetAll(old.Carried()), r.trips()
	loop := r.For(r.Int(0), trips, 1, inits, r.iteration)
	loop.InheritMark(old)
	state := r.stateAt(loop.Final, loop.Results)
	if old.Op == ir.For {
		r.Set(old.Final, r.valueAt(r.inductions[body.Index], loop.Final))
	}
	finish := func() []*ir.Value { return r.finish(loop.Final, state) }
	others := slices.DeleteFunc(old.Exits(), r.isCounted)
	if len(others) == 0 {
		return finish()
	}
	early := slices.Clone(loop.Results)
	for k, param := range body.Params {
		if ir.All(others, func(exit *ir.Value) bool { return exit.Args[k] == param }) {
			early[k] = state[k]
		}
	}
	return r.If(r.Do(ir.LtS, loop.Final, trips), func() []*ir.Value { return early }, finish)
}

// iteration is the body of the For. An induction keeps its slot only to take a value out through an exit.
func (r *rewriter) iteration(t *ir.Value, carried []*ir.Value) []*ir.Value {
	body, visit := r.loop.Body(), r.Visit
	entered := r.Current().Entry.Passed()
	r.enter(t, r.stateAt(t, carried))
	r.Visit = func(old *ir.Value) {
		switch in := r.extendedBy(old); {
		case r.isCounted(old):
			r.Hand(old, entered)
		case in != nil:
			r.Set(old, r.advance(in, r.Convert(old.Op, ir.I64, r.Get(in.first)), t))
		default:
			visit(old)
		}
	}
	next := r.Inline(body)
	r.Visit = visit
	for k, param := range body.Params {
		if r.inductions[param] != nil {
			next[k] = carried[k]
		}
	}
	return next
}

// extendedBy returns the induction that v widens to an I64, if it cannot wrap in the For.
func (r *rewriter) extendedBy(v *ir.Value) *induction {
	if v.Op != ir.SExt && v.Op != ir.ZExt || v.Type != ir.I64.Scalar() {
		return nil
	}
	if in := r.inductions[v.Args[0]]; in != nil && in.extension == v.Op {
		return in
	}
	return nil
}

// enter sets the inputs of the old body for iteration t.
func (r *rewriter) enter(t *ir.Value, state []*ir.Value) {
	body := r.loop.Body()
	r.SetAll(body.Params, state)
	if body.Index != nil {
		r.Set(body.Index, r.valueAt(r.inductions[body.Index], t))
	}
}

// stateAt returns carried, with each induction as iteration t finds it.
func (r *rewriter) stateAt(t *ir.Value, carried []*ir.Value) []*ir.Value {
	state := slices.Clone(carried)
	for k, param := range r.loop.Body().Params {
		if in := r.inductions[param]; in != nil {
			state[k] = r.valueAt(in, t)
		}
	}
	return state
}

func (r *rewriter) valueAt(in *induction, t *ir.Value) *ir.Value {
	return r.advance(in, r.Get(in.first), t)
}

// advance returns from + t*step, in the type of from.
func (r *rewriter) advance(in *induction, from, t *ir.Value) *ir.Value {
	kind := from.Type.Kind
	step := r.Resize(ir.SExt, kind, in.step.Build(r.Builder, in.first.Type, r.Get))
	return r.Do(ir.Add, from, r.Do(ir.Mul, r.Resize(ir.SExt, kind, t), step))
}

// finish returns the results of the old loop, from iteration t on.
func (r *rewriter) finish(t *ir.Value, state []*ir.Value) []*ir.Value {
	last := func() []*ir.Value {
		r.enter(t, state)
		r.Hand(r.loop.Body().Entry, r.Here())
		return r.leave(r.head())
	}
	if r.loop.Op == ir.For {
		return r.If(r.Do(ir.LtS, r.Get(r.loop.Final), r.Get(r.loop.End())), last, func() []*ir.Value { return state })
	}
	if r.exact {
		return last()
	}
	at, stops := r.substitute(t), r.Bool(false)
	for _, exit := range r.exits {
		stops = r.Do(ir.Or, stops, at.Value(exit.Cond()))
	}
	return r.Rarely(r.Do(ir.Not, stops), func() []*ir.Value { return r.uncounted(state) }, last)
}

// leave runs ops, which end in an exit that is taken unless an earlier one is, and returns the values of that exit.
func (r *rewriter) leave(ops []*ir.Value) []*ir.Value {
	at := slices.IndexFunc(ops, ir.Exit.Is)
	exit := ops[at]
	r.VisitAll(ops[:at])
	values := r.GetAll(exit.Carried())
	if at == len(ops)-1 {
		return values
	}
	return r.If(r.Get(exit.Cond()), func() []*ir.Value { return values }, func() []*ir.Value {
		r.Hand(exit, r.Here())
		return r.leave(ops[at+1:])
	})
}

// uncounted adds a copy of the old Loop that starts from state. No loop in it is counted or marked.
func (r *rewriter) uncounted(state []*ir.Value) []*ir.Value {
	body, visit := r.loop.Body(), r.Visit
	r.Visit = r.Copy
	loop := r.Loop(state, func(carried []*ir.Value) []*ir.Value {
		r.SetAll(body.Params, carried)
		return r.Inline(body)
	})
	r.Visit = visit
	loop.Body().Walk(func(v *ir.Value) {
		if v.Mode == ir.Marked {
			v.Mode = ir.Plain
		}
	})
	return loop.Results
}

// substitute recomputes what follows from the inductions, for iteration t.
func (r *rewriter) substitute(t *ir.Value) affine.Substitute {
	body := r.loop.Body()
	at := affine.Substitute{Copier: r.Copier, Body: body, With: map[*ir.Value]*ir.Value{}}
	for _, param := range append(slices.Clip(body.Params), body.Index) {
		if in := r.inductions[param]; in != nil {
			at.With[param] = r.valueAt(in, t)
		}
	}
	return at
}
