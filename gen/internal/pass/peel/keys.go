package peel

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/predicate"
	"github.com/lanes/lanes/gen/internal/ir"
)

// key is the x[best] of "if x[i] < x[best] { best = i }": a value that the loop fetches through a carried index.
// Once the source has compared it, the loop carries it beside the index instead, and fetches nothing that the source would not.
type key struct {
	*mirror
	test          *ir.Value
	held, offered *ir.Value   // the sides of test, by the index and by the candidate
	checks        []*ir.Value // of the index, which every candidate passes too
	facts         []fact
}

func findKeys(loop *ir.Value) rewrite {
	var keys []*key
	for _, param := range loop.Body().Params {
		if k := keyOf(param); k != nil {
			keys = append(keys, k)
		}
	}
	if keys == nil {
		return nil
	}
	return func(h *handover) { carryKeys(h, keys) }
}

func keyOf(index *ir.Value) (found *key) {
	body := index.Region
	candidates, _ := assume(body, nil).outcomes(index)
	if index.Type != ir.I64.Scalar() || len(candidates) != 1 {
		return nil
	}
	m := newMirror(index, candidates[0])
	body.Walk(func(v *ir.Value) {
		if predicate.Family(v.Op) == ir.Invalid || v.Type.IsVector() || v.Region.Loop() != body || found != nil {
			return
		}
		for side, held := range v.Args {
			k := &key{mirror: m, test: v, held: held, offered: v.Args[1-side]}
			if held != index && !m.isFixed(held) && m.reflects(held, k.offered) && k.isTestedFirst(next(index), map[*ir.Value]bool{}) && k.takeChecks() {
				found = k
			}
		}
	})
	return found
}

// isTestedFirst reports whether the test has run wherever the choice v picks the candidate.
func (k *key) isTestedFirst(v *ir.Value, seen map[*ir.Value]bool) bool {
	if v == k.index || seen[v] {
		return true
	}
	seen[v] = true
	choices := ir.Choices(v)
	for side, choice := range choices {
		in := v.Region
		if v.Op == ir.Result {
			in = v.Owner.Regions[side]
		}
		if choice == k.candidate && !precedes(k.test, v.Definer(), in) || choice != k.candidate && !k.isTestedFirst(choice, seen) {
			return false
		}
	}
	return choices != nil
}

// precedes reports whether first has run whenever control reaches then, which is in region in, or ends it.
func precedes(first, then *ir.Value, in *ir.Region) bool {
	for in.Depth > first.Region.Depth {
		in = in.Parent
	}
	return in == first.Region && first.ID < then.ID
}

// takeChecks finds the checks that go with the fetch, and reports whether nothing else uses a step of it.
func (k *key) takeChecks() bool {
	var before []*ir.Value
	k.body.Walk(func(v *ir.Value) {
		if v.Op == ir.Check && precedes(v, k.test, k.test.Region) && !k.isFixed(v.Args[0]) {
			before = append(before, v)
		}
	})
	for _, check := range before {
		ok := check.Args[0]
		if slices.ContainsFunc(before, func(other *ir.Value) bool { return k.reflects(ok, other.Args[0]) }) {
			k.checks = append(k.checks, check)
			continue
		}
		// The candidate's own check is gone if the loop's bounds imply it.
		if ok.Op != ir.LtU || ok.Args[0] != k.index || k.body.Contains(ok.Args[1]) {
			continue
		}
		bound, isBound := lineOf(ok.Args[1], k.body)
		if candidate, isLine := lineOf(k.candidate, k.body); isLine && isBound {
			k.checks, k.facts = append(k.checks, check), append(k.facts, onEveryTrip(ir.LtU, candidate, bound))
		}
	}
	return k.isSelfContained()
}

// isSelfContained rules out a load that would outlive its check, and that a data race could then lead astray.
func (k *key) isSelfContained() bool {
	steps := map[*ir.Value]bool{}
	var add func(v *ir.Value)
	add = func(v *ir.Value) {
		if !steps[v] && !k.isFixed(v) && v != k.index {
			steps[v] = true
			v.EachUse(add)
		}
	}
	add(k.held)
	for _, check := range k.checks {
		add(check)
	}
	escapes := func(v *ir.Value) bool { return steps[v] && v != k.held }
	return !slices.ContainsFunc(k.body.Out, escapes) && !k.body.Has(func(v *ir.Value) bool {
		return !steps[v] && slices.ContainsFunc(v.Args, escapes) ||
			slices.ContainsFunc(v.Regions, func(r *ir.Region) bool { return slices.ContainsFunc(r.Out, escapes) })
	})
}
