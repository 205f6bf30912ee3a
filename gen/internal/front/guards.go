package front

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// An access names the checks that make it safe: those that made its pointer or slice, and those of its own index.
// Where they are not known, it names all that has held so far.

// provenance is what is known of where a pointer or a slice came from.
type provenance struct {
	guards ir.Guards // that make it valid
	whole  extent    // holds all that it can reach; zero if the Spans of its root are all that is known
}

// reference identifies a pointer or a slice.
type reference struct{ root, offset, length *ir.Value }

// derivation is how a reference was made from another. Its leaves are pure, and may be computed before its guards.
type derivation struct {
	provenance
	indexed bool
}

func referenceOf(v value) reference {
	r := reference{root: v.leaves[rootLeaf], offset: v.leaves[offsetLeaf]}
	if len(v.leaves) > lenLeaf {
		r.length = v.leaves[lenLeaf]
	}
	return r
}

// always returns the guard of what is safe anywhere.
func (l *lowerer) always() ir.Guards { return l.Func.Body.Entry.Passed() }

// precede reports whether control has passed guards on its way here.
func (l *lowerer) precede(guards ir.Guards) bool {
	return guards != nil && !slices.ContainsFunc(guards, func(g ir.Guard) bool { return !encloses(g.At.Region, l.Current()) })
}

// assume notes that guards make cond true.
func (l *lowerer) assume(cond *ir.Value, guards ir.Guards) {
	if cond.Op != ir.Const && !l.holds(cond) {
		l.checked[cond] = guards
	}
}

// holds reports whether cond is known to be true here.
func (l *lowerer) holds(cond *ir.Value) bool { return cond.Is(1) || l.precede(l.checked[cond]) }

// guardsOfCond returns what makes cond true here, where it must be.
func (l *lowerer) guardsOfCond(cond *ir.Value) ir.Guards {
	if l.holds(cond) {
		return l.checked[cond]
	}
	return l.Here()
}

// maxGuards bounds the checks that an access names one by one. Each x = x[1:] in a row adds to them.
const maxGuards = 32

// guardsOf returns what makes p valid here.
func (l *lowerer) guardsOf(p place) ir.Guards {
	guards := p.guards
	if !l.precede(guards) {
		guards = l.Here()
	}
	for _, cond := range p.conds {
		guards = guards.With(l.guardsOfCond(cond))
	}
	if len(guards) > maxGuards {
		return l.Here()
	}
	return guards
}

// guardedBy gives the guards of p to what is added until end is called.
func (l *lowerer) guardedBy(p place) (end func()) {
	l.Guards = l.InBounds().With(l.guardsOf(p))
	return func() { l.Guards = nil }
}

// derive notes that v points into the place from.
func (l *lowerer) derive(v value, from place) value {
	if r := referenceOf(v); !l.precede(l.derived[r].guards) {
		l.derived[r] = derivation{provenance{l.guardsOf(from), from.whole}, from.indexed}
	}
	return v
}

// provenanceOf returns what is known of a pointer or a slice that reaches so many bytes.
func (l *lowerer) provenanceOf(v value, bytes *ir.Value) provenance {
	r := referenceOf(v)
	d, derived := l.derived[r]
	if derived && l.precede(d.guards) {
		return d.provenance
	}
	p := provenance{l.always(), extent{r.root.Root(), r.offset, l.add(r.offset, bytes)}}
	if derived {
		p.guards = l.Here()
	}
	for _, leaf := range []*ir.Value{r.root.Root(), r.offset, r.length} {
		p.guards = p.guards.With(l.guardsOfLeaf(leaf))
	}
	return p
}

// guardsOfLeaf returns all that held where a part of a reference was merged from others, which may have been derived.
func (l *lowerer) guardsOfLeaf(leaf *ir.Value) ir.Guards {
	switch {
	case leaf == nil:
	case leaf.Op == ir.Length:
		return l.guardsOfLeaf(leaf.Args[0])
	case leaf.Op == ir.Param && leaf.Region.Parent != nil:
		return leaf.Region.Entry.After()
	case leaf.Op == ir.Result:
		return leaf.Owner.After()
	case leaf.Op == ir.Load && l.locals[leaf.Args[0].Root()] != nil:
		return l.Here()
	}
	return nil
}
