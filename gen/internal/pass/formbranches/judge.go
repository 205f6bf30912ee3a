package formbranches

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// judge chooses between selects and a branch in one loop. How well a branch would be predicted is unknown. So where a select
// may cost much, it chooses as the Go compiler does, and the twin is then no slower than its source on any data.
type judge struct {
	*plan
	addresses map[*ir.Value]bool // the integers that the addresses of loads are computed from
	cyclic    map[*ir.Value]bool // the values that lie on a path from a carried value to its successor
}

// The most cycles of needless work that selects may cost: where the next iteration waits for them, and elsewhere.
const (
	maxWasteOnCycle = 2
	maxWaste        = 6
)

func (j judge) prefersBranch(g *group) bool {
	if slices.ContainsFunc(g.ifs, func(v *ir.Value) bool { return v.Regions[0].Role != ir.Cold }) {
		return true
	}
	waste := 0
	for side := range 2 {
		for v := range j.exclusive(g.members, side) {
			waste += latency(v)
		}
	}
	isCompound := g.cond.Op == ir.And || g.cond.Op == ir.Or
	return waste > maxWaste || slices.ContainsFunc(g.members, func(c *choice) bool {
		return j.cyclic[c.of] && (waste > maxWasteOnCycle || isCompound || j.addresses[c.of] || c.of.Type.Kind.IsFloat())
	})
}

func latency(v *ir.Value) int {
	switch {
	case v.Op == ir.Trunc:
		return 0
	case v.Op == ir.Mul || v.Op == ir.MulHiS || v.Op == ir.MulHiU || v.Type.Kind.IsFloat():
		return 3
	}
	return 1
}

// sources returns the values that v is computed from, or may be.
func sources(v *ir.Value) []*ir.Value {
	switch {
	case v.Op == ir.Param && v.Region.Role == ir.Repeat:
		if k := slices.Index(v.Region.Params, v); k >= 0 {
			return []*ir.Value{v.Region.Owner.Args[k], v.Region.Out[k]}
		}
		return []*ir.Value{v.Region.Owner.Start()}
	case v.Op != ir.Result:
		return v.Args
	case v.Owner.Op == ir.If:
		return ir.Choices(v)
	case v == v.Owner.Final:
		return []*ir.Value{v.Owner.Start()}
	}
	k := slices.Index(v.Owner.Results, v)
	values := []*ir.Value{v.Owner.Body().Params[k]}
	for _, exit := range v.Owner.Exits() {
		values = append(values, exit.Args[k])
	}
	return values
}

func feedingLoads(f *ir.Func) map[*ir.Value]bool {
	feeds := map[*ir.Value]bool{}
	var mark func(v *ir.Value)
	mark = func(v *ir.Value) {
		if !feeds[v] && v.Type.Kind.IsInt() {
			feeds[v] = true
			for _, source := range sources(v) {
				mark(source)
			}
		}
	}
	f.Body.Walk(func(v *ir.Value) {
		if v.Op == ir.Load {
			mark(v.Args[1])
		}
	})
	return feeds
}

// onCycles returns the values of a loop's body that depend on a carried value, and that its successor depends on.
func onCycles(body *ir.Region) map[*ir.Value]bool {
	cyclic := map[*ir.Value]bool{}
	for k, param := range body.Params {
		follows := map[*ir.Value]bool{}
		var visit func(v *ir.Value) bool
		visit = func(v *ir.Value) bool {
			if _, seen := follows[v]; seen || !body.Contains(v) || v.Op == ir.Param && v.Region == body {
				return v == param || follows[v]
			}
			follows[v] = v.Op == ir.Load && v.Args[0].Root().Op == ir.Alloca // a local array is carried too, in memory
			for _, source := range sources(v) {
				if visit(source) {
					follows[v], cyclic[v] = true, true
				}
			}
			return follows[v]
		}
		visit(body.Out[k])
	}
	return cyclic
}
