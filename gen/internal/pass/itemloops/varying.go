package itemloops

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// Varying is the set of values that may differ between the items of a group.
type Varying map[*ir.Value]bool

func (vs Varying) any(values ...*ir.Value) bool {
	return slices.ContainsFunc(values, func(v *ir.Value) bool { return vs[v] })
}

// findVarying analyses a kernel. Items that load from one address get one value,
// since a store to it between two barriers would be a race.
func findVarying(f *ir.Func) Varying {
	vs := Varying{}
	return vs.grow(f, vs.visit)
}

// grow visits the operations of f until that marks no more.
func (vs Varying) grow(f *ir.Func, visit func(*ir.Value)) Varying {
	for before := -1; before != len(vs); {
		before = len(vs)
		f.Body.Walk(visit)
	}
	return vs
}

func (vs Varying) markIf(varies bool, values ...*ir.Value) {
	for _, v := range values {
		if varies {
			vs[v] = true
		}
	}
}

func (vs Varying) visit(v *ir.Value) {
	switch v.Op {
	case ir.LocalID, ir.ArenaOffset, ir.Alloca, ir.Atomic:
		vs[v] = true
	case ir.Collective:
		g := v.GroupOp()
		vs.markIf(g.Kind != ir.GroupReduce || g.Scope != ir.WorkGroup, v)
	case ir.If:
		for _, result := range v.Results {
			vs.markIf(vs[v.Cond()] || vs.any(ir.Choices(result)...), result)
		}
	case ir.For, ir.Loop:
		body := v.Body()
		if v.Op == ir.For {
			vs.markIf(vs[v.Start()], body.Index)
		}
		vs.markIf(vs.divergence(v) != nil, v.Defs()...)
		for k, param := range body.Params {
			// A result shares its parameter's storage, so they vary together.
			leavesVarying := slices.ContainsFunc(v.Exits(), func(exit *ir.Value) bool { return vs[exit.Args[k]] })
			vs.markIf(leavesVarying || vs.any(v.Args[k], body.Out[k]), param, v.Results[k])
		}
	default:
		vs.markIf(vs.any(v.Args...), v)
	}
}

// divergence returns the operation at which items may take different ways through an If or a loop, or nil.
func (vs Varying) divergence(v *ir.Value) *ir.Value {
	if v.Op == ir.If && vs[v.Cond()] || v.Op == ir.For && vs.any(v.Start(), v.End()) {
		return v
	}
	if v.IsLoop() {
		for _, exit := range v.Exits() {
			if vs[exit.Cond()] {
				return exit
			}
		}
	}
	return nil
}

func isSync(v *ir.Value) bool { return v.Op == ir.Barrier || v.Op == ir.Collective }
