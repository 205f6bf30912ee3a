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

// findVarying analyses a kernel. Items that load from one address get one value, since a store to it between two barriers
// would be a race. Each item has its own copy of an Alloca, which varies if the copies may hold different values.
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
	vs.visitArrays(v)
	switch v.Op {
	case ir.LocalID, ir.ArenaOffset, ir.Atomic:
		vs[v] = true
	case ir.Collective:
		vs.markIf(!vs.givesOneValue(v) || scopeOf(v) != ir.WorkGroup, v)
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

// givesOneValue reports whether all the items that meet at a collective get the same result.
func (vs Varying) givesOneValue(collective *ir.Value) bool {
	switch collective.GroupOp().Kind {
	case ir.GroupBroadcast:
		return !vs[collective.Args[1]]
	case ir.GroupShuffle:
		return collective.Args[1].Is(0) // any other item may not exist
	case ir.GroupReduce:
		return true
	}
	return false
}

// visitArrays marks the Allocas that v may leave different from item to item. One whose pointer
// goes anywhere but to a Span, a Load or a Store is not followed, and so varies.
func (vs Varying) visitArrays(v *ir.Value) {
	used := v.Args
	for _, r := range v.Regions {
		used = slices.Concat(used, r.Out)
	}
	for i, arg := range used {
		array := arg.Root()
		switch {
		case array.Op != ir.Alloca, i == 0 && (v.Op == ir.Span || v.Op == ir.Load):
		case i == 0 && v.Op == ir.Store:
			vs.markIf(vs.any(v.Args...) || vs.divergesWithin(array.Region, v), array)
		default:
			vs[array] = true
		}
	}
}

// divergesWithin reports whether the items that run outer may reach v, which lies in it, different numbers of times.
func (vs Varying) divergesWithin(outer *ir.Region, v *ir.Value) bool {
	for r := v.Region; r != outer; r = r.Parent {
		if r.Owner.Op == ir.Map || vs.divergence(r.Owner) != nil {
			return true
		}
	}
	return false
}

// choosesPointers reports whether the items of f may have different slices or pointers, which cannot be kept in scratch memory.
func (vs Varying) choosesPointers(f *ir.Func) bool {
	return f.Body.Has(func(v *ir.Value) bool {
		return v.Op != ir.Span && v.Op != ir.Alloca && slices.ContainsFunc(v.Defs(), func(def *ir.Value) bool { return isPointer(def) && vs[def] })
	})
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

func isGroupSync(v *ir.Value) bool { return isSync(v) && scopeOf(v) == ir.WorkGroup }

func isSubGroupSync(v *ir.Value) bool { return isSync(v) && scopeOf(v) == ir.SubGroup }
