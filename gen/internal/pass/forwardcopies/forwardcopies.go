// Package forwardcopies reads a local array from where it was copied, if neither changes meanwhile. In
//
//	for _, block := range blocks { for j, q := range block.Values { ... } }
//
// the inner loop then walks along memory, and can be vectorised. Otherwise it would be unrolled to keep the copy in registers.
package forwardcopies

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/alias"
	"github.com/lanes/lanes/gen/internal/ir"
)

const (
	leastElements = 16 // fewer are better in registers
	maxCopies     = 3  // of copies
)

// Run returns f without such copies. It expects the front end's IR, where a small array is copied element by element.
func Run(f *ir.Func) *ir.Func {
	for range maxCopies {
		origins := findOrigins(f)
		if len(origins) == 0 {
			break
		}
		c := ir.NewCopier(f)
		c.Visit = func(old *ir.Value) {
			if old.Op != ir.Load && old.Op != ir.Store || origins[old.Args[0].Root()] == nil {
				c.Copy(old)
			} else if old.Op == ir.Load {
				c.Set(old, origins[old.Args[0].Root()].load(c, old))
			}
		}
		f = ir.Prune(c.Run(f))
	}
	return f
}

// origin is the stores that fill an Alloca, each with what was loaded the same distance further on.
type origin struct{ stores []*ir.Value }

// load adds what stands for an old load of the copy.
func (o *origin) load(c *ir.Copier, old *ir.Value) *ir.Value {
	guards := c.GuardsOf(old)
	for _, store := range o.stores {
		guards = guards.With(c.GuardsOf(store.Args[2]))
	}
	store, source := o.stores[0], o.stores[0].Args[2]
	start := c.Do(ir.Sub, c.Get(source.Args[1]), c.Get(store.Args[1]))
	return c.Guarded(guards, func() *ir.Value {
		return c.Load(old.Type, c.Get(source.Args[0]), c.Do(ir.Add, start, c.Get(old.Args[1])))
	})
}

// findOrigins returns the origin of each Alloca that has one.
func findOrigins(f *ir.Func) map[*ir.Value]*origin {
	if f.Kernel != nil || !f.Body.Has(ir.Alloca.Is) {
		return nil
	}
	accesses, uses := map[*ir.Value][]*ir.Value{}, f.Uses()
	unexplained := map[*ir.Value]int{} // uses of an Alloca and its spans other than as an address
	f.Body.Walk(func(v *ir.Value) {
		if v.Op == ir.Alloca || v.Op == ir.Span {
			unexplained[v.Root()] += uses[v.ID]
		}
		switch v.Op {
		case ir.Load, ir.Store:
			accesses[v.Args[0].Root()] = append(accesses[v.Args[0].Root()], v)
			fallthrough
		case ir.Span:
			unexplained[v.Args[0].Root()]--
		}
	})
	origins := map[*ir.Value]*origin{}
	for root, all := range accesses {
		n := slices.IndexFunc(all, ir.Load.Is)
		if root.Op == ir.Alloca && unexplained[root] == 0 && n >= leastElements && isCopy(root, all[:n]) && staysACopy(all[:n], all[n:]) {
			origins[root] = &origin{all[:n]}
		}
	}
	return origins
}

func isCopy(alloca *ir.Value, stores []*ir.Value) bool {
	first := stores[0]
	return ir.All(stores, func(store *ir.Value) bool {
		source := store.Args[2]
		if source.Op != ir.Load || source.Type.Kind == ir.Ptr || source.Region != alloca.Region || store.Region != alloca.Region ||
			source.Args[0] != first.Args[2].Args[0] || !alias.IsGlobal(source.Args[0]) {
			return false
		}
		to, known := alias.AccessOf(store).Distance(alias.AccessOf(first))
		from, alsoKnown := alias.AccessOf(source).Distance(alias.AccessOf(first.Args[2]))
		return known && alsoKnown && to == from
	})
}

// staysACopy reports whether the later accesses are loads, one of them at a varying place, and nothing may write to the origin until the last.
func staysACopy(stores, later []*ir.Value) bool {
	if !ir.All(later, ir.Load.Is) || ir.All(later, func(load *ir.Value) bool { return load.Args[1].Op == ir.Const }) {
		return false
	}
	ops, source := stores[0].Region.Ops, stores[0].Args[2].Args[0]
	first := slices.IndexFunc(ops, func(v *ir.Value) bool {
		return slices.ContainsFunc(stores, func(store *ir.Value) bool { return store.Args[2] == v })
	})
	last := slices.IndexFunc(ops, func(v *ir.Value) bool { return v.Has(func(op *ir.Value) bool { return op == later[len(later)-1] }) })
	return !slices.ContainsFunc(ops[first:last+1], func(v *ir.Value) bool {
		return v.Has(func(op *ir.Value) bool { return alias.Clobbers(op, source) })
	})
}
