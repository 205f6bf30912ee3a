// Package deps is dependence analysis for a nest of counted loops: which accesses can touch the same bytes,
// how many iterations apart, and what has to be tested at run time for the answer to hold.
package deps

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/ir"
)

// Nest describes the loops in a region, all of them Fors with a step of 1.
type Nest struct {
	Region   *ir.Region
	Loops    []*ir.Value // outer ones first
	Accesses []*Access
	// Needs is what the answers so far rest on.
	Needs Needs

	sources map[*ir.Value]Source
}

// Source says what a value follows from, if it can be computed without running the nest.
// That takes the slice headers in memory to be unchanged.
type Source struct {
	Known bool
	Loop  *ir.Value // the one loop whose counter it needs, or nil
}

// Access is a Load or a Store.
type Access struct {
	*ir.Value
	Size   int64
	Offset affine.Polynomial // from its root
	Affine bool              // Offset is linear in the counters, and has no other factor that changes
	// Header is the load of its root, if that is a row of a table such as a [][]T, which a loop of the nest picks.
	Header *Access
	// Accesses of different classes are taken not to meet. Separate sets them.
	Class int
}

// Root returns the pointer that a is made through.
func (a *Access) Root() *ir.Value { return a.Args[0].Root() }

// Analyze describes the nest in r.
func Analyze(r *ir.Region) *Nest {
	n := &Nest{Region: r, sources: map[*ir.Value]Source{}}
	headers, accessOf := Headers(r), map[*ir.Value]*Access{}
	r.Walk(func(v *ir.Value) {
		switch {
		case v.Op == ir.For:
			n.Loops = append(n.Loops, v)
			n.sources[v.Body().Index] = Source{true, v}
		case v.IsPure() || v.Op == ir.AliasScope || headers[v] && n.isAlwaysReached(v):
			n.sources[v] = n.joined(v.Args)
		}
		if v.Op == ir.Load && n.sources[v].Loop == nil && v.Region != r {
			delete(n.sources, v) // its loop may make no trip
		}
		if v.Op != ir.Load && v.Op != ir.Store {
			return
		}
		a := &Access{Value: v, Size: int64(v.Accessed().Size()), Offset: affine.Expand(v.Args[1])}
		a.Affine = n.IsAffine(a.Offset)
		if root := Unrestricted(a.Root()); n.SourceOf(root).Loop != nil {
			a.Header = accessOf[root]
		}
		n.Accesses, accessOf[v] = append(n.Accesses, a), a
	})
	return n
}

// Headers returns the loads in r of a slice's pointer, length or capacity, but for those that r may change by a reslice.
func Headers(r *ir.Region) map[*ir.Value]bool {
	// A reslice stores words at constant offsets from a root.
	var words []*ir.Value
	r.Walk(func(v *ir.Value) {
		if v.Op == ir.Store && v.Args[1].Op == ir.Const && v.Accessed() == ir.I64.Scalar() {
			words = append(words, v)
		}
	})
	isResliced := func(load *ir.Value) bool {
		return slices.ContainsFunc(words, func(store *ir.Value) bool {
			return Unrestricted(store.Args[0].Root()) == Unrestricted(load.Args[0].Root()) && (load.Args[1].Op != ir.Const || load.Args[1].Table[0] == store.Args[1].Table[0])
		})
	}
	headers := map[*ir.Value]bool{}
	r.Walk(func(v *ir.Value) {
		switch {
		case v.Op == ir.Length:
			headers[v.Args[0]] = v.Args[0].Op == ir.Load && !isResliced(v.Args[0])
		case v.Type.Kind == ir.Ptr:
			headers[v] = v.Op == ir.Load
		}
	})
	return headers
}

// HeaderOf returns the load of a root that is a row of a table, or nil. It looks into a branch that guards the load.
func HeaderOf(root *ir.Value) *ir.Value {
	if choices := ir.Choices(root); choices != nil {
		root = choices[0].Root()
	}
	if root.Op != ir.Load {
		return nil
	}
	return root
}

// Unrestricted returns the root that a Restrict was made of, or root itself.
func Unrestricted(root *ir.Value) *ir.Value {
	for root.Op == ir.Restrict {
		root = root.Args[0].Root()
	}
	return root
}

// isAlwaysReached reports whether every iteration of the loops around v runs it.
func (n *Nest) isAlwaysReached(v *ir.Value) bool {
	for r := v.Region; r != n.Region; r = r.Parent {
		if r.Owner.Op != ir.For || len(r.Owner.Exits()) > 0 {
			return false
		}
	}
	return true
}

func (n *Nest) joined(args []*ir.Value) Source {
	all := Source{Known: true}
	for _, arg := range args {
		s := n.SourceOf(arg)
		if !s.Known || s.Loop != nil && all.Loop != nil && s.Loop != all.Loop {
			return Source{}
		}
		if s.Loop != nil {
			all.Loop = s.Loop
		}
	}
	return all
}

// SourceOf returns what v follows from.
func (n *Nest) SourceOf(v *ir.Value) Source {
	if !n.Region.Contains(v) {
		return Source{Known: true}
	}
	return n.sources[v]
}

// IsFixed reports whether v is the same throughout the nest.
func (n *Nest) IsFixed(v *ir.Value) bool { return n.SourceOf(v) == Source{Known: true} }

func (n *Nest) isCounter(v *ir.Value) bool { return v == v.Region.Index && n.Region.Contains(v) }

// IsAffine reports whether each term of p is a product of fixed values and at most one counter.
func (n *Nest) IsAffine(p affine.Polynomial) bool {
	return isModest(p) && ir.All(p, func(m affine.Monomial) bool {
		counters := 0
		for _, factor := range m.Factors {
			if n.isCounter(factor) {
				counters++
			} else if !n.IsFixed(factor) {
				return false
			}
		}
		return counters <= 1
	})
}

// In returns the accesses that lie in r.
func (n *Nest) In(r *ir.Region) (accesses []*Access) {
	for _, a := range n.Accesses {
		if r.Contains(a.Value) {
			accesses = append(accesses, a)
		}
	}
	return accesses
}

// Step returns the bytes that a moves with each iteration of loop, if that is a constant.
func (n *Nest) Step(a *Access, loop *ir.Value) (int64, bool) {
	step, _ := a.Offset.Around(loop.Body().Index)
	bytes, known := step.Int()
	root := n.SourceOf(a.Root())
	return bytes, known && a.Affine && root.Known && root.Loop != loop
}
