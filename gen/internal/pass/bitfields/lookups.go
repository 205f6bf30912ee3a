package bitfields

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/simplify"
)

func isByteLookup(v *ir.Value) bool {
	return (v.Op == ir.Permute || v.Op == ir.Lookup) && v.Type.Kind == ir.I8 && v.Args[1].Type.Kind == ir.I8
}

// lookUpInOrder moves look-ups in one table to where the bytes are in the order of memory: in front of the shuffles
// that take all the fields of a load apart, and behind those that put fields together.
func lookUpInOrder(f *ir.Func) *ir.Func {
	if !f.Body.Has(isByteLookup) {
		return f
	}
	t, roots, uses, c := newTracer(), rootsOf(f, false), f.Uses(), simplify.NewCopier(f)
	loads := loadsLookedUpWhole(f, t)
	// isLate reports whether v is a look-up like model that may wait for its one user.
	isLate := func(v, model *ir.Value) bool {
		return isByteLookup(v) && v.Op == model.Op && v.Args[0] == model.Args[0] && loads[v] == nil && uses[v.ID] == 1
	}
	c.Visit = func(old *ir.Value) {
		if load := loads[old]; load != nil {
			bytes := as(c.Builder, ir.I8, c.Get(load))
			c.Set(old, c.Shuffle(t.traced(old.Args[1]).bytePicks(), c.Like(old, bytes.Type, c.Get(old.Args[0]), bytes)))
			return
		}
		c.Copy(old)
		if !roots[old] {
			return
		}
		fields, picks := t.traced(old).sources(), t.traced(old).bytePicks()
		if len(fields) < 2 || picks == nil || slices.Contains(picks, ir.Zero) ||
			!ir.All(fields, func(v *ir.Value) bool {
				return isLate(v, fields[0]) && v.Region == old.Region && v.Type.Lanes*len(fields) == len(picks)
			}) {
			return
		}
		var indices []*ir.Value
		for _, v := range fields {
			indices = append(indices, c.Get(v.Args[1]))
		}
		index := c.Shuffle(picks, indices...)
		c.Set(old, as(c.Builder, old.Type.Kind, c.Like(fields[0], index.Type, c.Get(fields[0].Args[0]), index)))
	}
	return ir.Prune(c.Run(f))
}

// loadsLookedUpWhole returns, by look-up, the load that gives it its indices, if several in one table share out that load's bytes.
func loadsLookedUpWhole(f *ir.Func, t *tracer) map[*ir.Value]*ir.Value {
	type key struct {
		op          ir.Op
		table, load *ir.Value
		region      *ir.Region
	}
	groups := map[key][]*ir.Value{}
	f.Body.Walk(func(v *ir.Value) {
		if !isByteLookup(v) {
			return
		}
		index := t.traced(v.Args[1])
		if load, picks := index.source(), index.bytePicks(); load != nil && load.Op == ir.Load && picks != nil && !slices.Contains(picks, ir.Zero) {
			k := key{v.Op, v.Args[0], load, v.Region}
			groups[k] = append(groups[k], v)
		}
	})
	loads := map[*ir.Value]*ir.Value{}
	for k, lookups := range groups {
		if len(lookups) > 1 && len(lookups)*lookups[0].Type.Lanes >= k.load.Type.Size() {
			for _, v := range lookups {
				loads[v] = k.load
			}
		}
	}
	return loads
}
