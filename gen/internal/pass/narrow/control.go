package narrow

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

func (n *narrower) cutEach(kinds []ir.Kind, values []*ir.Value) []*ir.Value {
	for i, k := range kinds {
		values[i] = n.cut(k, values[i])
	}
	return values
}

func (n *narrower) restoreAll(old, values []*ir.Value) {
	for i, v := range old {
		n.restore(v, values[i])
	}
}

func (n *narrower) branch(old *ir.Value) {
	var arms [2]*ir.Region
	for i, r := range old.Regions {
		arms[i] = n.Build(r.Role, func() []*ir.Value { return n.Inline(r) })
	}
	kinds := make([]ir.Kind, len(old.Results))
	for k, result := range old.Results {
		if isIntVector(result) {
			kinds[k] = widest(n.needed(result), result.Type.Kind, arms[0].Out[k], arms[1].Out[k])
		}
	}
	for _, arm := range arms {
		n.Reopen(arm)
		arm.Out = n.cutEach(kinds, arm.Out)
		n.Close()
	}
	n.restoreAll(old.Results, n.IfOf(n.Get(old.Cond()), arms[0], arms[1]).Results)
}

func (n *narrower) loop(old *ir.Value) {
	body := old.Body()
	kinds := make([]ir.Kind, len(old.Results))
	for k, result := range old.Results {
		// Lanes below 32 bits would seldom match the loop's other values, and be converted on every trip.
		kinds[k] = min(max(n.needed(result), n.needed(body.Params[k]), n.computedIn[body.Params[k]], ir.I32), result.Type.Kind)
	}
	n.carried[body] = kinds
	loop := n.Rebuild(old, n.cutEach(kinds, n.GetAll(old.Carried())), func(carried []*ir.Value) []*ir.Value {
		n.restoreAll(body.Params, carried)
		next := n.Inline(body)
		for k, param := range body.Params {
			if isIntVector(param) && natural(next[k]) > kinds[k] && dependsOn(body.Out[k], param, map[*ir.Value]bool{}) {
				n.computedIn[param] = natural(next[k])
			}
		}
		return n.cutEach(kinds, next)
	})
	n.restoreAll(old.Results, loop.Results)
}

// dependsOn reports whether v is computed from a loop's parameter in the same iteration.
func dependsOn(v, param *ir.Value, seen map[*ir.Value]bool) bool {
	if v == param || seen[v] || !param.Region.Contains(v) {
		return v == param
	}
	seen[v] = true
	return slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return dependsOn(arg, param, seen) })
}
