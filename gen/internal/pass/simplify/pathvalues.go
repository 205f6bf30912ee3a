package simplify

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

const maxSettleDepth = 4

// settled returns what a choice is known to have picked on the current path, or else v. After
// "if found { x = y; break }" has not broken, x is as it was, however deep the test lay.
func (p *pass) settled(v *ir.Value, depth int) *ir.Value {
	if v.Op == ir.Select {
		if cond, _ := p.decided(v.Args[0]); cond.Op == ir.Const && !cond.Type.IsVector() {
			return p.settled(v.Args[2-cond.Table[0]], depth)
		}
	}
	if v.Op != ir.Result || v == v.Owner.Final || depth == 0 {
		return v
	}
	owner, k := v.Owner, slices.Index(v.Owner.Results, v)
	var only *ir.Value
	paramLeaves := owner.Op == ir.For
	for _, w := range waysOut(owner) {
		if w.always && !paramLeaves {
			break
		}
		var picked *ir.Value
		p.scoped(func() {
			if p.assumeWay(owner, w) {
				picked = p.settled(w.results[k], depth-1)
			}
		})
		switch {
		case picked == nil:
		case owner.IsLoop() && picked == owner.Body().Params[k]:
			paramLeaves = true
		case picked.Region.Depth > owner.Region.Depth || only != nil && picked != only:
			return v
		default:
			only = picked
		}
	}
	if only == nil {
		return v
	}
	return only
}

// way is one source of the results of an If or a loop.
type way struct {
	results []*ir.Value
	cond    *ir.Value // that holds, or not, when it is taken; nil if there is none
	holds   bool
	// A loop's inits and outputs are also its parameters, whatever its results turn out to be.
	always bool
}

func waysOut(v *ir.Value) []way {
	if v.Op == ir.If {
		return []way{{v.Regions[0].Out, v.Cond(), true, false}, {v.Regions[1].Out, v.Cond(), false, false}}
	}
	var ways []way
	for _, exit := range v.Exits() {
		ways = append(ways, way{exit.Carried(), exit.Cond(), true, false})
	}
	return append(ways, way{results: v.Carried(), always: true}, way{results: v.Body().Out, always: true})
}

// assumeWay learns what must hold if w gave owner's results, and reports whether it can have.
func (p *pass) assumeWay(owner *ir.Value, w way) bool {
	possible := true
	assume := func(cond *ir.Value, holds bool) {
		if p.isKnown(cond, !holds) {
			possible = false
		}
		p.learn(cond, holds, reason{})
	}
	if w.always {
		return true
	}
	assume(w.cond, w.holds)
	for j, result := range owner.Results {
		if f, ok := p.facts.known[result]; ok {
			assume(w.results[j], f.holds)
		}
	}
	return possible
}
