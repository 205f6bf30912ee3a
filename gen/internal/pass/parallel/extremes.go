package parallel

import (
	"math"
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/analysis/predicate"
	"github.com/lanes/lanes/gen/internal/analysis/recur"
	"github.com/lanes/lanes/gen/internal/ir"
)

// extreme is values that are replaced together: the best so far with what is kept beside it, or the last match.
// A chunk starts from the worst key. If ties go to the later one, or there is no key, a sentinel shows that it has found nothing.
type extreme struct {
	slots    []recur.Slot // the key first
	order    ir.Op        // Invalid without a key
	least    bool
	witness  int // the index in slots of the one that starts as the sentinel, or -1
	sentinel int64
}

func (n *nest) extremeOf(a *recur.Analysis, found *recur.ArgExtreme) *extreme {
	x := &extreme{slots: slices.Clone(found.Slots), witness: -1}
	if found.Keyed {
		x.order, x.least = found.Order.Op, found.Order.Y == a.Param(found.Key())
	}
	if found.Keyed && (found.Order.IsStrict() || len(x.slots) == 1) {
		return x
	}
	for i, k := range x.slots {
		_, value := predicate.Replacement(a.Next(k), a.Param(k))
		if kind := value.Type.Kind; kind.IsInt() && (i > 0 || !found.Keyed) {
			greatest := int64(kind.Wrap(math.MaxUint64) >> 1)
			if n.ranges.Of(value).Hi < greatest || value == value.Region.Index {
				x.witness, x.sentinel = i, greatest
				return x
			}
		}
	}
	if !found.Keyed {
		// The others that are replaced with it are recurrences of their own.
		n.refuseCarried(a.Next(found.Key()), "a parallel loop can carry the index of a last match, but not "+ir.Subject+": keep the index, and load the rest after the loop")
	}
	n.refuseCarried(a.Next(found.Key()), "a parallel loop cannot tell which chunk has the last of equal extremes in "+ir.Subject+": compare with < or >, or keep the index in an int")
	return nil
}

// nestedExtreme returns the extreme of slot k, if loop only hands it to an inner loop and takes it back.
func (n *nest) nestedExtreme(f *ir.Func, loop *ir.Value, k recur.Slot) *extreme {
	body := loop.Body()
	inner := body.Out[k].Owner
	if inner == nil || inner.Op != ir.For || inner.Region != body || len(inner.Exits()) > 0 || len(inner.Results) > recur.MaxCarried {
		return nil
	}
	own := recur.Slot(slices.Index(inner.Results, body.Out[k]))
	if own < 0 {
		return nil
	}
	a, x := analysisOf(f, inner), (*extreme)(nil)
	for _, found := range a.Classify() {
		if group, ok := found.(*recur.ArgExtreme); ok && slices.Contains(group.Slots, own) {
			x = n.extremeOf(a, group)
		}
	}
	if x == nil {
		if x = n.nestedExtreme(f, inner, own); x == nil {
			return nil
		}
	}
	for i, j := range x.slots {
		outer := slices.Index(body.Out, inner.Results[j])
		if outer < 0 || inner.Args[j] != body.Params[outer] || n.uses[body.Params[outer].ID] != 1 || n.uses[inner.Results[j].ID] != 1 {
			return nil
		}
		x.slots[i] = recur.Slot(outer)
	}
	return x
}

var extremeOps = map[ir.Op][2]ir.Op{ir.LtS: {ir.MaxS, ir.MinS}, ir.LtU: {ir.MaxU, ir.MinU}, ir.FLt: {ir.FMax, ir.FMin}}

// keyOp returns the minimum or maximum that gives the best key.
func (x *extreme) keyOp() ir.Op {
	if x.least {
		return extremeOps[predicate.Family(x.order)][1]
	}
	return extremeOps[predicate.Family(x.order)][0]
}

func (x *extreme) start(r *rewriter, values []*ir.Value) {
	if key := x.slots[0]; x.order != ir.Invalid {
		values[key] = r.Bits(values[key].Type, identityOf(x.keyOp(), values[key].Type.Kind))
	}
	if x.witness >= 0 {
		k := x.slots[x.witness]
		values[k] = r.Const(values[k].Type, x.sentinel)
	}
}

func (x *extreme) members() []recur.Slot { return x.slots }

func (x *extreme) fold(r *rewriter, all, chunk, inits []*ir.Value) { r.replace(x, all, chunk, inits) }

func (x *extreme) wins(r *rewriter, all, chunk, _ []*ir.Value) *ir.Value {
	wins := r.Bool(true)
	if key := x.slots[0]; x.order != ir.Invalid && x.least {
		wins = r.Do(x.order, chunk[key], all[key])
	} else if x.order != ir.Invalid {
		wins = r.Do(x.order, all[key], chunk[key])
	}
	if x.witness >= 0 {
		wins = r.Do(ir.And, wins, r.DoInt(ir.Ne, chunk[x.slots[x.witness]], x.sentinel))
	}
	return wins
}

// indexOfExtreme is the best of "if x[i] > x[best] { best = i }". Each chunk starts from the loop's own first index.
type indexOfExtreme struct {
	slot      recur.Slot
	order     ir.Op
	least     bool
	candidate *ir.Value // the load of x[i]
}

func (n *nest) indexOfExtreme(a *recur.Analysis, k recur.Slot) *indexOfExtreme {
	best, counter := a.Param(k), n.loop.Body().Index
	when, value := predicate.Replacement(a.Next(k), best)
	if value != counter || len(when) != 1 || !when[0].IsStrict() {
		return nil
	}
	x := &indexOfExtreme{slot: k, order: when[0].Op, least: a.Follows(when[0].Y, k), candidate: when[0].Y}
	held := when[0].X
	if x.least {
		x.candidate, held = held, x.candidate
	}
	if held.Op != ir.Load || x.candidate.Op != ir.Load || n.sourceOf(x.candidate) != n.bitOf(n.loop) || n.sourceOf(held.Args[0].Root()) != fixed {
		return nil
	}
	step, rest := affine.Expand(held.Args[1]).Around(best)
	if !n.same(held.Args[0].Root(), x.candidate.Args[0].Root()) || !affine.Expand(x.candidate.Args[1]).Equal(rest.Plus(step.Times(affine.Atom(counter)))) ||
		rest.Has(n.loop.Body().Contains) || step.Has(n.loop.Body().Contains) {
		return nil
	}
	// Nothing else may see it but the check of its own load.
	seen := n.loop.Body().Has(func(v *ir.Value) bool {
		isOwnCheck := slices.ContainsFunc(held.Guards, func(g ir.Guard) bool { return g.At == v })
		return (v.Op.HasEffect() || v.IsLoop()) && !isOwnCheck && (a.Depends[v]|a.ControlOf(v))>>k&1 != 0
	})
	if seen || slices.ContainsFunc(n.loop.Body().Out, func(next *ir.Value) bool { return next != a.Next(k) && a.Follows(next, k) }) {
		return nil
	}
	return x
}

func (*indexOfExtreme) start(*rewriter, []*ir.Value) {}

func (x *indexOfExtreme) fold(r *rewriter, all, chunk, _ []*ir.Value) {
	keyAt := func(index *ir.Value) *ir.Value {
		e := newEvaluator(r.nest, r.Copier)
		e.values[r.loop.Body().Index] = index
		return e.value(x.candidate)
	}
	below, above := keyAt(all[x.slot]), keyAt(chunk[x.slot])
	if x.least {
		below, above = above, below
	}
	all[x.slot] = r.Do(ir.Select, r.Do(x.order, below, above), chunk[x.slot], all[x.slot])
}
