package simplify

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/analysis/alias"
	"github.com/lanes/lanes/gen/internal/ir"
)

// maxFlattened is the most operations that are computed needlessly to be rid of a branch.
const maxFlattened = 8

func (p *pass) branch(old *ir.Value) {
	cond, why := p.decided(p.Get(old.Cond()))
	arms := [2]*ir.Region(old.Regions)
	if cond.Op == ir.Not {
		cond, arms = cond.Args[0], [2]*ir.Region{arms[1], arms[0]}
	}
	switch {
	case cond.Op == ir.Const:
		p.SetAll(old.Results, p.InlineUnder(why.guards, arms[1-cond.Table[0]]))
		p.reshaped = true
	case !shortCircuits(cond, arms[0]) && cheap(arms[0]) && cheap(arms[1]) && len(arms[0].Ops)+len(arms[1].Ops) <= maxFlattened:
		then, otherwise := p.Inline(arms[0]), p.Inline(arms[1])
		for k, result := range old.Results {
			p.Set(result, p.Do(ir.Select, cond, then[k], otherwise[k]))
		}
		p.reshaped = true
	default:
		var copies [2]*ir.Region
		for i, arm := range arms {
			p.scoped(func() {
				copies[i] = p.Mirror(arm, func() []*ir.Value {
					p.learn(cond, i == 0, reason{guards: p.Current().Entry.Passed()})
					return p.Inline(arm)
				})
			})
		}
		p.forgetClobbered(old)
		p.SetAll(old.Results, p.merge(cond, copies[0], copies[1]))
		for i, arm := range copies {
			if slices.ContainsFunc(arm.Ops, alwaysPanics) {
				p.learn(cond, i != 0, reason{arm.Owner.Passed(), isLate(old.Cond(), old.Region)})
			}
		}
	}
}

// shortCircuits reports whether the first part of cond will mostly settle it, so that a branch spares the rest.
func shortCircuits(cond *ir.Value, then *ir.Region) bool {
	return then.Role == ir.Cold && cond.Op == ir.And
}

func cheap(arm *ir.Region) bool {
	return (arm.Role != ir.Cold || len(arm.Ops) == 0) && !arm.Has(func(v *ir.Value) bool {
		return !v.IsPure() || v.Op == ir.FDiv || v.Op == ir.FSqrt
	})
}

// merge adds the If of two regions, and takes out of it what it can of its results:
// a choice between outer values becomes a Select, and a sum that both arms add to is added to afterwards.
func (p *pass) merge(cond *ir.Value, then, otherwise *ir.Region) []*ir.Value {
	outer := func(v *ir.Value) bool { return !then.Contains(v) && !otherwise.Contains(v) }
	shared := make([]*ir.Value, len(then.Out))
	for k := range shared {
		sum, rests, ok := sharedSum(then.Out[k], otherwise.Out[k], outer)
		if !ok {
			continue
		}
		t := then.Out[k].Type
		shared[k] = sum.Build(p.Builder, t, affine.Itself)
		for i, arm := range []*ir.Region{then, otherwise} {
			p.Reopen(arm)
			arm.Out[k] = rests[i].Build(p.Builder, t, affine.Itself)
			p.Close()
		}
	}
	stored, offset := takeCommonStore(then, otherwise, outer)
	results := slices.Clone(p.IfOf(cond, then, otherwise).Results)
	if stored != nil {
		p.Store(stored, offset.Build(p.Builder, ir.I64.Scalar(), affine.Itself), results[len(shared)])
		p.reshaped = true
	}
	for k := range shared {
		if outer(then.Out[k]) && outer(otherwise.Out[k]) && (then.Out[k] == otherwise.Out[k] || then.Role != ir.Cold) {
			results[k] = p.Do(ir.Select, cond, then.Out[k], otherwise.Out[k])
		}
		if shared[k] != nil {
			results[k] = p.Do(ir.Add, shared[k], results[k])
		}
	}
	return results
}

// takeCommonStore removes a store to one address with which both arms end, and makes its value
// their last output. It returns that address, or nil. One store of a blend is far cheaper than two masked ones.
func takeCommonStore(then, otherwise *ir.Region, outer func(*ir.Value) bool) (ptr *ir.Value, offset affine.Linear) {
	var last [2]alias.Access
	for i, arm := range []*ir.Region{then, otherwise} {
		for _, v := range arm.Ops {
			if v.Has(func(op *ir.Value) bool { return op.Op.Reads() || op.Op.HasEffect() }) {
				last[i].Value = v
			}
		}
		if last[i].Value == nil || last[i].Op != ir.Store || !outer(last[i].Args[0]) {
			return nil, offset
		}
		last[i] = alias.AccessOf(last[i].Value)
	}
	_, inner := last[0].Offset.Split(outer)
	if d, ok := last[0].Distance(last[1]); !ok || d != 0 || len(inner.Terms) > 0 || last[0].Accessed() != last[1].Accessed() {
		return nil, offset
	}
	for _, store := range last {
		arm := store.Region
		arm.Ops, arm.Out = slices.DeleteFunc(arm.Ops, func(v *ir.Value) bool { return v == store.Value }), append(arm.Out, store.Args[2])
	}
	return commonSpan(last[0].Args[0], last[1].Args[0]), last[0].Offset
}

// commonSpan returns the narrowest pointer from which two of one root are derived. What it promises holds for both.
func commonSpan(p, q *ir.Value) *ir.Value {
	for from := q; from != p; from = from.Args[0] {
		if from == q.Root() {
			return commonSpan(p.Args[0], q)
		}
	}
	return p
}

// sharedSum writes x and y as one sum of usable values plus a rest each, if a loop's carried value is in that sum.
func sharedSum(x, y *ir.Value, usable func(*ir.Value) bool) (sum affine.Linear, rests [2]affine.Linear, ok bool) {
	if !x.Type.Kind.IsInt() || x == y {
		return sum, rests, false
	}
	xs, ys := affine.Decompose(x), affine.Decompose(y)
	for _, t := range xs.Terms {
		if usable(t.Value) && slices.Contains(ys.Terms, t) {
			sum.Terms = append(sum.Terms, t)
			ok = ok || t.Scale == 1 && t.Value.Region.Role == ir.Repeat && slices.Contains(t.Value.Region.Params, t.Value)
		}
	}
	return sum, [2]affine.Linear{xs.Minus(sum), ys.Minus(sum)}, ok
}
